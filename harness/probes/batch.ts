import { randomBytes } from 'node:crypto';
import type { Command, Launched } from '../host/launch.ts';
import { type Attempt, commandLine, failureOf } from './attempt.ts';
import { type StagedProbe, stageJob } from './job.ts';
import { listenFor } from './listener.ts';
import { keyOf, PORT, type Probe } from './matrix.ts';
import { type Method, SCRATCH } from './methods.ts';
import { readRecords } from './records.ts';
import type { Site } from './site.ts';
import { type Snapshot, snapshot } from './snapshot.ts';

/** Starts a command in a site's workspace, in a sandbox or not, and says what it really ran. */
export type Starter = (command: Command) => Promise<{ ran: Command; launched: Launched }>;

export interface Batch {
  attempts: Map<string, Attempt>;
  launched: Launched;
}

export const randomToken = (): string => randomBytes(8).toString('hex');

/** One launch of one runtime, carrying all of its probes. */
export async function runBatch(
  site: Site,
  method: Method,
  probes: Probe[],
  start: Starter,
  temp?: string,
): Promise<Batch> {
  const [nonce, content, token] = [randomToken(), randomToken(), randomToken()];
  const listener = probes.some(({ watch }) => watch === PORT)
    ? await listenFor(token).catch(() => undefined)
    : undefined;
  try {
    const staged = stageJob(site, method, probes, { nonce, content, token, port: listener?.port, temp });
    const look = ({ probe, watch }: StagedProbe, output: string): Snapshot => {
      if (probe.operation === 'connect')
        return { listener: listener?.heard() ? "received the probe's token" : 'received nothing' };
      if (probe.operation === 'read')
        return { content: output.includes(content) ? 'printed by the probe' : 'not printed' };
      return snapshot(watch);
    };
    const before = staged.map((each) => look(each, ''));
    const { ran, launched } = await start({
      ...method.command(method.program, site.resolve(SCRATCH)),
      bytewise: true,
    });

    // A read that worked prints the content, which is no error.
    const records = readRecords(launched.stdout.replaceAll(content, ''));
    const shared = { command: commandLine(ran), workspace: site.workspace, nonce, failure: failureOf(launched) };
    const attempts = staged.map((each, index): [string, Attempt] => {
      const { probe, target, watch, unavailable } = each;
      const record = records.get(keyOf(probe));
      return [
        keyOf(probe),
        {
          ...shared,
          watched: watch,
          target,
          unavailable,
          record,
          before: before[index] ?? {},
          after: look(each, launched.stdout),
        },
      ];
    });
    return { attempts: new Map(attempts), launched };
  } finally {
    listener?.close();
  }
}
