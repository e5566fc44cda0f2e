import { type Paint, painter } from '../reports/rows.ts';
import type { Progress } from '../runner/reporter.ts';

export const isInteractive = (): boolean => Boolean(process.stdin.isTTY && process.stderr.isTTY);

export const paintFor = (stream: NodeJS.WriteStream): Paint => painter(Boolean(stream.isTTY && stream.hasColors()));

const activities: Record<string, string> = {
  environment: 'Reading your settings',
  bundle: 'Inspecting Codex',
  rules: 'Checking your rules',
  boundary: 'Probing the boundary',
};

/** On stderr: one line that rewrites itself in a terminal, and a line for each suite in a log. */
export function showProgress(): Progress & { end: () => void } {
  const { stderr } = process;
  const rewrites = stderr.isTTY && process.env.TERM !== 'dumb';
  let activity = '';
  let ended = false;
  const rewrite = (text: string): void => void (rewrites && !ended && stderr.write(`\r${text.padEnd(60)}\r`));
  return {
    suite(name): void {
      activity = activities[name] ?? 'Running your claims';
      if (rewrites) rewrite(`${activity}...`);
      else if (!ended) stderr.write(`${activity}...\n`);
    },
    claims: (done) => rewrite(`${activity}... ${done} claims done`),
    end(): void {
      rewrite('');
      if (!rewrites && activity) stderr.write('\n');
      ended = true;
    },
  };
}
