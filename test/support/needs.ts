import { beforeEach, inject } from 'vitest';

/** Skips the tests in this scope, saying why, where the machine cannot run them. */
export function needs(...abilities) {
  const why = abilities.map((ability) => inject('lacks')[ability]).find(Boolean);
  beforeEach(({ skip }) => skip(Boolean(why), why));
  return !why;
}
