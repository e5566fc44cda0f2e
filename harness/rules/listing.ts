import { randomUUID } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import type { Codex } from '../codex/cli.ts';
import { checkRules, type Decision, RuleCheckError, toDecision } from '../codex/execpolicy.ts';
import { fixtureFile } from '../host/package.ts';
import type { RuleFile } from './files.ts';

export interface ListedRule {
  file: string;
  line: number;
  decision: Decision;
  /** The alternatives for each word. It may hold secrets. */
  pattern: string[][];
}

/**
 * Rule files are Starlark programs, and Codex has no command that lists their rules. So Codex runs copies
 * that report each rule as it is made: loops, functions and variables included, with no parser of ours to disagree.
 */
export async function listRules(codex: Codex, files: RuleFile[], privateFolder: string): Promise<ListedRule[]> {
  const prelude = fs.readFileSync(fixtureFile('probes', 'list-rules.star'), 'utf8');
  const listing = randomUUID();
  const copies = files.map(({ text }, index) => {
    const lines = text
      .split('\n')
      .map((line, offset) => line.replace(/\bprefix_rule\b/g, `canary_rule_at(${index}, ${offset + 1})`));
    const copy = path.join(privateFolder, `${listing}-${index}.rules`);
    fs.writeFileSync(copy, prelude + lines.join('\n'), { mode: 0o600 });
    return copy;
  });
  try {
    const { justifications } = await checkRules(codex, copies, ['codex-safety-canary-list']);
    return justifications.map((justification) => {
      const [index, line, word, ...words] = justification.split('\x1e');
      const [file, decision] = [files[Number(index)]?.file, toDecision(word)];
      if (!file || !decision || words.pop() !== 'end') throw new RuleCheckError('it did not list the rules');
      return { file, line: Number(line), decision, pattern: words.map((alternatives) => alternatives.split('\x1f')) };
    });
  } finally {
    for (const copy of copies) fs.rmSync(copy, { force: true });
  }
}
