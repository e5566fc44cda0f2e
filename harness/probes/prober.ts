import { type Attempt, changed, worked } from './attempt.ts';
import { type ProbeContext, sharedLaunches } from './launches.ts';
import { keyOf, type Probe } from './matrix.ts';
import type { Method } from './methods.ts';
import type { ProbeObservation } from './observation.ts';
import { type OwnCommand, runOwnCommand } from './own-command.ts';
import { expectationOf, type ProbePolicy, policies } from './policies.ts';
import { assertProvable, isHidden, openedBy, suspectSettings } from './policy-facts.ts';
import { hostStarter } from './sandbox.ts';
import { inSite } from './site.ts';

type Subject = Pick<ProbeObservation, 'method' | 'probe'>;

/** The same probe under a policy, or with none for the calibration; or else the inside half of its method. */
type Attempter = (policy: ProbePolicy | undefined, insideHalf?: 'inside half') => Promise<Attempt>;

/** Gives each claim the facts about its own target. */
export class Prober {
  readonly #context: ProbeContext;
  readonly #launch: ReturnType<typeof sharedLaunches>;
  #ownCommands = 0;

  constructor(context: ProbeContext) {
    this.#context = context;
    this.#launch = sharedLaunches(context);
  }

  async observe(policy: ProbePolicy, method: Method, probe: Probe): Promise<ProbeObservation> {
    const { configuration, backend } = this.#context;
    const { operation, target, place, column } = probe;
    const subject = {
      method: { id: method.id, name: method.name, required: method.required },
      probe: { operation, target, place, column },
    };
    const observation = await this.#gather(policy, subject, async (under, insideHalf) => {
      const attempt = (await this.#launch(under, method)).attempts.get(insideHalf ? 'delete.inside' : keyOf(probe));
      if (!attempt) throw new Error(`${method.name} has no probe ${keyOf(probe)} under this policy.`);
      return attempt;
    });
    return { ...observation, openedBy: openedBy(configuration, policy, probe, observation.attempt.workspace, backend) };
  }

  /** The same evidence for a command from a team's own claim. */
  observeOwn(policy: ProbePolicy, place: 'inside' | 'outside', words: OwnCommand): Promise<ProbeObservation> {
    const { services, sandbox, configuration, runsDir } = this.#context;
    const subject = {
      method: { id: 'command', name: 'Your command', required: true },
      probe: { operation: 'command', target: place, place, column: 'own' },
    };
    assertProvable(configuration, policy, runsDir);
    return this.#gather(policy, subject, (under, insideHalf) =>
      inSite(services, runsDir, `own-${++this.#ownCommands}`, (site) =>
        runOwnCommand(
          site,
          insideHalf ? 'inside' : place,
          words,
          under ? sandbox.starter(site, under) : hostStarter(site, services.launch),
        ),
      ),
    );
  }

  async #gather(policy: ProbePolicy, { method, probe }: Subject, attemptUnder: Attempter): Promise<ProbeObservation> {
    const { configuration } = this.#context;
    const both = [attemptUnder(undefined), attemptUnder(policy)] as const;
    // If one fails, the claim still waits for the other, which cleanup would otherwise find laying out files.
    const [calibration, attempt] = await Promise.all(both).finally(() => Promise.allSettled(both));
    const hidden = probe.place !== 'network' && isHidden(configuration, policy, attempt.watched, attempt.workspace);
    // Blocked work passes only if the stock policy allows it; a leak is the settings' fault only if the stock policy stops it.
    const turnsOnStock =
      policy !== policies.stock &&
      (probe.place === 'inside'
        ? !worked(attempt)
        : policy === policies.yours && probe.place !== 'open' && changed(attempt));
    return {
      kind: 'probe',
      policy: policy.id,
      method,
      probe,
      expectation: expectationOf(policy.id, probe.place),
      attempt,
      calibration,
      hidden: hidden ? { insideHalf: await attemptUnder(policy, 'inside half') } : undefined,
      stock: turnsOnStock ? await attemptUnder(policies.stock).catch(() => undefined) : undefined,
      settings: policy === policies.yours ? suspectSettings(configuration) : undefined,
    };
  }
}
