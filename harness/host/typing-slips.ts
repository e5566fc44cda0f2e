export const BARE_CR = /\r(?!\n)/;

const slips: [RegExp, string][] = [
  [BARE_CR, 'its lines end in a bare CR'],
  [/[\u00a0\u2000-\u200b\u202f\u3000]/, 'that line has a non-breaking or other unusual space'],
  [/[‘’“”]/, 'that line has curly quotes'],
  [/^\s*```/, 'that line is a Markdown fence'],
];

/** What a word processor or a paste left on a line that does not parse. An editor shows few of these. */
export function typingSlipAt(text: string, line: number): string | undefined {
  const source = `${text.split('\n')[line - 1]}\n`;
  return slips.find(([pattern]) => pattern.test(source))?.[1];
}
