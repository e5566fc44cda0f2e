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
  readonly #pending = new Set<Promise<unknown>>();
  #hasEnded = false;

  constructor(context: Context, annotates: boolean) {
    this.#context = context;
    this.#annotates = annotates;
    // A re-run in the UI starts from the last run's meta.
    context.task.meta.observations = [];
  }

  observe<Seen extends Observation>(work: Promise<Seen>): Promise<Seen> {
    return this.#track(this.#meetObstacles(work).then((observation) => this.#record(observation)));
  }

  /** For work that gives a plain value, and may meet an obstacle on the way. */
  guard<Result>(work: Promise<Result>): Promise<Result> {
    return this.#track(this.#meetObstacles(work));
  }

  /** Waits for what the claim has left running, which cleanup would otherwise find laying out files. */
  async end(): Promise<void> {
    this.#hasEnded = true;
    if (this.#pending.size === 0) return;
    await Promise.allSettled(this.#pending);
    if (this.#context.task.result?.state === 'pass')
      throw new Error('it ended before its evidence came; put await before each attempt, decide and settings');
  }

  #track<Result>(work: Promise<Result>): Promise<Result> {
    this.#pending.add(work);
    return work.finally(() => this.#pending.delete(work));
  }

  async #meetObstacles<Result>(work: Promise<Result>): Promise<Result> {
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
    // A late skip would hide how the claim ended.
    if (this.#hasEnded) return observation;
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
