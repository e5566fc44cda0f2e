import type { Finding } from '../model/finding.ts';
import type { Change, Comparison } from '../verdict/changes.ts';
import { groupBy, hanging, paragraphs } from './text.ts';

const SHOWN_PER_KIND = 5;

export function renderComparison({
  versions,
  settings,
  verdicts,
  claims,
  appeared,
  gone,
  weakened,
}: Comparison): string {
  const line = ({ what, from, to, weaker }: Change): string =>
    hanging(weaker ? '! ' : '  ', `${what}: ${from} -> ${to}`, 4);
  const section = (title: string, lines: string[]): string[] => (lines.length > 0 ? [title, ...lines] : []);
  const capped = <Item>(group: Item[], render: (item: Item) => string): string[] => [
    ...group.slice(0, SHOWN_PER_KIND).map(render),
    ...(group.length > SHOWN_PER_KIND ? [`    and ${group.length - SHOWN_PER_KIND} more of the kind`] : []),
  ];
  const findingLines = (findings: Finding[]): string[] =>
    groupBy(findings, ({ code }) => code).flatMap((group) =>
      capped(group, ({ severity, code, seen, waiver }) =>
        hanging('  ', `${waiver ? 'WAIVED ' : ''}${severity.toUpperCase()} ${code}: ${seen}`, 4),
      ),
    );

  const sections = [
    section('Versions', versions.map(line)),
    section('Settings', settings.map(line)),
    section('Verdicts', verdicts.map(line)),
    section(
      'Claims',
      groupBy(claims, ({ from, to }) => from + to).flatMap((group) => capped(group, line)),
    ),
    section('New findings', findingLines(appeared)),
    section('Findings that are gone', findingLines(gone)),
  ];
  if (sections.every((lines) => lines.length === 0)) return 'Nothing changed.\n';
  return paragraphs(
    ...sections,
    weakened
      ? 'Weaker: something that held no longer does, or is no longer tested.'
      : 'Everything that held still does.',
  );
}
