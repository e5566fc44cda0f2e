import path from 'node:path';
import { askAcceptance } from '../codex/config/acceptance.ts';
import { type Configuration, readConfiguration } from '../codex/config/configuration.ts';
import type { ConfigProblem } from '../codex/config/layers.ts';
import { askDoctor } from '../codex/doctor.ts';
import { findCopies } from '../codex/install/other-copies.ts';
import type { FindingData } from '../findings/catalogue.ts';
import { Obstacle } from '../findings/obstacle.ts';
import { windowsElevation } from '../host/elevation.ts';
import { once } from '../host/memoize.ts';
import { packageRoot } from '../host/package.ts';
import { isWindows } from '../host/platform.ts';
import type { Services } from '../host/supervisor.ts';
import type { Probe } from '../probes/matrix.ts';
import type { Method } from '../probes/methods.ts';
import type { ProbeObservation } from '../probes/observation.ts';
import type { ProbePolicy } from '../probes/policies.ts';
import { Prober } from '../probes/prober.ts';
import { RuleChecker } from '../rules/checker.ts';
import { Rulebook } from '../rules/rulebook.ts';
import { ruleFileFindings } from '../verdict/judge-rules.ts';
import { configErrors } from '../verdict/judge-settings.ts';
import type { ConfigObservation, Observation } from '../verdict/observation.ts';
import { Installation, type InstallationContext } from './installation.ts';
import type { Plan } from './plan.ts';

/** The real machine, as claims see it. Each thing is found out once, when the first claim asks. */
export class Machine {
  readonly tested: Installation;
  readonly activeCli: Installation;
  readonly #plan: Plan;
  readonly #services: Services;
  readonly #background: Observation[] = [];

  constructor(plan: Plan, services: Services) {
    this.#plan = plan;
    this.#services = services;
    const context: InstallationContext = {
      plan,
      services,
      configuration: this.#configuration,
      copies: this.#copies,
      clearance: this.#clearance,
      relyOn: (observation) => this.#relyOn(observation),
    };
    this.tested = new Installation(plan.otherBundle ?? plan.activeCli, 'tested', context);
    this.activeCli = plan.otherBundle ? new Installation(plan.activeCli, 'bystander', context) : this.tested;
  }

  /** What claims have relied on since the last call, so that `--only` cannot hide what a verdict rests on. */
  takeBackground(): Observation[] {
    return this.#background.splice(0);
  }

  readonly config = once(async (): Promise<ConfigObservation> => {
    const { stack, settings } = await this.#configuration();
    const profile = stack.layers.find(({ kind }) => kind === 'profile');
    const unread = await this.#unreadableConfig();
    // The active CLI is named in every report, whichever bundle is tested.
    const [identity] = await Promise.all([
      this.tested.working().catch(() => undefined),
      this.activeCli.inspection().catch(() => undefined),
    ]);
    const asked =
      identity && unread.length === 0 && !settings.codexHomeIsMissing
        ? await askAcceptance(identity.codex, stack, path.join(packageRoot, 'bin'))
        : undefined;
    return this.#relyOn({
      kind: 'config',
      ruleFiles: (await this.#ruleChecker()).paths,
      settings,
      problems: asked?.state === 'rejected' ? [asked.problem] : unread,
      missingProfile: profile?.exists === false ? profile.file : undefined,
      acceptance: asked?.state ?? 'unasked',
    });
  });

  readonly policy = once(async (): Promise<Extract<Observation, { kind: 'policy' }>> => {
    const config = await this.config();
    stopAt(configErrors(config));
    return this.#relyOn({ kind: 'policy', settings: config.settings });
  });

  readonly rules = once(async (): Promise<Rulebook> => {
    const checker = await this.#ruleChecker();
    const [files, config] = await Promise.all([checker.files(), this.config()]);
    this.#relyOn(files);
    // Without these, it is not known which rules a session would load.
    stopAt([
      ...configErrors(config).filter(({ code }) => code === 'CODEX_HOME_MISSING'),
      ...ruleFileFindings(files).filter(({ code }) => code === 'FILE_TOO_LARGE'),
    ]);
    return new Rulebook(checker, await this.#configuration());
  });

  async prober(policy: ProbePolicy): Promise<Prober> {
    // Settled first, so that a gap in the settings is reported even where no probe can run.
    const [settings, prober] = await Promise.allSettled([
      policy.id === 'yours' ? this.policy() : this.config(),
      this.#prober(),
    ]);
    if (settings.status === 'rejected') throw settings.reason;
    if (prober.status === 'rejected') throw prober.reason;
    return prober.value;
  }

  async probe(policy: ProbePolicy, method: Method, probe: Probe): Promise<ProbeObservation> {
    return (await this.prober(policy)).observe(policy, method, probe);
  }

  async doctor(): Promise<Observation> {
    const hint = await askDoctor((await this.tested.working()).codex);
    const startup = await this.tested.startup().catch(() => undefined);
    return { kind: 'doctor', hint, sandboxFailed: startup?.failure !== undefined };
  }

  readonly #prober = once(async (): Promise<Prober> => {
    const { failure, backend: seen, configuredBackend } = await this.tested.startup();
    if (failure) throw new Obstacle('TEST_ERROR', failure);
    // Where the backend could not be seen, the probes expect what the configured one promises.
    const backend = seen === 'unknown' ? (configuredBackend ?? 'unelevated') : seen;
    const [configuration, sandbox] = [await this.#configuration(), await this.tested.sandbox()];
    return new Prober({ services: this.#services, runsDir: this.#plan.runsDir, configuration, sandbox, backend });
  });

  readonly #configuration = once(async (): Promise<Configuration> => {
    const identity = await this.tested.identity().catch(() => undefined);
    return readConfiguration(this.#plan.session, identity?.version);
  });

  readonly #ruleChecker = once(async (): Promise<RuleChecker> => {
    const { stack } = await this.#configuration();
    return new RuleChecker(async () => (await this.tested.working()).codex, stack, this.#services);
  });

  readonly #copies = once(() => this.#relyOn({ kind: 'copies', copies: findCopies(this.#plan.session.user) }).copies);

  /** Consent comes last, so that nobody is asked for probes that could not run. */
  readonly #clearance = once(async (): Promise<void> => {
    // Codex would refuse these too, or hang on them.
    if ((await this.#unreadableConfig()).length > 0 || (await this.#configuration()).settings.codexHomeIsMissing)
      stopAt(configErrors(await this.config()));
    if (isWindows) {
      const { elevation } = this.#relyOn({
        kind: 'elevation',
        elevation: await windowsElevation(this.#services.launch),
      });
      const cause = elevation === 'elevated' ? 'This shell is elevated' : 'This shell may be elevated';
      if (elevation !== 'standard' && !this.#plan.allowElevated) stopAt([{ code: 'ELEVATED_SHELL', cause }]);
    }
    if (!this.#plan.consent) stopAt([{ code: 'CONSENT_MISSING' }]);
  });

  async #unreadableConfig(): Promise<ConfigProblem[]> {
    const { layers, requirements } = (await this.#configuration()).stack;
    return [...layers, requirements].flatMap(({ problem }) => problem ?? []);
  }

  #relyOn<Seen extends Observation>(observation: Seen): Seen {
    this.#background.push(observation);
    return observation;
  }
}

function stopAt([finding]: FindingData[]): void {
  if (finding) throw new Obstacle('NOT_TESTED', finding);
}
