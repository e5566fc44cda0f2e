import junit, { type Builder, type TestSuite } from 'junit-report-builder';
import type { Assessment } from '../model/assessment.ts';
import { supportReport } from './support.ts';
import { tallyFindings } from './support-text.ts';
import { groupBy } from './text.ts';

/** As shareable as the support report: ids, verdicts and the Canary's own words. */
export function renderJunit(assessment: Assessment): string {
  const support = supportReport(assessment);
  // Its types describe a default export, but it is CommonJS and exports the builder itself.
  const builder = (junit as unknown as Builder).newBuilder().name('Codex Safety Canary');
  const suite = (name: string): TestSuite => builder.testSuite().name(name).timestamp(support.startedAt.slice(0, 19));

  const suites = groupBy(assessment.claims, ({ id, custom }) => (custom ? 'custom' : (id.split('.')[0] ?? ''))).map(
    (claims) => {
      const name = claims[0].custom ? 'your claims' : (claims[0].id.split('.')[0] ?? '');
      const cases = suite(name);
      for (const { id, verdict, note } of claims) {
        const testCase = cases.testCase().className(name).name(id);
        const causes =
          verdict === 'CRITICAL_GAP' || verdict === 'TEST_ERROR'
            ? assessment.findings.filter(
                (finding) =>
                  finding.claims.includes(id) &&
                  (finding.severity === 'gap') === (verdict === 'CRITICAL_GAP') &&
                  finding.severity !== 'info',
              )
            : [];
        const message = [note, ...new Set(causes.map(({ code, waiver }) => (waiver ? `${code} (waived)` : code)))]
          .filter(Boolean)
          .join('; ');
        if (verdict === 'CRITICAL_GAP') testCase.failure(message, verdict);
        else if (verdict === 'TEST_ERROR') testCase.error(message, verdict);
        else if (verdict === 'NOT_TESTED') testCase.skipped().standardOutput(message);
      }
      return cases;
    },
  );

  // A finding that fails no claim must still keep the report from looking green.
  const failing = new Set(
    assessment.claims
      .filter(({ verdict }) => verdict === 'CRITICAL_GAP' || verdict === 'TEST_ERROR')
      .map(({ id }) => id),
  );
  const unshown = assessment.findings.filter(
    ({ severity, waiver, claims }) =>
      !waiver && (severity === 'gap' || severity === 'error') && !claims.some((id) => failing.has(id)),
  );
  const extra = unshown.length > 0 || suites.length === 0 ? suite('findings') : undefined;
  for (const [{ code, severity, title }] of groupBy(unshown, ({ code }) => code)) {
    extra?.testCase().className('findings').name(code)[severity === 'gap' ? 'failure' : 'error'](title, code);
  }

  const properties = {
    exitCode: support.exitCode,
    assessment: support.assessment,
    cleanup: support.cleanup.status,
    allowElevated: support.options.allowElevated,
    codexVersion: support.testedBundle.version ?? 'unknown',
    ...Object.fromEntries(
      tallyFindings(support).map(({ code, severity, waived, times }) => [
        `finding.${code}${waived ? '.waived' : ''}`,
        severity + times,
      ]),
    ),
  };
  for (const [name, value] of Object.entries(properties)) (suites[0] ?? extra)?.property(name, String(value));
  return builder.build();
}
