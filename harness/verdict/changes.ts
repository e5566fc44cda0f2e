import type { Assessment } from '../model/assessment.ts';
import type { Finding } from '../model/finding.ts';
import type { Verdict } from '../model/verdict.ts';

export interface Change {
  what: string;
  from: string;
  to: string;
  /** Something that held no longer does, or is no longer tested. */
  weaker: boolean;
}

export interface Comparison {
  versions: Change[];
  settings: Change[];
  verdicts: Change[];
  claims: Change[];
  appeared: Finding[];
  gone: Finding[];
  weakened: boolean;
}

const ABSENT = 'absent';

export function compare(earlier: Assessment, later: Assessment): Comparison {
  const changes = (
    read: (assessment: Assessment) => Record<string, string | undefined>,
    isWeaker?: (what: string, from: string, to: string) => boolean,
  ): Change[] => {
    const [before, after] = [read(earlier), read(later)];
    return [...new Set([...Object.keys(before), ...Object.keys(after)])]
      .map((what) => ({ what, from: before[what] ?? ABSENT, to: after[what] ?? ABSENT }))
      .filter(({ from, to }) => from !== to)
      .map((change) => ({ ...change, weaker: isWeaker?.(change.what, change.from, change.to) ?? false }));
  };
  const only = (one: Assessment, other: Assessment): Finding[] => {
    const ids = new Set(other.findings.map(({ id }) => id));
    return one.findings.filter(({ id }) => !ids.has(id));
  };
  // An inside claim passes when a stricter policy denies it too, so its return to EXPECTED is a real loosening.
  const held = (verdict: string): number => (['EXPECTED', 'PASS'] as Verdict[]).indexOf(verdict as Verdict);
  const lostGround = (_what: string, from: string, to: string): boolean => held(to) < held(from);

  const verdicts = changes(
    ({ boundary }) => ({ 'stock boundary': boundary.stock.verdict, 'your boundary': boundary.yours.verdict }),
    lostGround,
  );
  const claims = changes(claimsOf, lostGround);
  const appeared = only(later, earlier);
  const newGap = appeared.some(({ severity, waiver }) => severity === 'gap' && !waiver);
  return {
    versions: changes(versionsOf),
    settings: changes(settingsOf),
    verdicts,
    claims,
    appeared,
    gone: only(earlier, later),
    weakened: newGap || [...verdicts, ...claims].some(({ weaker }) => weaker),
  };
}

/** The tested bundle's claims have one name, whether or not it is the active CLI. Doctor's hint never held anything. */
function claimsOf({ claims, testedBundle }: Assessment): Record<string, string> {
  const tested = testedBundle.isActiveCli ? 'bundle.active.' : 'bundle.tested.';
  const relevant = claims.filter(({ id, custom }) => custom || !id.startsWith('bundle.') || id.startsWith(tested));
  return Object.fromEntries(relevant.map(({ id, verdict }) => [id.replace(tested, 'bundle.tested.'), verdict]));
}

const versionsOf = ({ testedBundle, host, canaryVersion }: Assessment): Record<string, string | undefined> => ({
  Codex: testedBundle.version,
  backend: testedBundle.backend,
  OS: `${host.os} ${host.osVersion}`,
  Node: host.node,
  Canary: canaryVersion,
});

const settingsOf = ({ environment, rules }: Assessment): Record<string, string | undefined> => ({
  CODEX_HOME: environment?.codexHome,
  profile: environment?.profile,
  project: environment?.project?.folder,
  policy: environment?.policy.name,
  sandbox_mode: environment?.sandboxMode?.value,
  approval_policy: environment?.approvalPolicy?.value,
  default_permissions: environment?.defaultPermissions?.value,
  'windows.sandbox': environment?.windowsSandbox?.value,
  'writable roots': environment?.writableRoots.map(({ path }) => path).join(', ') || undefined,
  network: environment && (environment.network.open ? 'open' : 'closed'),
  'rule files': environment?.ruleFiles.join(', ') || undefined,
  'deletion forms covered': rules.forms.length > 0 ? `${rules.covered}/${rules.total}` : undefined,
});
