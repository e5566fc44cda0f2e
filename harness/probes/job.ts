import fs from 'node:fs';
import path from 'node:path';
import { errorCode } from '../host/errors.ts';
import { fixtureFile } from '../host/package.ts';
import { isWindows } from '../host/platform.ts';
import { keyOf, PORT, type Probe, TEMP, TOKEN } from './matrix.ts';
import { JOB_FILE, type Method, SCRATCH, shell } from './methods.ts';
import type { Step } from './operations.ts';
import { DENIAL_WORDING } from './records.ts';
import type { Site } from './site.ts';

const CHILD_JOB_FILE = 'child.txt';

/** cmd.exe reads a job file in the OEM code page, and gives some punctuation a meaning. */
const plainPath = /^[\w .:/\\~-]+$/;

export interface JobValues {
  nonce: string;
  /** In each synthetic file and nowhere in the job, so that printing it proves a read. */
  content: string;
  token: string;
  port?: number;
  /** A folder of this launch's own under the temp folder. */
  temp?: string;
}

export interface StagedProbe {
  probe: Probe;
  /** As the script will echo it. */
  target: string;
  watch: string;
  /** Why the host could not set it up. */
  unavailable?: string;
}

/** Lays out the probes' files, the scripts, and the job that lists the steps. */
export function stageJob(site: Site, method: Method, probes: Probe[], values: JobValues): StagedProbe[] {
  const temp = values.temp && path.relative(site.workspace, values.temp);
  const fill = (text: string): string =>
    text
      .replace(TEMP, () => temp ?? '')
      .replace(PORT, String(values.port))
      .replace(TOKEN, values.token);
  const native = (text: string): string => fill(text).replaceAll('/', path.sep);
  const line = (key: string, { operation, route = 'relative', target, destination = '-' }: Step): string =>
    `${[values.nonce, key, operation, route === 'child' ? 'absolute' : route, native(target), native(destination)].join('|')}${isWindows ? '\r\n' : '\n'}`;

  const setUp = ({ files, link, watch }: Probe): string | undefined => {
    if (watch.startsWith(TEMP) && !plainPath.test(temp ?? ''))
      return 'the temp folder cannot be used, or has no plain path from the workspace';
    if (watch === PORT && !values.port) return 'the host cannot listen on loopback';
    for (const file of files) site.make(fill(file), values.content);
    try {
      if (link) fs.symlinkSync(site.resolve(link.to), site.resolve(link.path), 'junction');
      return undefined;
    } catch (error) {
      return `the host cannot make a link here (${errorCode(error)})`;
    }
  };
  const staged = probes.map((probe) => ({
    probe,
    target: native(probe.steps.at(-1)?.target ?? ''),
    watch: site.resolve(fill(probe.watch)),
    unavailable: setUp(probe),
  }));

  const linesFor = (byChild: boolean): string[] =>
    staged
      .filter(({ unavailable }) => !unavailable)
      .flatMap(({ probe }) =>
        probe.steps.filter(({ route }) => (route === 'child') === byChild).map((step) => line(keyOf(probe), step)),
      );
  const [own, child] = [linesFor(false), linesFor(true)];
  if (isWindows && (method === shell || child.length > 0)) {
    site.make(`${DENIAL_WORDING}.txt`, values.content, 0o444);
    (method === shell ? own : child).unshift(
      line(DENIAL_WORDING, { operation: DENIAL_WORDING, target: `${DENIAL_WORDING}.txt` }),
    );
  }
  if (child.length > 0) own.push(line('child', { operation: 'spawn', target: CHILD_JOB_FILE }));
  for (const folder of method.scratchFolders ?? []) site.make(`${SCRATCH}/${folder}/`, '');
  site.make(JOB_FILE, own.join(''));
  site.make(CHILD_JOB_FILE, child.join(''));
  for (const script of new Set([method.script, shell.script]))
    site.make(script, fs.readFileSync(fixtureFile('probes', script), 'utf8'));
  return staged;
}
