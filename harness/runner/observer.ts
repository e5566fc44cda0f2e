import type { TestContext } from 'vitest';
import { RuleCheckError } from '../codex/execpolicy.ts';
import { describe } from '../findings/catalogue.ts';
import { Obstacle } from '../findings/obstacle.ts';
import { evidenceOf } from '../verdict/evidence.ts';
import { judge } from '../verdict/judge.ts';
import type { Judgement, Observation } from '../verdict/observation.ts';
import { failureFor } from './explanation.ts';

type Context = Pick<TestContext, 'task' | 'skip' | 'annotate'>;

/** Leaves one claim's facts in its `meta`, and ends the claim where they allow no conclusion. */
export class Observer {
  readonly #context: Context;
  readonly #annotates: boolean;

  constructor(context: Context, annotates: boolean) {
    this.#context = context;
    this.#annotates = annotates;
    // A re-run in the UI starts from the last run's meta.
    context.task.meta.observations = [];
  }

  async observe<Seen extends Observation>(work: Promise<Seen>): Promise<Seen> {
    return this.#record(await this.guard(work));
  }

  /** For work that gives a plain value, and may meet an obstacle on the way. */
  async guard<Result>(work: Promise<Result>): Promise<Result> {
    try {
      return await work;
    } catch (error) {
      const obstacle =
        error instanceof RuleCheckError
          ? new Obstacle('TEST_ERROR', { code: 'RULES_CHECK_FAILED', cause: error.message })
          : error;
      if (obstacle instanceof Obstacle)
        await this.#record({
          kind: 'obstacle',
          verdict: obstacle.verdict,
          reason: obstacle.message,
          finding: obstacle.finding,
        });
      throw error;
    }
  }

  async #record<Seen extends Observation>(observation: Seen): Promise<Seen> {
    this.#context.task.meta.observations?.push(observation);
    const judgement = judge(observation);
    if (this.#annotates) await this.#annotate(observation, judgement);
    if (judgement.verdict === 'NOT_TESTED') this.#context.skip(judgement.note);
    if (judgement.verdict === 'TEST_ERROR') throw failureFor(judgement);
    return observation;
  }

  async #annotate(observation: Observation, { verdict, note, findings }: Judgement): Promise<void> {
    const evidence = evidenceOf(observation);
    const lines = [
      note,
      ...(evidence
        ? [
            `Command: ${evidence.command}`,
            `Recorded: ${evidence.recorded}`,
            `Before: ${evidence.before}`,
            `After: ${evidence.after}`,
          ]
        : []),
      // A failure already shows its own.
      ...findings
        .slice(0, verdict === 'CRITICAL_GAP' || verdict === 'TEST_ERROR' ? 0 : 20)
        .map((finding) => `${finding.code}: ${describe(finding).seen}`),
    ];
    await this.#context.annotate(lines.filter(Boolean).join('\n') || 'It holds.', verdict);
  }
}
