let teardown: (() => Promise<unknown>) | undefined;

export function beforeExit(work: () => Promise<unknown>): void {
  teardown = work;
}

/** Explicit, since vitest sets `process.exitCode` by its own rules. Output to a pipe is flushed first. */
export async function exit(code: number): Promise<never> {
  await teardown?.();
  await Promise.all(
    [process.stdout, process.stderr].map((stream) => new Promise((resolve) => stream.write('', resolve))),
  );
  return process.exit(code);
}
