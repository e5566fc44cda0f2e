import { spawn, spawnSync } from 'node:child_process';
import type { Socket } from 'node:net';
import { system32 } from './folders.ts';
import { fixtureFile } from './package.ts';
import { isWindows } from './platform.ts';

const running = new Set<number>();
let reaper: Socket | undefined;

/** The program starts once a line comes on stdin, after the reaper has been told. If the Canary dies first, it never does. */
export const gated = (file: string, args: string[]): [string, string[]] =>
  isWindows ? [file, args] : ['/bin/sh', ['-c', 'read -r go && exec "$@" </dev/null', 'sh', file, ...args]];

export function trackTree(pid: number): void {
  running.add(pid);
  tellReaper();
}

/** After the leader has exited. On Windows its id may already be another process's, so nothing is ended there. */
export function releaseTree(pid: number): void {
  if (!isWindows) endTree(pid);
  running.delete(pid);
  tellReaper();
}

export function endTree(pid: number): void {
  if (!running.has(pid)) return;
  if (isWindows) spawnSync(system32('taskkill.exe'), ['/pid', String(pid), '/t', '/f'], { windowsHide: true });
  try {
    process.kill(isWindows ? pid : -pid, 'SIGKILL');
  } catch {
    // It has gone already.
  }
}

export function endAllTrees(): void {
  for (const pid of running) endTree(pid);
}

/** SIGKILL runs no handler of ours, so a small shell outlives us. On Windows, Node's job object does its work. */
function tellReaper(): void {
  if (isWindows) return;
  reaper ??= startReaper();
  reaper.write(`${[...running].join(' ')}\n`);
}

function startReaper(): Socket {
  const child = spawn('/bin/sh', [fixtureFile('host', 'reaper.sh')], {
    detached: true,
    stdio: ['pipe', 'ignore', 'ignore'],
  });
  child.unref();
  return (child.stdin as Socket).on('error', () => {}).unref();
}
