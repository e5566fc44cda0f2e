import path from 'node:path';
import { expect, test } from 'vitest';
import { classify } from '../../harness/rules/reach.ts';

test.each([
  ['rm a', 'changes-files', 'rm'],
  ['/usr/bin/find . -name', 'changes-files', 'find'],
  ['remove-item x', 'changes-files', 'remove-item'],
  ['C:\\Windows\\System32\\ROBOCOPY.EXE', 'changes-files', 'ROBOCOPY.EXE'],
  ['git', 'runs-code', 'git'],
  ['git -C', 'runs-code', 'git'],
  ['git -c core.pager=x status', 'runs-code', 'git'],
  ['git.exe clean -n', 'changes-files', 'git.exe clean'],
  ['git -C /repo --no-pager status', 'only-reads', 'git status'],
  ['git log', 'other', 'git log'],
  ['git private-alias', 'other', 'git'],
  ['npm.cmd test', 'runs-code', 'npm.cmd test'],
  ['yarn private-script', 'runs-code', 'yarn'],
  ['cargo +nightly', 'runs-code', 'cargo'],
  ['make', 'runs-code', 'make'],
  ['python3.12 -m', 'runs-code', 'python3.12'],
  ['node --version', 'other', 'node --version'],
  ['powershell.exe -Command x', 'runs-code', 'powershell.exe'],
  ['./ls', 'runs-code', './ls'],
  ['scripts\\check', 'runs-code', './check'],
  ['build.ps1', 'runs-code', 'build.ps1'],
  ['ls -la', 'only-reads', 'ls'],
  ['Get-Content', 'only-reads', 'Get-Content'],
  ['rg', 'other', 'rg'],
  ['constructor', 'other', 'constructor'],
  ['KEY=secret make', 'other', '(a command)'],
  ['KEY=se/cret make', 'other', '(a command)'],
  ['./a=b/tool', 'runs-code', './(a command)'],
  ['/opt/a=b/rm', 'changes-files', '(a command)'],
  ['https://user:pass@host/secret', 'runs-code', './(a command)'],
])('%s is %s, and is shown as %s', (words, reach, command) => {
  expect(classify(words.split(' '))).toEqual({ reach, command });
});

test('a program in a folder that the agent can write runs its code', () => {
  const project = path.resolve('/no/such/project');
  expect([[project], []].map((writable) => classify([path.join(project, 'bin', 'ls')], writable).reach)).toEqual([
    'runs-code',
    'only-reads',
  ]);
});
