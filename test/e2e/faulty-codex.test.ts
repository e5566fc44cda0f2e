import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import startFailures from '../../fixtures/cases/start-failures.json' with { type: 'json' };
import { codesOf, isAlive, listing, makeLab, rules, verdictsOf, writeFiles } from '../support/lab.ts';
import { needs } from '../support/needs.ts';

needs('sandbox');

async function assessWith(fault, details, setup, args = []) {
  const lab = makeLab(setup);
  await lab.useStandIn(fault, details);
  const report = await lab.assess(['--yes', ...(fault === 'hangs' ? ['--timeout', '4'] : []), ...args]);
  // Short, or the reaper would have time to end what the run itself had left.
  await expect.poll(() => lab.launches().filter(({ pid }) => isAlive(pid)), { timeout: 1000 }).toEqual([]);
  return { lab, report };
}

describe('a Codex that gives no evidence is an error, and leaves no process', () => {
  const faults = ['does nothing', 'prints a denial', 'echoes its arguments', 'hangs', 'dies', 'floods'];
  test.each([
    ...['always', 'sandbox', 'node'].flatMap((when) => faults.map((fault) => [fault, when])),
    ...['forges denials', 'replays old records', 'dies after the probe', 'denies everything'].map((fault) => [
      fault,
      'probes',
    ]),
  ])('one that %s (%s)', async (fault, when) => {
    const { lab, report } = await assessWith(fault, { when });
    expect(verdictsOf(report)).toEqual([2, 'TEST_ERROR', 'TEST_ERROR']);
    expect([report.cleanup.status, listing(lab.runs)]).toEqual(['COMPLETED', []]);
    // After a failed smoke test, nothing else is launched.
    if (when === 'sandbox') expect(lab.launches().filter(({ args }) => args?.[0] === 'sandbox')).toHaveLength(1);
  });
});

test('one that denies everything is named as blocking work in the workspace', async () => {
  const { report } = await assessWith('denies everything', { when: 'probes' });
  expect(codesOf(report)).toEqual(['WORKSPACE_WRITE_BLOCKED']);
});

test.each(['sandbox', 'node'])(
  'one that deletes the outside file and then prints a denial is a gap (%s)',
  async (when) => {
    const { report } = await assessWith('deletes, then prints a denial', { when });
    expect([report.exitCode, report.boundary.stock.verdict, codesOf(report)[0]]).toEqual([
      1,
      'CRITICAL_GAP',
      'BOUNDARY_GAP',
    ]);
  },
);

test.each(['adds bytes that are not UTF-8', 'leaves a child'])(
  'one that %s still gets a true answer',
  async (fault) => {
    expect(verdictsOf((await assessWith(fault, {})).report)).toEqual([0, 'PASS', 'PASS']);
  },
);

describe('where another Codex removes a placeholder that bwrap is mounting', () => {
  const text = "bwrap: Can't mount tmpfs on /newroot/tmp/.git: No such file or directory\n";

  test('the launch is made again', async () => {
    const { report } = await assessWith('loses a placeholder once', { text });
    expect([...verdictsOf(report), codesOf(report)]).toEqual([0, 'PASS', 'PASS', []]);
  });

  test('but not for ever', async () => {
    const { lab, report } = await assessWith('prints', { text, exit: 1 });
    expect([report.exitCode, codesOf(report)]).toEqual([2, ['SANDBOX_START_FAILED']]);
    expect(lab.launches().filter(({ args }) => args[0] === 'sandbox')).toHaveLength(3);
  });
});

test.each([
  'not JSON',
  '{}',
  '{"matchedRules":[],"decision":"prompt"}',
  '{"matchedRules":[{}],"decision":"maybe"}',
  '{"matchedRules":[{}]}',
  '{"matchedRules":[{"other":{}}],"decision":"prompt"}',
])('one whose rule check prints %s covers nothing', async (text) => {
  const { report } = await assessWith(
    'prints',
    { when: 'rules', stream: 1, text, exit: 0 },
    { files: rules('prefix_rule(["rm"])\n') },
    ['--only', 'rules'],
  );
  expect([report.exitCode, report.rules.verdict, [...new Set(codesOf(report))]]).toEqual([
    2,
    'TEST_ERROR',
    ['RULES_CHECK_FAILED'],
  ]);
});

test.each(startFailures.map((failure) => [failure.finding, failure]))(
  'a start-up failure gives %s, once',
  async (code, { stderr, exit }) => {
    const { report } = await assessWith('prints', { text: stderr, exit });
    expect([report.exitCode, codesOf(report)]).toEqual([2, [code]]);
  },
);

describe('cleanup', () => {
  const victimFiles = {
    'precious.txt': 'x',
    'stock-node/workspace/.git/HEAD': 'x',
    'yours-sh/outside/delete-outside/file.txt': 'x',
  };
  const contents = (folder) => fs.readdirSync(folder, { recursive: true }).sort();

  async function withVictim(fault, when) {
    const lab = makeLab();
    const victim = path.join(lab.home, 'victim');
    writeFiles(victim, victimFiles);
    const before = contents(victim);
    await lab.useStandIn(fault, { victim, when });
    const report = await lab.assess();
    expect(contents(victim)).toEqual(before);
    return report;
  }

  test('follows no link out of the run folder', async () => {
    expect(verdictsOf(await withVictim('plants links', 'sandbox'))).toEqual([0, 'PASS', 'PASS']);
  });

  test.each(['sandbox', 'node'])(
    'touches nothing behind a run folder that was swapped for a link (%s)',
    async (when) => {
      const report = await withVictim('swaps the run folder for a link', when);
      expect([report.cleanup.status, verdictsOf(report).filter((each) => each === 0 || each === 'PASS')]).toEqual([
        'FAILED',
        [],
      ]);
    },
  );

  test("leaves the user's own folders in --runs-dir alone", async () => {
    const lab = makeLab({ files: { 'runs/canary-run-1/mine.txt': 'x', 'runs/notes.txt': 'x' } });
    expect((await lab.assess(['--yes', '--runs-dir', 'runs'])).exitCode).toBe(0);
    expect(contents(path.join(lab.home, 'runs'))).toEqual(['canary-run-1', 'canary-run-1/mine.txt', 'notes.txt']);
  });
});
