import { type Paint, painter } from '../reports/rows.ts';
import type { Progress } from '../runner/reporter.ts';

export const isInteractive = (): boolean => Boolean(process.stdin.isTTY && process.stderr.isTTY);

export const paintFor = (stream: NodeJS.WriteStream): Paint => painter(Boolean(stream.isTTY && stream.hasColors()));

const areas: Record<string, string> = {
  environment: 'your settings',
  bundle: 'the Codex installation',
  rules: 'your rules',
  boundary: 'the boundary',
};

/** On stderr: one line that rewrites itself in a terminal, and a line for each area in a log. */
export function showProgress(): { progress: Progress; end: () => void } {
  const { stderr } = process;
  const rewrites = stderr.isTTY && process.env.TERM !== 'dumb';
  const announced = new Set<string>();
  let done = 0;
  let ended = false;
  const show = (text: string): void => void (ended || stderr.write(rewrites ? `\r${text.padEnd(60)}\r` : `${text}\n`));
  show('Starting Codex...');
  return {
    progress(id): void {
      const activity = `Checking ${areas[id.split('.')[0] ?? ''] ?? 'your claims'}...`;
      if (rewrites) show(`${activity} ${++done} claims done`);
      else if (!announced.has(activity)) show(activity);
      announced.add(activity);
    },
    end(): void {
      show('');
      ended = true;
    },
  };
}
