import type { Claim } from '../model/assessment.ts';
import type { Rules } from '../model/rules.ts';
import { deletionForms } from '../rules/forms.ts';
import { worstOf } from './claims.ts';
import type { Observation } from './observation.ts';

export function summarizeRules(claims: Claim[], observations: Observation[]): Rules {
  const forms = observations.flatMap((each) => (each.kind === 'form' ? [each.form] : []));
  const verdicts = claims.filter(({ id, custom }) => !custom && id.startsWith('rules.')).map(({ verdict }) => verdict);
  return {
    verdict: worstOf(verdicts) ?? 'NOT_TESTED',
    covered: forms.filter(({ covered }) => covered).length,
    total: deletionForms.length,
    forms,
    spellings: observations.flatMap((each) => (each.kind === 'spellings' ? each.spellings : [])),
    allowRules: observations.flatMap((each) => (each.kind === 'allow-rules' ? each.rules : [])),
  };
}
