import path from 'node:path';
import type { FindingData } from '../findings/catalogue.ts';
import { UsageError } from '../host/errors.ts';
import { isFile, realPath } from '../host/paths.ts';
import { readNamedFile } from '../host/text-file.ts';
import { renderPreview } from '../reports/screen.ts';
import { type Plan, reaches } from '../runner/plan.ts';
import { isSavedView } from '../runner/ui.ts';
import { probeNotice } from './consent.ts';
import { guardAgainstInterruption } from './interruption.ts';
import type { AssessOptions } from './options.ts';
import { makePlan } from './planning.ts';
import { type Published, publish } from './publish.ts';
import { type FinishedRun, type RunOptions, runPlan } from './run-plan.ts';
import { isInteractive, paintFor } from './terminal.ts';
import { readWaivers } from './waiver-file.ts';

export async function assessCommand(
  options: AssessOptions,
  { codexHome, notices = [] }: { codexHome?: string; notices?: FindingData[] } = {},
): Promise<Published> {
  guardAgainstInterruption();
  const missingSuite = options.suite?.find((file) => !isFile(file));
  if (missingSuite) throw new UsageError(`--suite: ${missingSuite} is not a file.`);
  if (options.html) assertNoOtherPage(path.join(options.html, 'index.html'));
  const customSuites = [...new Set(options.suite?.map(realPath))];
  const waivers = options.waivers ? readWaivers(options.waivers) : [];
  const runOptions: RunOptions = {
    customSuites,
    timeoutSeconds: options.timeout,
    waivers,
    notices,
    ui: options.ui,
    html: options.html,
  };

  const mayProbe =
    customSuites.length > 0 || ['boundary', 'bundle'].some((area) => reaches({ only: options.only ?? [] }, area));
  const asks = mayProbe && !options.yes && isInteractive();
  const plan = await makePlan(options, { mayAsk: asks, codexHome });
  if (mayProbe && plan.consent) process.stderr.write(probeNotice(plan));
  const run = asks ? await guidedRun(plan, runOptions) : await runPlan(plan, runOptions);

  const published = publish(run.assessment, run.page, options);
  if (options.ui) await (await import('./ui-session.ts')).stayInUi(run);
  await run.runner.close();
  return published;
}

/** The user named the folder, not this file. */
function assertNoOtherPage(file: string): void {
  if (isFile(file) && !isSavedView(readNamedFile(file, 256)))
    throw new UsageError(`--html would replace ${file}, which is not a saved view. Name another folder.`);
}

/** Shows the read-only results, then asks. */
async function guidedRun(plan: Plan, options: RunOptions): Promise<FinishedRun> {
  const readOnly = await runPlan(plan, options);
  if (!readOnly.assessment.findings.some(({ code }) => code === 'CONSENT_MISSING')) return readOnly;
  process.stderr.write(`${renderPreview(readOnly.assessment, paintFor(process.stderr))}\n${probeNotice(plan)}`);
  const { askYesOrNo } = await import('./prompts.ts');
  if (!(await askYesOrNo('Run the live probes?'))) return readOnly;
  await readOnly.runner.close();
  return runPlan({ ...plan, consent: true }, options);
}
