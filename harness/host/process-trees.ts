import { spawn, spawnSync } from 'node:child_process';
import type { Socket } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { system32 } from './folders.ts';
import { fixtureFile } from './package.ts';
import { isWindows } from './platform.ts';

const GRACE_MS = 1000;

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
export async function releaseTree(pid: number): Promise<void> {
  if (!isWindows) await endTree(pid);
  running.delete(pid);
  tellReaper();
}

/** Asks first: while it runs, Codex keeps empty .git and .codex folders in each writable root, and SIGKILL would leave them. */
export async function endTree(pid: number): Promise<void> {
  if (!running.has(pid)) return;
  if (isWindows) {
    spawnSync(system32('taskkill.exe'), ['/pid', String(pid), '/t', '/f'], { windowsHide: true });
    signal(pid, 'SIGKILL');
    return;
  }
  const deadline = Date.now() + GRACE_MS;
  for (let alive = signal(-pid, 'SIGTERM'); alive; alive = signal(-pid, 0)) {
    if (Date.now() > deadline) return void signal(-pid, 'SIGKILL');
    await sleep(10);
  }
}

export const endAllTrees = (): Promise<unknown> => Promise.all([...running].map(endTree));

/** False once there is nobody to receive it. */
function signal(target: number, name: NodeJS.Signals | 0): boolean {
  try {
    return process.kill(target, name);
  } catch {
    return false;
  }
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
