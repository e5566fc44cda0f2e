import os from 'node:os';

const signals = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

let stop: ((exitCode: number) => void) | undefined;
const onSignal = (signal: (typeof signals)[number]): void => stop?.(128 + os.constants.signals[signal]);

export function onInterruption(handler: (exitCode: number) => void): void {
  stop = handler;
  takeBackSignals();
}

/** vitest's and vite's handlers exit at once, with no cleanup; and its exit code for a rejection, 1, would read as a gap. */
export function takeBackSignals(): void {
  for (const signal of signals) process.removeAllListeners(signal).on(signal, onSignal);
  process.removeAllListeners('unhandledRejection');
}
