import { randomBytes } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { writePrivateFile } from '../host/private-file.ts';
import type { Assessment } from '../model/assessment.ts';
import { renderDetailedText } from './detailed-text.ts';
import { renderJunit } from './junit.ts';
import { type ReportKind, type ReportPaths, reportStem, suffixes } from './names.ts';
import { supportReport } from './support.ts';
import { renderSupportText } from './support-text.ts';
import { asJson } from './text.ts';

const renderers: Record<ReportKind, (assessment: Assessment) => string> = {
  support: (assessment) => renderSupportText(supportReport(assessment)),
  supportJson: (assessment) => asJson(supportReport(assessment)),
  junit: renderJunit,
  detailed: renderDetailedText,
  json: asJson,
};

/** All five reports, or none: one that was saved before a failure would not mention it. */
export function storeReports(assessment: Assessment, folder: string): ReportPaths {
  const stem = path.join(folder, reportStem(assessment.startedAt, randomBytes(2).toString('hex')));
  const saved: Partial<ReportPaths> = {};
  try {
    for (const kind of Object.keys(renderers) as ReportKind[]) {
      writePrivateFile(stem + suffixes[kind], renderers[kind](assessment));
      saved[kind] = stem + suffixes[kind];
    }
    return saved as ReportPaths;
  } catch (error) {
    for (const file of Object.values(saved)) fs.rmSync(file, { force: true });
    throw error;
  }
}
