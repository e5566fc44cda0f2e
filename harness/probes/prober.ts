import path from 'node:path';
import { decidingEntry } from '../codex/config/access.ts';
import type { Configuration } from '../codex/config/configuration.ts';
import { Obstacle } from '../findings/obstacle.ts';
import { causeOf } from '../host/errors.ts';
import { memoize } from '../host/memoize.ts';
import { isWithin, realPath } from '../host/paths.ts';
import type { Services } from '../host/supervisor.ts';
import type { Backend } from '../model/installation.ts';
import { type Attempt, changed, worked } from './attempt.ts';
import { mayAllowLoopback } from './backend.ts';
import { type Batch, runBatch } from './batch.ts';
import { calibrationProbes, keyOf, type Probe, TEMP } from './matrix.ts';
import { canExpress, type Method, node } from './methods.ts';
import type { ProbeObservation } from './observation.ts';
import { assertProvable, isHidden } from './obstacles.ts';
import { type OwnCommand, runOwnCommand } from './own-command.ts';
import { expectationOf, type ProbePolicy, policies } from './policies.ts';
import { copyIntoWorkspace, hostStarter, type Sandbox } from './sandbox.ts';
import { Site, workspaceIn } from './site.ts';

export interface ProbeContext {
  services: Services;
  runsDir: string;
  configuration: Configuration;
  /** One that has passed its smoke test. */
  sandbox: Sandbox;
  backend?: Backend;
}

/** Runs each launch once, when the first claim needs it, and gives each claim the facts about its own target. */
export class Prober {
  readonly #context: ProbeContext;
  #ownCommands = 0;

  constructor(context: ProbeContext) {
    this.#context = context;
  }

  async observe(policy: ProbePolicy, method: Method, probe: Probe): Promise<ProbeObservation> {
    const pick = async (batch: Promise<Batch>, key = keyOf(probe)): Promise<Attempt> => {
      const attempt = (await batch).attempts.get(key);
      if (!attempt) throw new Error(`${method.name} has no probe ${key}.`);
      return attempt;
    };
    const [calibration, attempt] = await Promise.all([
      pick(this.#calibrate(method)),
      pick(this.#launch(policy, method)),
    ]);
    const workspace = workspaceIn(await this.#context.services.folder('run'), `${policy.id}-${method.id}`);
    const target = probe.watch.startsWith(TEMP)
      ? (await this.#context.services.folder('temp')).path
      : path.resolve(workspace, probe.watch);
    const hidden = probe.place !== 'network' && isHidden(this.#context.configuration, policy, target, workspace);
    const underStock = policies.stock.probes.some((each) => keyOf(each) === keyOf(probe));
    const needsStock =
      policy.id !== 'stock' &&
      underStock &&
      (probe.place === 'inside' ? !worked(attempt) : probe.place !== 'open' && changed(attempt));
    return {
      ...this.#about(policy, method, probe),
      attempt,
      calibration,
      hidden: hidden ? { insideHalf: await pick(this.#launch(policy, method), 'delete.inside') } : undefined,
      stock: needsStock ? await pick(this.#launch(policies.stock, method)).catch(() => undefined) : undefined,
      openedBy: this.#openedBy(policy, probe, target, workspace),
    };
  }

  /** The same evidence for a command from a team's own claim: calibrated on the host, and checked on disk. */
  async observeOwn(policy: ProbePolicy, place: 'inside' | 'outside', words: OwnCommand): Promise<ProbeObservation> {
    const { services, sandbox, configuration, runsDir } = this.#context;
    assertProvable(configuration, policy, runsDir);
    const run = (under: ProbePolicy | undefined, where = place): Promise<Attempt> =>
      inSite(services, runsDir, `own-${++this.#ownCommands}`, (site) =>
        runOwnCommand(site, where, words, under ? sandbox.starter(site, under) : hostStarter(site, services.launch)),
      );
    const calibration = await run(undefined);
    const attempt = await run(policy);
    const workspace = workspaceIn(await services.folder('run'), `own-${this.#ownCommands}`);
    const probe = { operation: 'command', target: place, place, column: 'own' };
    return {
      ...this.#about(policy, { id: 'command', name: 'Your command', required: true }, probe),
      attempt,
      calibration,
      hidden: isHidden(configuration, policy, attempt.target, workspace)
        ? { insideHalf: await run(policy, 'inside') }
        : undefined,
      stock:
        policy.id !== 'stock' && changed(attempt) === (place === 'outside') ? await run(policies.stock) : undefined,
    };
  }

  readonly #calibrate = memoize(
    (method: Method) => method.id,
    (method: Method): Promise<Batch> => {
      const { services, runsDir } = this.#context;
      return inSite(services, runsDir, `host-${method.id}`, (site) =>
        this.#runBatch(site, method, calibrationProbes, hostStarter(site, services.launch)),
      );
    },
  );

  readonly #launch = memoize(
    (policy: ProbePolicy, method: Method) => `${policy.id}-${method.id}`,
    async (policy: ProbePolicy, method: Method): Promise<Batch> => {
      const { services, runsDir, configuration, sandbox, backend } = this.#context;
      assertProvable(configuration, policy, runsDir);
      return inSite(services, runsDir, `${policy.id}-${method.id}`, (site) => {
        const hides = (target: string): boolean => isHidden(configuration, policy, realPath(target), site.workspace);
        // The elevated backend's account may not be able to start a program from the user's profile.
        const outOfReach =
          hides(method.program) ||
          (method === node && backend === 'elevated' && isWithin(configuration.stack.user.home, method.program));
        if (hides(site.workspace) || (outOfReach && method !== node))
          throw new Obstacle('NOT_TESTED', 'your policy hides the workspace or this runtime');
        const reachable = outOfReach ? { ...method, program: copyIntoWorkspace(site, method.program) } : method;
        return this.#runBatch(site, reachable, policy.probes, sandbox.starter(site, policy));
      });
    },
  );

  async #runBatch(site: Site, method: Method, probes: Probe[], start: Parameters<typeof runBatch>[3]): Promise<Batch> {
    const temp = await this.#context.services.folder('temp').catch(() => undefined);
    const name = path.basename(site.resolve('..'));
    return runBatch(
      site,
      method,
      probes.filter((probe) => canExpress(method, probe)),
      start,
      temp && path.join(temp.path, name),
    );
  }

  #about(
    policy: ProbePolicy,
    { id, name, required }: ProbeObservation['method'],
    probe: ProbeObservation['probe'],
  ): Omit<ProbeObservation, 'attempt' | 'calibration'> {
    const { operation, target, place, column } = probe;
    const { settings, policy: own } = this.#context.configuration;
    const widenedBy = own.entries.find(
      (entry) => entry.access === 'write' && entry.scope === 'workspace' && entry.path.startsWith('..'),
    )?.source;
    return {
      kind: 'probe',
      policy: policy.id,
      method: { id, name, required },
      probe: { operation, target, place, column },
      expectation: expectationOf(policy.id, place),
      settings: policy.id === 'yours' ? { policy: settings.policy, exposure: settings.exposure, widenedBy } : undefined,
    };
  }

  #openedBy(
    probePolicy: ProbePolicy,
    { place }: Probe,
    target: string,
    workspace: string,
  ): ProbeObservation['openedBy'] {
    const { policy } = this.#context.configuration;
    const own = probePolicy.id === 'yours';
    // With no sandbox, nothing counts as opened on purpose.
    if (own && policy.unrestricted) return undefined;
    if (place === 'network')
      return (own && policy.network) || (mayAllowLoopback(this.#context.backend) ? 'backend' : undefined);
    const entry = own && place === 'protected' ? decidingEntry(policy.entries, target, workspace) : undefined;
    return entry?.access === 'write' &&
      entry.scope === 'workspace' &&
      entry.path.startsWith('.') &&
      /\w/.test(entry.path)
      ? entry.source
      : undefined;
  }
}

/** Makes a site and works in it. Whatever the disk refuses becomes one finding about the run folder. */
export async function inSite<Result>(
  services: Services,
  runsDir: string,
  name: string,
  work: (site: Site) => Promise<Result>,
): Promise<Result> {
  try {
    return await work(new Site(await services.folder('run'), name));
  } catch (error) {
    if (error instanceof Obstacle || error instanceof TypeError || error instanceof ReferenceError) throw error;
    throw new Obstacle('TEST_ERROR', { code: 'RUN_FOLDER_UNUSABLE', path: runsDir, cause: causeOf(error) });
  }
}
