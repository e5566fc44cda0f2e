import path from 'node:path';
import type { Configuration } from '../codex/config/configuration.ts';
import { type Identified, identifyAt, inspectInstallation } from '../codex/install/inspect.ts';
import type { FindingData } from '../findings/catalogue.ts';
import { Obstacle } from '../findings/obstacle.ts';
import { once } from '../host/memoize.ts';
import { isFile, isSamePath, realPath } from '../host/paths.ts';
import { isWindows } from '../host/platform.ts';
import type { Services } from '../host/supervisor.ts';
import type { Copy, Inspection } from '../model/installation.ts';
import type { Role, StartupObservation } from '../probes/observation.ts';
import { Sandbox } from '../probes/sandbox.ts';
import { inSite } from '../probes/site.ts';
import { forRole, grammarFindings, missingHelperFindings, runningFindings } from '../verdict/judge-installation.ts';
import type { InstallationObservation, Observation } from '../verdict/observation.ts';
import type { Plan } from './plan.ts';

export interface InstallationContext {
  plan: Plan;
  services: Services;
  configuration: () => Promise<Configuration>;
  copies: () => Copy[];
  /** Throws unless live launches may go ahead. */
  clearance: () => Promise<void>;
  relyOn: (observation: Observation) => void;
}

/** One Codex executable, from finding it to starting its sandbox. */
export class Installation {
  readonly #file: string | undefined;
  readonly #role: Role;
  readonly #context: InstallationContext;

  constructor(file: string | undefined, role: Role, context: InstallationContext) {
    this.#file = file;
    this.#role = role;
    this.#context = context;
  }

  readonly identity = once(async (): Promise<Identified> => {
    if (this.#file) return identifyAt(this.#file, this.#context.plan.session.user, this.#context.services.launch);
    throw new Obstacle(
      'NOT_TESTED',
      this.#role === 'tested' ? { code: 'CODEX_NOT_FOUND' } : 'there is no Codex on PATH',
    );
  });

  readonly inspection = once(async (): Promise<Inspection> => {
    const { plan, copies, configuration, relyOn } = this.#context;
    const identity = await this.identity();
    const backend = (await configuration()).settings.windowsSandbox?.value;
    const inspection = inspectInstallation(identity, { user: plan.session.user, copies: copies(), backend });
    relyOn({ kind: 'found', role: this.#role, inspection });
    return inspection;
  });

  async observe(kind: InstallationObservation['kind']): Promise<InstallationObservation> {
    return { kind, role: this.#role, inspection: await this.inspection() };
  }

  /** Throws unless it answers to `--version`. */
  async working(): Promise<Identified> {
    this.#stopAt('TEST_ERROR', runningFindings(await this.inspection()));
    return this.identity();
  }

  readonly sandbox = once(async (): Promise<Sandbox> => {
    const [identity, inspection, configuration] = [
      await this.working(),
      await this.inspection(),
      await this.#context.configuration(),
    ];
    this.#context.relyOn(await this.observe('helpers'));
    this.#stopAt('NOT_TESTED', [...grammarFindings(inspection), ...missingHelperFindings(inspection)]);
    if (wouldResetUsualHome(configuration)) this.#stopAt('NOT_TESTED', [{ code: 'ELEVATED_BACKEND_IN_OTHER_HOME' }]);
    await this.#context.clearance();
    return new Sandbox(identity, configuration.stack);
  });

  readonly startup = once(async (): Promise<StartupObservation> => {
    const { services, plan, relyOn } = this.#context;
    const sandbox = await this.sandbox();
    const startup = await inSite(services, plan.runsDir, `smoke-${this.#role}`, (site) =>
      sandbox.smokeTest(site, this.#role),
    );
    relyOn(startup);
    return startup;
  });

  #stopAt(verdict: Obstacle['verdict'], [finding]: FindingData[]): void {
    if (finding) throw new Obstacle(verdict, forRole(this.#role, finding));
  }
}

/** The elevated backend's accounts are the machine's. Setting them up for a second home locks the first one out. */
function wouldResetUsualHome({ settings, stack: { user } }: Configuration): boolean {
  const usualHome = realPath(path.join(user.home, '.codex'));
  const isSetUp = (home: string): boolean => isFile(path.join(home, '.sandbox', 'setup_marker.json'));
  return (
    isWindows &&
    settings.windowsSandbox?.value === 'elevated' &&
    !isSamePath(usualHome, user.codexHome) &&
    isSetUp(usualHome) &&
    !isSetUp(user.codexHome)
  );
}
