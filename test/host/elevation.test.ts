import { expect, test } from 'vitest';
import { elevationOf } from '../../harness/host/elevation.ts';

test.each([
  [
    '"BUILTIN\\Administrators","Alias","S-1-5-32-544","deny only"\n"Mandatory Label\\Medium","Label","S-1-16-8192",""',
    'standard',
  ],
  ['"Verbindliche Beschriftung\\Hohe Verbindlichkeitsstufe","Bezeichnung","S-1-16-12288",""', 'elevated'],
  ['"Mandatory Label\\System","Label","S-1-16-16384",""', 'elevated'],
  ['PC\\me', 'unknown'],
])('%j is %s', (groups, elevation) => {
  expect(elevationOf(groups)).toBe(elevation);
});
