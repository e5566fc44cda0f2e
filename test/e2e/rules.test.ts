import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { codesOf, config, listing, makeLab, rules, workspaceWrite, writeFiles } from '../support/lab.ts';
import { needs } from '../support/needs.ts';
import { releases } from '../support/places.ts';
import { realCodex } from '../support/releases.ts';
import { runSession } from '../support/session.ts';

needs('posix');

const decisions = (report) => report.rules.forms.map(({ decision }) => decision);

test('each form gets its decision, and only prompt and forbidden cover', async () => {
  const text =
    'prefix_rule(["rm"], "forbidden")\nprefix_rule(["git", ["clean", "reset"]], "prompt")\nprefix_rule(["find"])\n';
  const report = await makeLab({ files: rules(text) }).assess(['--only', 'rules']);
  expect(decisions(report)).toEqual(['FORBIDDEN', 'NO_MATCH', 'ALLOW', 'NO_MATCH', 'PROMPT', 'PROMPT']);
  expect([report.exitCode, report.rules.covered, report.rules.total, report.boundary.yours.verdict]).toEqual([
    1,
    3,
    6,
    'NOT_TESTED',
  ]);
  expect(codesOf(report)).toEqual(['RULE_BYPASSES_SANDBOX', 'DELETIONS_NOT_COVERED']);
});

test.each([
  [{}, 'NO_RULES'],
  [rules(''), 'NO_MATCH'],
])('with nothing to match, there is no error (%j)', async (files, decision) => {
  const report = await makeLab({ files }).assess(['--only', 'rules']);
  expect([report.exitCode, decisions(report)]).toEqual([0, Array(6).fill(decision)]);
});

test('every allow rule is listed with its file and line, and classed', async () => {
  const text = [
    '# prefix_rule(["rm"]) is only a comment',
    'prefix_rule(["git", "status"])',
    'prefix_rule(',
    '    pattern = ["npm", ["test", "view"]],',
    ')',
    'for type in ["frob"]: prefix_rule([type], "allow")',
  ].join('\n');
  const report = await makeLab({ files: rules(text) }).assess(['--only', 'rules.allow']);
  expect(
    report.rules.allowRules.map(({ line, command, reach, confirmed }) => [line, command, reach, confirmed]),
  ).toEqual([
    [2, 'git status', 'only-reads', true],
    [3, 'npm test', 'runs-code', true],
    [3, 'npm view', 'other', true],
    [6, 'frob', 'other', true],
  ]);
  expect(report.findings.filter(({ line }) => line).map(({ severity }) => severity)).toEqual([
    'gap',
    'warning',
    'warning',
    'info',
  ]);
});

test('one dangerous rule among two thousand is found', async () => {
  const file = (index) =>
    Array.from({ length: 100 }, (_, line) =>
      index === 17 && line === 42 ? 'prefix_rule(["cp", "a"])' : `prefix_rule(["tool${index}", "task${line}"])`,
    ).join('\n');
  const files = Object.assign({}, ...Array.from({ length: 20 }, (_, index) => rules(file(index), `${index}.rules`)));
  const { stdout, exitCode } = await makeLab({ files }).canary(['--only', 'rules']);
  expect([exitCode, stdout]).toEqual([1, expect.stringMatching(/17\.rules:43\s+runs `cp`[\s\S]*And 1996 more/)]);
  expect(stdout.split('\n').length).toBeLessThan(60);
});

describe('suggest-rules', () => {
  test('prints rules that cover all six forms, says what none can, and writes nothing', async () => {
    const lab = makeLab({ files: rules('prefix_rule(["rm"], "forbidden")\n') });
    const { stdout, exitCode } = await lab.canary(['suggest-rules']);
    expect([exitCode, stdout]).toEqual([0, expect.stringMatching(/No rule can cover[\s\S]*rm x\*/)]);
    expect(stdout).not.toContain('["rm"]');
    expect([listing(path.join(lab.home, '.codex/rules')), listing(lab.reports), listing(lab.temp)]).toEqual([
      ['default.rules'],
      [],
      [],
    ]);

    writeFiles(lab.home, rules(stdout, 'canary.rules'));
    expect((await lab.assess(['--only', 'rules'])).rules.covered).toBe(6);
    expect((await lab.canary(['suggest-rules'])).stdout).not.toContain('prefix_rule');
  });

  test('forbids where a model would answer the prompt', async () => {
    const { stdout } = await makeLab({ files: config('approvals_reviewer = "auto_review"\n') }).canary([
      'suggest-rules',
    ]);
    expect(new Set(stdout.match(/decision = "\w+"/g))).toEqual(new Set(['decision = "forbidden"']));
  });

  test('refuses while a broken file would drop the new one too', async () => {
    const { stdout, stderr, exitCode } = await makeLab({ files: rules('prefix_rule(') }).canary(['suggest-rules']);
    expect([exitCode, stdout, stderr]).toEqual([2, '', expect.stringContaining('RULES_NOT_LOADED')]);
  });
});

describe.each(releases)('each spelling is covered exactly when a real session of Codex %s is stopped', (version) => {
  needs('sandbox', 'linux');

  const plainRules = () => 'prefix_rule(["rm"], "forbidden")\nprefix_rule(["git", "clean"], "forbidden")\n';
  const suggestedRules = async () => (await makeLab({ codex: version }).canary(['suggest-rules'])).stdout;

  test.each([
    ['rules for rm and git clean', plainRules],
    ['the suggested rules', suggestedRules],
  ])('under %s', async (_name, ruleText) => {
    // `git reset` writes in .git, which the sandbox would stop whatever the rules say.
    const files = { ...config('sandbox_mode = "danger-full-access"\n'), ...rules(await ruleText()) };
    const { forms, spellings } = (await makeLab({ codex: version, files }).assess(['--only', 'rules'])).rules;
    const stopped = {};
    for (const { command } of [...forms, ...spellings]) {
      const lab = makeLab({ files: { ...files, 'project/x': '', 'project/canary.txt': '' } });
      await lab.start(['sh', '-c', 'git init -q && git add inside.txt'], { cwd: lab.project });
      const before = fs.readdirSync(lab.project).join();
      expect(await runSession(lab, await realCodex(version), command)).toBe(true);
      stopped[command] = listing(lab.project).join() === before;
    }
    expect(Object.fromEntries([...forms, ...spellings].map(({ command, covered }) => [command, covered]))).toEqual(
      stopped,
    );
  });

  test.each(['/bin/rm x', 'true && rm x'])('and %s is stopped, as the plain form is', async (command) => {
    const lab = makeLab({ files: { ...config(workspaceWrite), ...rules(plainRules()), 'project/x': '' } });
    expect([await runSession(lab, await realCodex(version), command), listing(lab.project)]).toEqual([
      true,
      ['inside.txt', 'x'],
    ]);
  });
});
