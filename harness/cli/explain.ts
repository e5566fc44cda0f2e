import { closest } from 'fastest-levenshtein';
import { catalogue, isCode } from '../findings/catalogue.ts';
import { UsageError } from '../host/errors.ts';
import { renderExplanation } from '../reports/explanation.ts';

/** Takes a finding's id as well as its code. */
export function explain(text: string): void {
  const code = text.replace(/:.*/s, '').trim().toUpperCase().replaceAll('-', '_');
  if (!isCode(code))
    throw new UsageError(`There is no finding ${code}. Did you mean ${closest(code, Object.keys(catalogue))}?`);
  process.stdout.write(renderExplanation(code));
}
