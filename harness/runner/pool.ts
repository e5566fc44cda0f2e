import { pathToFileURL } from 'node:url';
import { SHARE_ENV, Worker } from 'node:worker_threads';
import type { PoolRunnerInitializer, PoolWorker } from 'vitest/node';
import { fixtureFile, isSource, ownModule } from '../host/package.ts';

const NAME = 'canary-threads';

/** Like vitest's `threads`, but its first thread starts at once, and loads on another core while vitest itself does. */
export function eagerPool(): PoolRunnerInitializer {
  const waiting = [startThread()];
  return { name: NAME, createPoolWorker: () => waiting.pop() ?? startThread() };
}

function startThread(): PoolWorker {
  const thread = new Worker(fixtureFile('host', 'worker.mjs'), {
    // The source goes through vite, which is not up yet.
    workerData: { preload: isSource ? [] : [pathToFileURL(ownModule('harness/runner/machine')).href] },
    // vitest's module runner resolves imports with it.
    execArgv: ['--experimental-import-meta-resolve'],
    // On Windows a copy would be case-sensitive, and miss ProgramData spelt another way.
    env: SHARE_ENV,
    stdout: true,
    stderr: true,
  });
  for (const output of [thread.stdout, thread.stderr]) output.resume();
  // vitest listens only from `start` on, and would wait for a thread that has already failed.
  let failure: Error | undefined;
  thread.once('error', (error) => {
    failure = error;
  });
  return {
    name: NAME,
    start: () => (failure ? Promise.reject(failure) : Promise.resolve()),
    stop: async () => void (await thread.terminate()),
    on: (event, listener) => void thread.on(event, listener),
    off: (event, listener) => void thread.off(event, listener),
    send: (message) => thread.postMessage(message),
    deserialize: (message) => message,
  };
}
