import { catalogue, type FindingData } from './catalogue.ts';

/** Why a claim could not be put to the test. */
export class Obstacle extends Error {
  readonly verdict: 'NOT_TESTED' | 'TEST_ERROR';
  readonly finding?: FindingData;

  /** A reason given as text must hold nothing of the user's: it reaches the shared reports. */
  constructor(verdict: Obstacle['verdict'], reason: FindingData | string) {
    super(typeof reason === 'string' ? reason : catalogue[reason.code].title);
    this.verdict = verdict;
    if (typeof reason !== 'string') this.finding = reason;
  }
}
