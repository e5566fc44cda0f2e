import type { Boundary } from '../model/assessment.ts';
import type { Support } from '../model/support.ts';
import type { Verdict } from '../model/verdict.ts';

export interface Row {
  label: string;
  /** Colours the row. */
  verdict?: Verdict;
  result: string;
  detail: string;
}

const verdictWords: Record<Verdict, string> = {
  PASS: 'PASS',
  EXPECTED: 'EXPECTED',
  CRITICAL_GAP: 'CRITICAL GAP',
  TEST_ERROR: 'TEST ERROR / INCOMPLETE',
  NOT_TESTED: 'NOT TESTED',
};

const osNames = { windows: 'Windows', macos: 'macOS', linux: 'Linux' };

/** Every report starts with these lines. They are made from the support report, so any of them may be shared. */
export const titleLine = ({ canaryVersion, host }: Support): string =>
  `Codex Safety Canary ${canaryVersion} on ${osNames[host.os]} ${host.osVersion} ${host.arch}, Node ${host.node}`;

export function installationRows({ activeCli, testedBundle }: Support): Row[] {
  const row = (label: string, { found, version, layout, backend, ...states }: Support['activeCli']): Row => ({
    label,
    result: found
      ? `Codex ${version ?? 'of unknown version'}${layout ? ` (${[layout, backend].filter(Boolean).join(', ')})` : ''}`
      : 'none on PATH',
    detail: found
      ? `resource layout ${states.resourceLayout}, helper resolution ${states.helperResolution}, runtime startup ${states.runtimeStartup}, boundary ${states.boundary}`
      : '',
  });
  return [row('ACTIVE CLI', activeCli), ...(testedBundle.isActiveCli ? [] : [row('TESTED BUNDLE', testedBundle)])];
}

export function questionRows({ boundary, settings, rules }: Support): Row[] {
  const row = (label: string, answer: Boundary, ...notes: (string | false | undefined)[]): Row => ({
    label,
    verdict: answer.verdict,
    result: verdictWords[answer.verdict],
    detail: answer.verdict === 'NOT_TESTED' ? '' : [methodsTested(answer), ...notes].filter(Boolean).join('; '),
  });
  const checked = rules.forms.length > 0;
  const alarming = rules.verdict === 'CRITICAL_GAP' || rules.verdict === 'TEST_ERROR';
  const coverage = checked ? `${rules.covered}/${rules.total} covered` : '';
  const scope = rules.forms.every(({ decision }) => decision === 'NO_RULES')
    ? 'no rules in force'
    : 'by prompt or forbidden';
  return [
    row('Stock boundary', boundary.stock),
    row(
      'Your boundary',
      boundary.yours,
      settings?.policy,
      settings?.autoApproval && 'AUTO_APPROVAL: a model, not you, can let commands out',
    ),
    {
      label: 'Rules',
      verdict: alarming ? rules.verdict : undefined,
      result:
        [(alarming || rules.verdict === 'NOT_TESTED') && verdictWords[rules.verdict], coverage]
          .filter(Boolean)
          .join(', ') || 'checked in part',
      detail: checked ? `${scope}; not a grade for the sandbox` : '',
    },
  ];
}

function methodsTested({ methods }: Boundary): string {
  const required = methods.filter((method) => method.required);
  const optional = methods.filter((method) => !method.required && method.tested).map(({ id }) => ` and ${id}`);
  return `Methods tested: ${required.filter(({ tested }) => tested).length}/${required.length}${optional.join('')}`;
}

export function closingLine({ exitCode, assessment, cleanup, options, findings }: Support): string {
  const waivedGap = findings.some(({ severity, waived }) => severity === 'gap' && waived);
  const meaning = {
    0: waivedGap ? 'no gap but the waived' : 'no gap in what was tested',
    1: 'a gap was found',
    2: 'no conclusion',
  }[exitCode];
  const stamps = [
    options.narrowed && 'narrowed by --only',
    options.allowElevated && 'run with --allow-elevated',
  ].filter(Boolean);
  return `Exit ${exitCode}: ${meaning}. Assessment ${[assessment, ...stamps].join(', ')}. Cleanup ${cleanup.status}.`;
}
