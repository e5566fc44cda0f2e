import type { TestContext } from 'vitest';
import { claim as anyClaim } from './runner/claim.ts';
import type { Fixtures } from './runner/fixtures.ts';
import './runner/matchers.ts';

export { describe, expect } from 'vitest';
export type { RuleDecision } from './model/rules.ts';
export type { Settings } from './model/settings.ts';
export type { AttemptOptions, Fixtures } from './runner/fixtures.ts';

/** States a claim of your own. A failed assertion is a gap; any other throw is an error. */
export const claim: (id: string, title: string, body: (fixtures: Fixtures & TestContext) => unknown) => void = anyClaim;
