import { catalogue, isCode } from '../findings/catalogue.ts';
import type { Finding } from '../model/finding.ts';
import type { Paint } from './rows.ts';
import { counted, groupBy, hanging, hangingFix } from './text.ts';

const SHOWN_PER_CODE = 3;

const heading = ({ severity, code, waiver }: Finding, paint: Paint): string =>
  waiver ? `WAIVED ${severity.toUpperCase()} ${code}` : `${paint(severity, severity.toUpperCase())} ${code}`;

const fixLines = ({ code, fix }: Finding): string =>
  hangingFix('  Fix: ', fix, isCode(code) ? catalogue[code].fix : undefined);

/** For the screen: findings of one code share their heading and fix, and information takes a line or two. */
export function briefFindings(findings: Finding[], paint: Paint): string[] {
  return groupBy(findings, ({ code, severity, waiver, fix }) => [code, severity, Boolean(waiver), fix].join()).flatMap(
    (group) => {
      const [first] = group;
      const title = heading(first, paint);
      if (first.severity === 'info' || first.waiver) {
        const more = group.length > 1 ? ` (and ${group.length - 1} more)` : '';
        return hanging('', `${heading(first, (_tone, text) => text)}: ${first.seen}${more}`, 2);
      }
      const claims = new Set(group.flatMap((finding) => finding.claims)).size;
      return [
        claims > 1 && first.severity === 'gap' ? `${title} (${counted(claims, 'claim')})` : title,
        ...group.slice(0, SHOWN_PER_CODE).map(({ seen }) => hanging('  ', seen)),
        ...(group.length > SHOWN_PER_CODE
          ? [`  And ${group.length - SHOWN_PER_CODE} more, in the detailed report.`]
          : []),
        fixLines(first),
      ];
    },
  );
}

export const fullFinding = (finding: Finding, paint: Paint): string[] => [
  `${heading(finding, paint)}: ${finding.title}`,
  hanging('  ', finding.seen),
  fixLines(finding),
  hanging('  Id: ', finding.id),
  ...(finding.waiver
    ? [
        hanging(
          '  Waived: ',
          `${finding.waiver.reason}${finding.waiver.expires ? ` (until ${finding.waiver.expires})` : ''}`,
        ),
      ]
    : []),
];
