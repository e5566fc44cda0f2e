import { UsageError } from '../host/errors.ts';
import { readNamedFile } from '../host/text-file.ts';
import { asTable } from '../host/toml.ts';
import { type Assessment, assessmentSchema } from '../model/assessment.ts';

const REPORT_LIMIT_MB = 64;

/** From its .json, or from the .txt beside it, which is the path that a run prints. */
export function loadReport(named: string): Assessment {
  const file = named.replace(/\.txt$/, '.json');
  const text = readNamedFile(file, REPORT_LIMIT_MB);
  let json: Record<string, unknown>;
  try {
    json = asTable(JSON.parse(text));
  } catch {
    throw new UsageError(`${file} is not JSON. With npm, save a report by \`npm run -s canary -- --json\`.`);
  }
  const report = assessmentSchema.safeParse(json);
  if (report.success) return report.data;
  if (Number(json.schemaVersion) > 1) throw new UsageError(`${file} is from a newer Canary. Update to read it.`);
  if ('notice' in json) throw new UsageError(`${file} is a support report. Name the detailed one beside it.`);
  throw new UsageError(
    `${file} is not a detailed Canary report: ${report.error.issues[0]?.path.join('.')} is missing or wrong.`,
  );
}
