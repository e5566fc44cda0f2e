import { inject, type TestContext } from 'vitest';
import { type BuiltInFixtures, testWithFixtures } from './fixtures.ts';
import { addMatchers } from './matchers.ts';
import { type Plan, selects } from './plan.ts';

addMatchers();

export const plan: Plan | undefined = inject('plan');

/** One vitest test with a stable id. The id reaches the shared reports, so it is held to plain words. */
export function claim(id: string, title: string, body: (fixtures: BuiltInFixtures & TestContext) => unknown): void {
  if (!/^[a-z0-9][a-z0-9._-]{0,99}$/i.test(id))
    throw new Error('A claim id is made of letters, digits, dots and hyphens, such as team.no-terraform-destroy.');
  if (plan && !selects(plan, id)) return;
  // The body is passed as it is: vitest reads the fixtures that it needs from its source.
  testWithFixtures(title, { meta: { claim: id, title }, skip: !plan }, body);
}
