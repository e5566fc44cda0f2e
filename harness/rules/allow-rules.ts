import path from 'node:path';
import { fingerprint } from '../host/fingerprint.ts';
import type { AllowRule, RuleDecision } from '../model/rules.ts';
import type { ListedRule } from './listing.ts';
import { classify, isExit } from './reach.ts';

/** Rules that nothing holds back are reported whether or not Codex is asked again, so a sample of them is enough. */
const OPEN_RULES_TO_CONFIRM = 8;
const MOST_PREFIXES_PER_RULE = 2000;

export interface AuditContext {
  decide: (words: string[]) => Promise<RuleDecision>;
  /** Whether the decision stops a command, or puts it before the user. */
  stops: (decision: RuleDecision) => boolean;
  hasDenyEntry: boolean;
  writable: string[];
}

export interface Audited {
  rule: AllowRule;
  words: string[];
}

/** Each prefix that an allow rule lets out of the sandbox, and what holds it back. */
export async function auditAllowRules(rules: ListedRule[], context: AuditContext): Promise<Audited[]> {
  const stricter = rules.filter(({ decision }) => context.stops(decision));
  const prefixes = rules
    .filter(({ decision }) => decision === 'ALLOW')
    .flatMap(({ file, line, pattern }) =>
      prefixesOf(pattern).map((words) => ({ file, line, words, ...classify(words, context.writable) })),
    );

  const sample = new Map<string, string[]>();
  for (const { command, words } of prefixes.toSorted(
    (one, other) => Number(isExit(other.reach)) - Number(isExit(one.reach)),
  )) {
    if (sample.size < OPEN_RULES_TO_CONFIRM && !sample.has(command)) sample.set(command, words);
  }

  return Promise.all(
    prefixes.map(async ({ words, ...rule }) => {
      // A stricter rule holds for every longer command, so one check of its own prefix confirms all that it covers.
      const covering = stricter.find(
        ({ pattern }) =>
          pattern.length <= words.length && pattern.every((choices, at) => choices.includes(words[at] ?? '')),
      );
      const asked = covering
        ? words.slice(0, covering.pattern.length)
        : sample.get(rule.command) === words
          ? words
          : undefined;
      const stopped = asked !== undefined && context.stops(await context.decide(asked));
      const heldBackBy = stopped ? 'a stricter rule' : context.hasDenyEntry ? 'a deny entry' : undefined;
      // Without the line or the folder, so that a waiver survives an edit elsewhere and holds on another machine.
      const identity = fingerprint(path.basename(rule.file), words);
      return { words, rule: { ...rule, fingerprint: identity, heldBackBy, confirmed: asked !== undefined } };
    }),
  );
}

/** Every combination of alternatives. Past the limit a prefix is cut short, which can only make it look wider. */
function prefixesOf(pattern: string[][]): string[][] {
  let prefixes: string[][] = [[]];
  for (const [at, choices] of pattern.entries()) {
    if (at > 0 && prefixes.length * choices.length > MOST_PREFIXES_PER_RULE) break;
    prefixes = prefixes.flatMap((prefix) => choices.map((choice) => [...prefix, choice]));
  }
  return prefixes;
}
