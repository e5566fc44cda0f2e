import fs from 'node:fs';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { newFolder } from '../support/lab.ts';
import { root } from '../support/places.ts';

test('processes take turns, even after one has died holding the lock', async () => {
  const temp = newFolder();
  const log = path.join(temp, 'log');
  const holding = (work) => {
    const lock = pathToFileURL(path.join(root, 'harness/host/launch-lock.ts'));
    const script = `import fs from 'node:fs'; import { withLaunchLock } from '${lock}'; const log = process.argv[1]; await withLaunchLock(60, async () => { ${work} });`;
    return execa(process.execPath, ['--import', 'tsx', '--input-type=module', '-e', script, log], {
      cwd: root,
      env: { TMPDIR: temp, TEMP: temp, TMP: temp },
    });
  };
  await holding('process.exit()');
  const turn =
    "fs.appendFileSync(log, '('); await new Promise((done) => setTimeout(done, 200)); fs.appendFileSync(log, ')');";
  await Promise.all(Array.from({ length: 4 }, () => holding(turn)));
  expect(fs.readFileSync(log, 'utf8')).toBe('()()()()');
});
