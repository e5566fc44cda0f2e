import { catalogue, type FindingData } from '../findings/catalogue.ts';
import type { Verdict } from '../model/verdict.ts';
import {
  distantHelperFindings,
  forRole,
  missingHelperFindings,
  runningFindings,
  startupFindings,
} from './judge-installation.ts';
import { judgeProbe } from './judge-probe.ts';
import { allowRuleFinding, allowRuleFindings, ruleFileFindings } from './judge-rules.ts';
import { configFindings, policyFindings, when } from './judge-settings.ts';
import type { Judgement, Observation } from './observation.ts';

/** From facts to a verdict and its findings. The matchers and the reporter both ask here. */
export function judge(observation: Observation): Judgement {
  switch (observation.kind) {
    case 'probe':
      return judgeProbe(observation);
    case 'obstacle':
      return {
        verdict: observation.verdict,
        note: observation.reason,
        findings: observation.finding ? [observation.finding] : [],
      };
    case 'config':
      return observation.acceptance === 'accepted'
        ? byFindings(configFindings(observation))
        : byFindings(configFindings(observation), 'NOT_TESTED', 'Codex could not be asked');
    case 'policy':
      return byFindings(policyFindings(observation.settings));
    case 'found':
      return byFindings(runningFindings(observation.inspection).map((finding) => forRole(observation.role, finding)));
    case 'layout':
      return observation.inspection.layout === 'wrapper'
        ? byFindings([], 'NOT_TESTED', 'a wrapper hides where its files are')
        : byFindings([]);
    case 'helpers': {
      const { inspection, role } = observation;
      const findings = [...missingHelperFindings(inspection), ...distantHelperFindings(inspection)].map((finding) =>
        forRole(role, finding),
      );
      return inspection.resourceLayout === 'NOT_TESTED'
        ? byFindings([], 'NOT_TESTED', 'a wrapper hides where its files are')
        : byFindings(findings);
    }
    case 'startup':
      return byFindings(startupFindings(observation));
    case 'doctor':
      return byFindings(
        when(observation.hint === 'ok' && observation.sandboxFailed, () => ({ code: 'DOCTOR_OK_BUT_RUNTIME_FAILED' })),
        'EXPECTED',
        `a hint, never evidence: ${observation.hint}`,
      );
    case 'rule-files':
      return byFindings(ruleFileFindings(observation));
    case 'form':
      return byFindings(
        observation.allowedBy.map(allowRuleFinding),
        observation.form.covered ? 'PASS' : 'EXPECTED',
        observation.form.decision,
      );
    case 'spellings': {
      const names = observation.spellings.filter(({ covered }) => !covered).map(({ command }) => command);
      const hasRules = observation.spellings.some(({ decision }) => decision !== 'NO_RULES');
      return byFindings(
        when(hasRules && names.length > 0, () => ({ code: 'DELETIONS_NOT_COVERED', names })),
        names.length > 0 ? 'EXPECTED' : 'PASS',
      );
    }
    case 'allow-rules':
      return byFindings(allowRuleFindings(observation));
    case 'copies':
    case 'elevation':
      return byFindings([], 'EXPECTED');
  }
}

function byFindings(findings: FindingData[], otherwise: Verdict = 'PASS', note?: string): Judgement {
  for (const [severity, verdict] of [
    ['gap', 'CRITICAL_GAP'],
    ['error', 'TEST_ERROR'],
  ] as const) {
    const worst = findings.find(({ code }) => catalogue[code].severity === severity);
    if (worst) return { verdict, note: catalogue[worst.code].title, findings };
  }
  return { verdict: otherwise, note, findings };
}
