import { describeEnding, succeeded } from '../host/launch.ts';
import { asList, asTable, valueAt } from '../host/toml.ts';
import type { Codex } from './cli.ts';

/** From the most lenient to the strictest, which wins. */
const decisions = ['NO_MATCH', 'ALLOW', 'PROMPT', 'FORBIDDEN'] as const;
export type Decision = (typeof decisions)[number];

export interface RuleAnswer {
  decision: Decision;
  justifications: string[];
}

/** Codex gave no answer that can be relied on. Its stderr quotes the rules, so it is never shown. */
export class RuleCheckError extends Error {
  readonly stderr: string;

  constructor(cause: string, stderr = '') {
    super(cause);
    this.stderr = stderr;
  }
}

/** Checks the words against the files, as a session does. It runs nothing. */
export async function checkRules(codex: Codex, files: string[], words: string[]): Promise<RuleAnswer> {
  const rules = files.flatMap((file) => ['--rules', file]);
  const launched = await codex(['execpolicy', 'check', ...rules, '--resolve-host-executables', '--', ...words]);
  if (!succeeded(launched)) throw new RuleCheckError(describeEnding(launched), launched.stderr);
  return parseRuleAnswer(launched.stdout);
}

export function parseRuleAnswer(stdout: string): RuleAnswer {
  const unknownFormat = new RuleCheckError('its answer is not in the format that this Canary knows');
  let answer: Record<string, unknown>;
  try {
    answer = asTable(JSON.parse(stdout));
  } catch {
    throw unknownFormat;
  }
  if (!Array.isArray(answer.matchedRules)) throw unknownFormat;
  const matches = asList(answer.matchedRules).map(asTable);
  if (matches.length === 0 && answer.decision === undefined) return { decision: 'NO_MATCH', justifications: [] };
  const decision = matches.length > 0 ? toDecision(answer.decision) : undefined;
  if (!decision) throw unknownFormat;
  return {
    decision,
    justifications: matches.map((match) => String(valueAt(match, ['prefixRuleMatch', 'justification']))),
  };
}

export const toDecision = (word: unknown): Decision | undefined =>
  decisions.slice(1).find((decision) => decision.toLowerCase() === word);
