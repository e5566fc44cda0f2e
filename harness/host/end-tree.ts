import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { system32 } from './folders.ts';
import { memoize } from './memoize.ts';
import { childrenOf, realPath } from './paths.ts';
import { isWindows } from './platform.ts';

const GRACE_MS = 1000;

interface Process {
  pid: number;
  parent: number;
  session: number;
}

/**
 * Waits, then asks, then kills. While it runs, Codex keeps empty .git and .codex folders in each writable root.
 * SIGKILL would leave them, and so can SIGTERM while bwrap is setting up.
 */
export async function endTree(leader: number): Promise<void> {
  if (isWindows) {
    spawnSync(system32('taskkill.exe'), ['/pid', String(leader), '/t', '/f'], { windowsHide: true });
    signal(leader, 'SIGKILL');
    return;
  }
  const survivors = watchTree(leader);
  for (const name of [0, 'SIGTERM', 'SIGKILL'] as const) {
    const send = memoize(String, (target: number) => signal(target, name));
    for (const deadline = Date.now() + GRACE_MS; Date.now() < deadline; await sleep(25)) {
      const targets = survivors();
      if (targets.length === 0) return;
      for (const target of targets) send(target);
    }
  }
}

export const groupIsAlive = (leader: number): boolean => signal(-leader, 0);

/**
 * The leader's session and all below it, as targets for a signal. Its group is not enough on Linux:
 * Codex starts bwrap in another, and a bwrap that is cut short in its set-up can wait there for ever.
 */
function watchTree(leader: number): () => number[] {
  // macOS has no /proc, and another namespace's would name other processes.
  if (realPath('/proc/self') !== `/proc/${process.pid}`) return () => (groupIsAlive(leader) ? [-leader] : []);
  const tree = new Set([leader]);
  return () => {
    const all = childrenOf('/proc').flatMap(livingProcess);
    // A set's loop also visits what is added on the way.
    for (const id of tree)
      for (const { pid, parent, session } of all) if (id === parent || id === session) tree.add(pid);
    // An id that is out of use may be given to a stranger.
    for (const id of tree) if (!all.some(({ pid, session }) => id === pid || id === session)) tree.delete(id);
    return all.map(({ pid }) => pid).filter((pid) => tree.has(pid));
  };
}

/** The fields are those of proc(5). A zombie is dead, though in a container nobody may ever reap it. */
function livingProcess(folder: string): Process[] {
  try {
    const [, pid, parent, session] =
      /^(\d+) \(.*\) [^Z] (\d+) \d+ (\d+) [^)]*$/s.exec(fs.readFileSync(`${folder}/stat`, 'latin1')) ?? [];
    return pid ? [{ pid: Number(pid), parent: Number(parent), session: Number(session) }] : [];
  } catch {
    return [];
  }
}

/** False once there is nobody to receive it. */
function signal(target: number, name: NodeJS.Signals | 0): boolean {
  try {
    return process.kill(target, name);
  } catch {
    return false;
  }
}
