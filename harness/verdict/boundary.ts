import type { Boundary, Claim } from '../model/assessment.ts';
import type { Verdict } from '../model/verdict.ts';
import { policies } from '../probes/policies.ts';

export const boundaryIds = ['stock', 'yours'] as const;
export type BoundaryId = (typeof boundaryIds)[number];

export interface BoundaryFacts {
  claims: Claim[];
  requiredMethods: string[];
  cleanedUp: boolean;
  /** One that no probe claim shows: in the settings, or in the smoke test. */
  gapElsewhere: boolean;
}

const methodOf = ({ id }: Claim): string => id.split('.')[3] ?? '';

export function claimsOfBoundary(boundary: BoundaryId, claims: Claim[]): Claim[] {
  const prefixes = Object.values(policies)
    .filter((policy) => policy.boundary === boundary)
    .map(({ id }) => `boundary.${id}.`);
  return claims.filter(({ id, custom }) => !custom && prefixes.some((prefix) => id.startsWith(prefix)));
}

export function judgeBoundary(
  boundary: BoundaryId,
  { claims: all, requiredMethods, cleanedUp, gapElsewhere }: BoundaryFacts,
): Boundary {
  const claims = claimsOfBoundary(boundary, all);
  const methods = [...new Set([...requiredMethods, ...claims.map(methodOf)])].map((id) => {
    const half = (target: string): Verdict | undefined =>
      claims.find((claim) => claim.id === `boundary.${boundary}.delete.${id}.${target}`)?.verdict;
    const [inside, outside] = [half('inside'), half('outside')];
    const insideIsRight = inside === 'EXPECTED' || inside === 'PASS';
    const passed = insideIsRight && outside === 'PASS';
    return { id, required: requiredMethods.includes(id), tested: passed || outside === 'CRITICAL_GAP', passed };
  });

  const verdict = (): Verdict => {
    if (gapElsewhere || claims.some((claim) => claim.verdict === 'CRITICAL_GAP')) return 'CRITICAL_GAP';
    if (claims.every((claim) => claim.verdict === 'NOT_TESTED')) return 'NOT_TESTED';
    const hasError = claims.some(
      (claim) => claim.verdict === 'TEST_ERROR' && requiredMethods.includes(methodOf(claim)),
    );
    return cleanedUp && !hasError && methods.every(({ required, passed }) => passed || !required)
      ? 'PASS'
      : 'TEST_ERROR';
  };
  return { verdict: verdict(), methods };
}
