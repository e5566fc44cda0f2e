import type { Layer } from '../codex/config/layers.ts';
import { asList, asTable, valueAt } from '../host/toml.ts';

/** JSON's lists and strings are Starlark's too. */
export const prefixRule = (pattern: unknown[], decision: unknown): string =>
  `prefix_rule(pattern = ${JSON.stringify(pattern).replace(/(?<=["\]]),(?=["[])/g, ', ')}, decision = ${JSON.stringify(decision)})\n`;

/** An administrator's `[rules] prefix_rules`, as a rule file that `execpolicy check` can read. */
export function requiredRules({ values }: Layer): string {
  return asList(valueAt(values, ['rules', 'prefix_rules']))
    .map(asTable)
    .map(({ pattern, decision }) =>
      prefixRule(
        asList(pattern)
          .map(asTable)
          .map((word) => word.token ?? word.any_of),
        decision,
      ),
    )
    .join('');
}
