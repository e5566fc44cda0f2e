import os from 'node:os';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { errorCode } from './errors.ts';
import { clearIfAbandoned, type OwnedFolder, removeFolder, takeFolder } from './owned-folder.ts';
import { realPath } from './paths.ts';

/** Codex on Windows updates files in CODEX_HOME without a lock, so its sandboxes start one at a time. */
export async function withLaunchLock<Result>(patienceSeconds: number, work: () => Promise<Result>): Promise<Result> {
  const lock = await takeLock(Date.now() + patienceSeconds * 1000);
  try {
    return await work();
  } finally {
    await removeFolder(lock);
  }
}

async function takeLock(deadline: number): Promise<OwnedFolder> {
  const folder = path.join(realPath(os.tmpdir()), 'codex-safety-canary-lock');
  while (Date.now() < deadline) {
    try {
      const lock = takeFolder(folder);
      if (lock) return lock;
    } catch (error) {
      // Windows gives EPERM while the last holder's folder is still being deleted.
      if (errorCode(error) !== 'EPERM') throw error;
    }
    await clearIfAbandoned(folder);
    await sleep(50);
  }
  throw new Error(`Another Canary run did not give up its turn. If none is running, remove ${folder}.`);
}
