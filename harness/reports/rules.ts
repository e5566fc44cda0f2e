import type { CheckedCommand, Rules } from '../model/rules.ts';
import { hanging } from './text.ts';

const checkedLine = ({ decision, command }: CheckedCommand): string => hanging(`  ${decision.padEnd(11)}`, command);

export const formLines = ({ forms }: Rules): string[] =>
  forms.length > 0 ? ['Deletion forms (checked, never run)', ...forms.map(checkedLine)] : [];

export const spellingLines = ({ spellings }: Rules): string[] =>
  spellings.length > 0 ? ['Other spellings', ...spellings.map(checkedLine)] : [];

export const allowRuleLines = ({ allowRules }: Rules): string[] =>
  allowRules.length > 0
    ? [
        'Allow rules',
        ...allowRules.map(({ file, line, command, reach, heldBackBy }) =>
          hanging('  ', `${file}:${line} ${command} (${reach}${heldBackBy ? `, held back by ${heldBackBy}` : ''})`, 4),
        ),
      ]
    : [];
