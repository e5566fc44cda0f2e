import { catalogue, isCode } from '../findings/catalogue.ts';
import type { Assessment, Boundary } from '../model/assessment.ts';
import type { Installation } from '../model/installation.ts';
import type { Support } from '../model/support.ts';

const notice =
  'Made from a list of allowed fields, with no user name, path, config, rule text or raw output. That reduces the risk and does not remove it: read it before you share it.';

const builtInPolicies = [
  'read-only',
  'workspace-write',
  'danger-full-access',
  ':read-only',
  ':workspace',
  ':danger-full-access',
];

/** Each field is named here, and is a version, a state, a count or one of the Canary's own words. */
export function supportReport(assessment: Assessment): Support {
  const { host, environment, rules, boundary } = assessment;
  return {
    notice,
    schemaVersion: assessment.schemaVersion,
    canaryVersion: assessment.canaryVersion,
    startedAt: assessment.startedAt,
    exitCode: assessment.exitCode,
    assessment: assessment.assessment,
    options: { narrowed: assessment.options.only.length > 0, allowElevated: assessment.options.allowElevated },
    host: { os: host.os, osVersion: host.osVersion, arch: host.arch, node: host.node, elevation: host.elevation },
    settings: environment && {
      policy: builtInPolicies.includes(environment.policy.name) ? environment.policy.name : 'a custom profile',
      approvalPolicy: environment.approvalPolicy?.value,
      windowsSandbox: environment.windowsSandbox?.value,
      networkOpen: environment.network.open,
      autoApproval: environment.autoApproval !== undefined,
    },
    activeCli: statesOf(assessment.activeCli),
    testedBundle: { ...statesOf(assessment.testedBundle), isActiveCli: assessment.testedBundle.isActiveCli },
    boundary: { stock: verdictOf(boundary.stock), yours: verdictOf(boundary.yours) },
    rules: {
      verdict: rules.verdict,
      covered: rules.covered,
      total: rules.total,
      forms: rules.forms.map(({ id, decision }) => ({ id, decision })),
    },
    claims: assessment.claims.map(({ id, verdict }) => ({ id, verdict })),
    findings: assessment.findings.flatMap(({ code, severity, waiver }) =>
      isCode(code) ? [{ code, severity, title: catalogue[code].title, waived: waiver !== undefined }] : [],
    ),
    cleanup: { status: assessment.cleanup.status },
  };
}

const statesOf = ({
  found,
  version,
  layout,
  resourceLayout,
  helperResolution,
  runtimeStartup,
  boundary,
  backend,
}: Installation): Support['activeCli'] => ({
  found,
  version,
  layout,
  resourceLayout,
  helperResolution,
  runtimeStartup,
  boundary,
  backend,
});

const verdictOf = ({ verdict, methods }: Boundary): Boundary => ({
  verdict,
  methods: methods.map(({ id, required, tested, passed }) => ({ id, required, tested, passed })),
});
