import fs from 'node:fs';
import path from 'node:path';
import { RuleCheckError } from '../codex/execpolicy.ts';
import { deletionForms, type Form } from './forms.ts';
import { prefixRule } from './required-rules.ts';
import type { Rulebook } from './rulebook.ts';

/** A rule file for what the user's rules leave uncovered. Codex confirms each rule, together with the user's own. */
export async function suggestRuleFile(
  rulebook: Rulebook,
  decision: 'prompt' | 'forbidden',
  privateFolder: string,
): Promise<string> {
  const uncoveredOf = async (forms: Form[], extraFiles?: string[]): Promise<Form[]> => {
    const checked = await Promise.all(forms.map((form) => rulebook.check(form, extraFiles)));
    return forms.filter((_, index) => !checked[index]?.covered);
  };
  const uncovered = await uncoveredOf([...deletionForms, ...rulebook.otherSpellings]);
  const coverable = uncovered.filter(({ cover }) => cover);
  const rules = coverable.flatMap(({ command, cover }) =>
    cover
      ? [`# Covers: ${command}\n${cover.caveat ? `# ${cover.caveat}\n` : ''}${prefixRule(cover.pattern, decision)}`]
      : [],
  );

  const draft = path.join(privateFolder, 'suggested.rules');
  fs.writeFileSync(draft, rules.join('\n'));
  if ((await uncoveredOf(coverable, [draft])).length > 0)
    throw new RuleCheckError('it did not confirm the suggested rules');

  const beyondRules = uncovered.filter(({ cover }) => !cover).map(({ command }) => `#   ${command}\n`);
  return [
    rules.length > 0
      ? '# Checked with `codex execpolicy check`. Save it as UTF-8 without a BOM,\n# as rules/canary.rules in your CODEX_HOME.\n'
      : '# Your rules already cover every form that a prefix can cover.\n',
    ...rules,
    ...(beyondRules.length > 0
      ? [
          `# No rule can cover these alone. A prefix matches them only together with\n# every script that a session cannot split, or with every \`git -C\`:\n${beyondRules.join('')}`,
        ]
      : []),
  ].join('\n');
}
