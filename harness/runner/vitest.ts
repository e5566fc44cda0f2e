import { randomUUID } from 'node:crypto';
import path from 'node:path';
import { Writable } from 'node:stream';
import type {} from 'vitest/config';
import {
  BaseSequencer,
  createVitest,
  type PoolRunnerInitializer,
  type Reporter,
  type TestSpecification,
  type Vitest,
} from 'vitest/node';
import { ownModule, packageRoot } from '../host/package.ts';
import { takeBackSignals } from '../host/signals.ts';
import type { Services } from '../host/supervisor.ts';
import { serve } from './channel.ts';
import type { Plan } from './plan.ts';
import { ClaimReporter, type Collected, type Progress } from './reporter.ts';
import { uiOptions, uiPlugin } from './ui.ts';
import { treeCorrector } from './ui-tree.ts';

export interface RunnerOptions {
  pool: PoolRunnerInitializer;
  plan: Plan;
  customSuites: string[];
  services: Services;
  progress: Progress;
  ui: boolean;
  /** A folder for vitest's saved view. */
  htmlFolder?: string;
}

export interface Runner {
  run: () => Promise<Collected>;
  /** For the UI: its address, and the end of each re-run that the user starts there. */
  address: () => string;
  onRerunEnd: (listener: (collected: Collected) => Promise<void>) => void;
  close: () => Promise<void>;
}

/** Vitest would order files by size. */
class AsListed extends BaseSequencer {
  override async sort(files: TestSpecification[]): Promise<TestSpecification[]> {
    return files;
  }
}

export async function startRunner({
  pool,
  plan,
  customSuites,
  services,
  progress,
  ui,
  htmlFolder,
}: RunnerOptions): Promise<Runner> {
  const files = [ownModule('suites/built-in.canary'), ...customSuites];
  const reporter = new ClaimReporter(customSuites, plan.only.length === 0, progress);
  let rerunListener: ((collected: Collected) => Promise<void>) | undefined;
  const afterRun: Reporter = { onTestRunEnd: () => rerunListener?.(reporter.collected) };
  const channel = randomUUID();
  const stopServing = serve(channel, services);
  const silence = new Writable({ write: (_chunk, _encoding, done) => done() });

  const vitest: Vitest = await createVitest(
    'test',
    {
      config: false,
      root: packageRoot,
      include: [],
      exclude: [],
      provide: { plan, channel },
      watch: ui,
      // One thread and one module graph, so that all suites share one Machine.
      isolate: false,
      maxWorkers: 1,
      maxConcurrency: 10_000,
      // A test time-out would orphan its child. Each launch has its own.
      testTimeout: 0,
      hookTimeout: 0,
      allowOnly: false,
      passWithNoTests: true,
      expect: { requireAssertions: true },
      cache: false,
      // Claims wait for a shared launch, so their own times say nothing.
      slowTestThreshold: 3_600_000,
      ...(ui && uiOptions),
    },
    {
      envDir: false,
      envPrefix: 'CODEX_SAFETY_CANARY_NONE_',
      logLevel: 'silent',
      css: { postcss: {} },
      // Watch mode would probe again whenever a file is saved.
      server: { watch: null },
      resolve: { alias: { 'codex-safety-canary': ownModule('harness/index') } },
      plugins: ui ? [uiPlugin] : [],
      test: {
        pool,
        reporters: [
          reporter,
          afterRun,
          ...(plan.annotate ? [treeCorrector()] : []),
          ...(htmlFolder
            ? [['html', { outputFile: path.join(htmlFolder, 'index.html') }] as ['html', { outputFile: string }]]
            : []),
        ],
        sequence: { sequencer: AsListed },
        // The built code loads natively, which is faster than through vite.
        server: { deps: { external: [/[\\/]dist[\\/](chunks[\\/]|suites[\\/]built-in\.canary\.js)/] } },
      },
    },
    { stdout: silence, stderr: silence },
  );
  takeBackSignals();

  return {
    async run(): Promise<Collected> {
      await vitest.standalone();
      await vitest.runTestSpecifications(specify(vitest, files), true);
      return reporter.collected;
    },
    address: () => `${vitest.vite.resolvedUrls?.local[0]}__vitest__/`,
    onRerunEnd(listener): void {
      rerunListener = listener;
    },
    async close(): Promise<void> {
      stopServing();
      await vitest.close();
    },
  };
}

/** By name, since a glob would crawl the folders between the files, and cannot reach another drive. */
function specify(vitest: Vitest, files: string[]): TestSpecification[] {
  const project = vitest.getRootProject();
  const slashed = (file: string): string => file.replaceAll(path.sep, '/');
  project.config.include = files.map((file) => slashed(path.relative(packageRoot, file)));
  // This also records each as a test file, which the UI's re-runs look up.
  for (const file of files) project.matchesTestGlob(slashed(file));
  return files.map((file) => project.createSpecification(slashed(file)));
}
