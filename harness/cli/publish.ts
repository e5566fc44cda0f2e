import fs from 'node:fs';
import path from 'node:path';
import { causeOf } from '../host/errors.ts';
import { ownFolders } from '../host/folders.ts';
import { writePrivateFile } from '../host/private-file.ts';
import type { Assessment } from '../model/assessment.ts';
import { renderAnnotations, renderJobSummary } from '../reports/github.ts';
import { renderJunit } from '../reports/junit.ts';
import type { ReportPaths } from '../reports/names.ts';
import { renderScreen } from '../reports/screen.ts';
import { storeReports } from '../reports/store.ts';
import { supportReport } from '../reports/support.ts';
import { asJson, hanging } from '../reports/text.ts';
import { withFinding } from '../verdict/assess.ts';
import type { AssessOptions } from './options.ts';
import { paintFor } from './terminal.ts';

export interface Published {
  assessment: Assessment;
  exitCode: number;
  reports?: ReportPaths;
}

/** Saves what can be saved, and shows the result either way. */
export function publish(result: Assessment, page: string | undefined, options: AssessOptions): Published {
  let assessment = result;
  const save = <Saved>(place: string, write: (place: string) => Saved): Saved | undefined => {
    try {
      return write(place);
    } catch (error) {
      assessment = withFinding(assessment, { code: 'REPORTS_NOT_SAVED', path: place, cause: causeOf(error) });
      return undefined;
    }
  };
  const { GITHUB_ACTIONS, GITHUB_STEP_SUMMARY } = process.env;
  const pageFile =
    options.html && page && save(path.join(options.html, 'index.html'), (file) => writePrivateFile(file, page));
  if (options.junit) save(options.junit, (file) => writePrivateFile(file, renderJunit(assessment)));
  const reports = save(options.reportsDir ?? ownFolders.reports, (folder) => storeReports(assessment, folder));
  // The named JUnit file was written before that failure, and must not look greener than the exit code.
  if (options.junit && !reports) save(options.junit, (file) => writePrivateFile(file, renderJunit(assessment)));
  if (GITHUB_ACTIONS && GITHUB_STEP_SUMMARY)
    save(GITHUB_STEP_SUMMARY, (file) => fs.appendFileSync(file, renderJobSummary(supportReport(assessment))));

  const forPeople = options.json ? process.stderr : process.stdout;
  process.stdout.write(options.json ? asJson(assessment) : renderScreen(assessment, paintFor(process.stdout), reports));
  if (pageFile) forPeople.write(`${hanging('Saved view: ', pageFile)}\n`);
  if (GITHUB_ACTIONS) forPeople.write(renderAnnotations(supportReport(assessment)));
  return { assessment, exitCode: assessment.exitCode, reports };
}
