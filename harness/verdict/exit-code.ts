import type { Finding } from '../model/finding.ts';

export function exitCodeOf(findings: Pick<Finding, 'severity' | 'waiver'>[]): 0 | 1 | 2 {
  const severities = findings.filter(({ waiver }) => !waiver).map(({ severity }) => severity);
  if (severities.includes('gap')) return 1;
  return severities.includes('error') ? 2 : 0;
}
