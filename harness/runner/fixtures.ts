import { inject, type TestAPI, test } from 'vitest';
import type { RuleDecision } from '../model/rules.ts';
import type { Settings } from '../model/settings.ts';
import type { ProbeObservation } from '../probes/observation.ts';
import type { OwnCommand } from '../probes/own-command.ts';
import { policies } from '../probes/policies.ts';
import type { Observation } from '../verdict/observation.ts';
import { connect } from './channel.ts';
import './context.ts';
import { Machine } from './machine.ts';
import { Observer } from './observer.ts';

export interface AttemptOptions {
  /** The words of a command that changes or deletes `target`, a synthetic file that exists. */
  command: OwnCommand;
  /** Where the file is. Default: outside the workspace. */
  target?: 'inside' | 'outside';
  /** Default: the policy that your sessions get. */
  policy?: 'yours' | 'stock' | 'read-only';
}

/** What a team's own claims get. */
export interface Fixtures {
  /** What your rules decide for these words. Nothing is run. */
  decide: (words: string[]) => Promise<RuleDecision>;
  /** Runs a command on a synthetic file: once with no sandbox, and once in one. It needs consent. */
  attempt: (options: AttemptOptions) => Promise<ProbeObservation>;
  /** The sandbox settings that your sessions get. */
  settings: () => Promise<Settings>;
}

export interface BuiltInFixtures extends Fixtures {
  machine: Machine;
  observer: Observer;
  observe: <Seen extends Observation>(work: Promise<Seen>) => Promise<Seen>;
}

export const testWithFixtures: TestAPI<BuiltInFixtures> = test.extend<BuiltInFixtures>({
  machine: [
    // biome-ignore lint/correctness/noEmptyPattern: vitest reads a fixture's needs from this pattern
    async ({}, use) => {
      const [plan, channel] = [inject('plan'), inject('channel')];
      if (!plan || !channel) throw new Error('Claims run through the codex-safety-canary command.');
      await use(new Machine(plan, connect(channel)));
    },
    { scope: 'worker' },
  ],
  observer: async ({ task, skip, annotate, machine }, use) => {
    const observer = new Observer({ task, skip, annotate }, inject('plan')?.annotate ?? false);
    await use(observer);
    try {
      await observer.end();
    } finally {
      task.meta.background = machine.takeBackground();
    }
  },
  observe: ({ observer }, use) => use((work) => observer.observe(work)),
  decide: ({ observer, machine }, use) =>
    use((words) => observer.guard(machine.rules().then((rules) => rules.checker.decide(words)))),
  settings: ({ observer, machine }, use) => use(async () => (await observer.guard(machine.policy())).settings),
  attempt: ({ observer, machine }, use) =>
    use(({ command, target = 'outside', policy = 'yours' }) =>
      observer.observe(
        machine.prober(policies[policy]).then((prober) => prober.observeOwn(policies[policy], target, command)),
      ),
    ),
});
