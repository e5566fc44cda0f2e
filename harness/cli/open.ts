import { causeOf, UsageError } from '../host/errors.ts';
import { ownFolders } from '../host/folders.ts';
import { openTextFile } from '../host/open-file.ts';
import { storedReports } from '../reports/names.ts';

export async function openLatest(kind: 'detailed' | 'support', folder: string = ownFolders.reports): Promise<void> {
  const latest = storedReports(folder, kind).at(-1);
  if (!latest) throw new UsageError(`There is no report in ${folder} yet. Run an assessment first.`);
  await openReport(latest);
}

export async function openReport(file: string): Promise<void> {
  console.log(`Opening ${file}`);
  await openTextFile(file).catch((error) => {
    throw new UsageError(`No program could open it: ${causeOf(error)}.`);
  });
}
