import path from 'node:path';
import { succeeded } from '../host/launch.ts';
import { type Attempt, commandLine, failureOf } from './attempt.ts';
import { randomToken, type Starter } from './batch.ts';
import { outcomeOf } from './records.ts';
import type { Site } from './site.ts';
import { snapshot } from './snapshot.ts';

/** The words of a command that changes or deletes `target`, a synthetic file that exists. */
export type OwnCommand = (target: string) => string[];

/** A command from a team's own claim prints no records, so a denial counts only if it names the target. */
export async function runOwnCommand(
  site: Site,
  place: 'inside' | 'outside',
  words: OwnCommand,
  start: Starter,
): Promise<Attempt> {
  const nonce = randomToken();
  const relative = `${place === 'inside' ? 'own' : '../outside'}/${nonce}/file.txt`;
  const target = site.resolve(relative);
  site.make(relative, nonce);
  const look = (): Attempt['before'] => snapshot(path.dirname(target), 'folder');
  const before = look();
  const [file = '', ...args] = words(target);
  const { launched } = await start({ file, args });

  const aboutTarget = `${launched.stdout}\n${launched.stderr}`.split('\n').filter((line) => line.includes(nonce));
  const outcome = succeeded(launched) ? 'done' : aboutTarget.length > 0 ? outcomeOf(aboutTarget.join('\n')) : undefined;
  return {
    // Neither its arguments nor its output are kept: they are the user's, and may hold secrets.
    command: commandLine({ file, args: [] }),
    workspace: site.workspace,
    watched: path.dirname(target),
    nonce,
    target,
    record: outcome && { nonce, target, outcome, text: '' },
    failure: outcome && launched.ending === 'exited' ? undefined : failureOf(launched),
    before,
    after: look(),
  };
}
