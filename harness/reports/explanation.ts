import { type Code, catalogue, topics } from '../findings/catalogue.ts';
import { hanging, hangingFix, paragraphs } from './text.ts';

export function renderExplanation(code: Code): string {
  const { severity, title, meaning, fix } = catalogue[code];
  return paragraphs(
    hanging('', `${code} (${severity}): ${title}`),
    hanging('', meaning),
    hangingFix('Fix: ', fix, fix),
  );
}

export function renderFindingsPage(): string {
  return paragraphs(
    '# Findings',
    'A **gap** sets exit code 1, and an **error** exit code 2. Warnings and information leave it at 0. `codex-safety-canary explain CODE` prints an entry.',
    '`npm run docs` writes this page from `harness/findings/`.',
    ...Object.entries(topics).flatMap(([topic, entries]) => [
      `## ${topic}`,
      ...Object.entries(entries).flatMap(([code, { severity, title, meaning, fix }]) => [
        `### ${code}`,
        `${title} (${severity}). ${meaning}`,
        `**Fix:** ${fix.replaceAll('\n', ' ')}`,
      ]),
    ]),
  );
}
