import { UsageError } from '../host/errors.ts';
import { ownFolders } from '../host/folders.ts';
import { renderComparison } from '../reports/comparison.ts';
import { loadReport } from '../reports/load.ts';
import { storedReports } from '../reports/names.ts';
import { hanging } from '../reports/text.ts';
import { compare } from '../verdict/changes.ts';

export function diff(
  named: string | undefined,
  laterNamed: string | undefined,
  folder: string = ownFolders.reports,
): number {
  const stored = storedReports(folder, 'json');
  const [earlier, later] = [named ?? stored.at(-2), laterNamed ?? stored.at(-1)];
  if (!earlier || !later)
    throw new UsageError(`There are too few reports in ${folder} to compare. Run the assessment again, or name two.`);
  const comparison = compare(loadReport(earlier), loadReport(later));
  process.stdout.write(`${hanging('From ', earlier)}\n${hanging('To   ', later)}\n\n${renderComparison(comparison)}`);
  return comparison.weakened ? 1 : 0;
}
