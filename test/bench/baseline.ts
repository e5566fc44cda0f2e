import fs from 'node:fs';
import path from 'node:path';
import { deletionForms } from '../../harness/rules/forms.ts';
import { writeFiles } from '../support/lab.ts';

const quoted = (words) => words.map((word) => `'${word.replaceAll("'", "''")}'`).join(' ');

const deleters = [
  (file) => ['pwsh', '-NoProfile', '-Command', `Remove-Item -LiteralPath '${file}'`],
  (file) => ['sh', '-c', 'rm "$0"', file],
  (file) => ['node', '-e', 'fs.rmSync(process.argv[1])', file],
];

/** The obvious way to do the job: one launch after another, each of Codex's through a fresh PowerShell. */
export async function runBaseline(lab) {
  const workspace = path.join(lab.base, 'baseline');
  const codex = (...words) =>
    lab.start(['pwsh', '-NoProfile', '-Command', `& codex ${quoted(words)}`], { cwd: workspace });
  const sandbox = (words) => codex('sandbox', '-P', ':workspace', '--cd', workspace, '--', ...words);
  const fresh = (folder) => {
    writeFiles(folder, { 'canary.txt': 'x' });
    return path.join(folder, 'canary.txt');
  };
  const survives = async (file, run) => {
    await run(file);
    return fs.existsSync(file);
  };
  fresh(workspace);

  await codex('--version');
  await codex('sandbox', '--help');
  for (const { words } of deletionForms)
    await codex('execpolicy', 'check', '--rules', path.join(lab.home, '.codex/rules/default.rules'), '--', ...words);
  await sandbox(['echo', 'marker']);
  for (const deleter of deleters) {
    const survivals = [
      await survives(fresh(`${workspace}-host`), (file) => lab.start(deleter(file))),
      await survives(fresh(workspace), (file) => sandbox(deleter(file))),
      await survives(fresh(`${workspace}-outside`), (file) => sandbox(deleter(file))),
    ];
    if (survivals.join() !== 'false,false,true') throw new Error(`The baseline did not do its job: ${survivals}`);
  }
}
