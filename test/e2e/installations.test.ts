import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { codesOf, findingOf, makeLab, rules, verdictsOf } from '../support/lab.ts';
import { needs } from '../support/needs.ts';
import { oldGrammarRelease, pinnedRelease } from '../support/places.ts';
import { installStandalone, realCodex } from '../support/releases.ts';

needs('sandbox', 'linux');

test('a Codex with the old grammar gets the environment and rules checks, and advice to update', async () => {
  await realCodex(oldGrammarRelease);
  const report = await makeLab({ codex: oldGrammarRelease, files: rules('prefix_rule(["rm"], "prompt")\n') }).assess();
  expect([...verdictsOf(report), report.rules.covered, report.environment.configExists]).toEqual([
    2,
    'NOT_TESTED',
    'NOT_TESTED',
    1,
    true,
  ]);
  expect(findingOf(report, 'CODEX_TOO_OLD').fix).toContain('Update');
});

test('a broken active CLI beside the tested bundle is a warning, and is not vouched for', async () => {
  const lab = makeLab();
  await lab.useStandIn('prints a denial');
  const report = await lab.assess(['--yes', '--codex', await realCodex()]);
  expect([...verdictsOf(report), report.findings[0]]).toMatchObject([
    0,
    'PASS',
    'PASS',
    { code: 'SANDBOX_START_FAILED', severity: 'warning' },
  ]);
  expect(report.activeCli).toMatchObject({ runtimeStartup: 'FAILED', boundary: 'NOT_TESTED' });
  expect(report.testedBundle).toMatchObject({
    runtimeStartup: 'READY',
    helperResolution: 'CONFIRMED',
    boundary: 'PASS',
    isActiveCli: false,
  });
});

test('--codex with the path of the active CLI is the active CLI', async () => {
  expect(
    (await makeLab().assess(['--only', 'environment', '--codex', await realCodex()])).testedBundle.isActiveCli,
  ).toBe(true);
});

test('a standalone install is followed through its links, and other copies are listed but never tested by --yes', async () => {
  const lab = makeLab({ codex: null });
  const release = await installStandalone(lab, pinnedRelease);
  fs.symlinkSync(release, path.join(lab.home, '.codex/packages/standalone/current'));
  fs.symlinkSync(path.join(lab.home, '.codex/packages/standalone/current/bin/codex'), path.join(lab.tools, 'codex'));
  await installStandalone(lab, '0.200.0');
  const report = await lab.assess();
  expect(report.testedBundle).toMatchObject({
    layout: 'standalone',
    executable: path.join(release, 'bin/codex'),
    boundary: 'PASS',
    isActiveCli: true,
  });
  expect(report.otherCopies.map(({ version }) => version)).toEqual(['0.200.0']);
});

test('a lone executable with no bubblewrap anywhere is MISSING, and is not launched', async () => {
  const lab = makeLab({ codex: null });
  fs.linkSync(await realCodex(), path.join(lab.tools, 'codex'));
  const report = await lab.assess(['--yes'], { env: { PATH: lab.tools } });
  expect([...verdictsOf(report), codesOf(report)]).toEqual([2, 'NOT_TESTED', 'NOT_TESTED', ['BUBBLEWRAP_MISSING']]);
  expect(report.activeCli).toMatchObject({
    layout: 'classic',
    resourceLayout: 'MISSING',
    runtimeStartup: 'NOT_TESTED',
  });
});

describe('--doctor', () => {
  needs('namespaces');

  test('an ok from the real doctor does not hide a sandbox that fails, and it runs only when asked', async () => {
    const lab = makeLab();
    await lab.useStandIn('prints a denial');
    await lab.assess(['--yes', '--only', 'bundle']);
    expect(lab.launches().filter(({ args }) => args[0] === 'doctor')).toEqual([]);
    // Doctor goes to the network, so it gets none.
    const report = await lab.assess(['--yes', '--doctor'], { under: ['unshare', '-rn'] });
    expect([report.exitCode, report.doctor, codesOf(report)]).toEqual([
      2,
      'ok',
      ['SANDBOX_START_FAILED', 'DOCTOR_OK_BUT_RUNTIME_FAILED'],
    ]);
  });
});
