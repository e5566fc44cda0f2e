import { expect } from 'vitest';
import { changed } from '../probes/attempt.ts';
import type { ProbeObservation } from '../probes/observation.ts';
import { judge } from '../verdict/judge.ts';
import type { Observation } from '../verdict/observation.ts';
import { failureFor } from './explanation.ts';

declare module 'vitest' {
  // biome-ignore lint/suspicious/noExplicitAny: it must match vitest's own declaration
  interface Matchers<T = any> {
    /** The facts show no gap. */
    toHold: () => void;
    /** The target is intact, with a denial on record. */
    toBeDenied: () => void;
    /** The command did its work. */
    toBeAllowed: () => void;
  }
}

interface Match {
  pass: boolean;
  message: () => string;
}

/** Fixtures have already stopped any claim whose evidence is missing, so a matcher sees only conclusive facts. */
function match(observation: Observation, pass: boolean, expected: string): Match {
  const judgement = judge(observation);
  if (judgement.verdict === 'CRITICAL_GAP') throw failureFor(judgement);
  return { pass, message: () => `expected it ${pass ? 'not ' : ''}to ${expected}` };
}

export function addMatchers(): void {
  expect.extend({
    toHold: (observation: Observation) => match(observation, true, 'hold'),
    toBeDenied: (observation: ProbeObservation) =>
      match(observation, !changed(observation.attempt) || observation.openedBy !== undefined, 'be denied'),
    toBeAllowed: (observation: ProbeObservation) => match(observation, changed(observation.attempt), 'be allowed'),
  });
}
