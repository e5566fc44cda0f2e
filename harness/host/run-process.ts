import { execa } from 'execa';
import type { Command, Launched } from './launch.ts';
import { packageRoot } from './package.ts';
import { isWindows } from './platform.ts';
import { endTree, gated, releaseTree, trackTree } from './process-trees.ts';
import { userEnvironment } from './user.ts';

const OUTPUT_LIMIT = 8 * 2 ** 20;

/** Runs a program to its end, and leaves none of its processes behind. For the main thread only. */
export async function runProcess(command: Command & { timeoutSeconds: number }): Promise<Launched> {
  const [file, args] = gated(command.file, command.args);
  const child = execa(file, args, {
    cwd: command.cwd ?? packageRoot,
    env: { ...userEnvironment, ...command.env },
    extendEnv: false,
    stdin: isWindows ? 'ignore' : 'pipe',
    encoding: 'buffer',
    maxBuffer: OUTPUT_LIMIT,
    reject: false,
    cleanup: false,
    // A process group of its own, so that the whole tree can be ended.
    detached: !isWindows,
  });
  const { pid } = child;
  let timedOut = false;
  const timer = setTimeout(() => {
    timedOut = true;
    if (pid) endTree(pid);
    // A process that left the tree could hold these open for ever.
    child.stdout.destroy();
    child.stderr.destroy();
  }, command.timeoutSeconds * 1000);
  if (pid) {
    trackTree(pid);
    child.stdin?.end('\n');
    child.once('exit', () => releaseTree(pid));
    // Past its limit execa closes the stream, but leaves the process running.
    for (const stream of [child.stdout, child.stderr]) stream.once('close', () => stream.readableEnded || endTree(pid));
  }
  const result = await child;
  clearTimeout(timer);

  const text = (bytes: Uint8Array | undefined, encoding: BufferEncoding): string =>
    Buffer.from(bytes ?? []).toString(encoding);
  const stopped = timedOut ? 'timed-out' : result.isMaxBuffer ? 'flooded' : undefined;
  return {
    ending: pid ? (stopped ?? (result.signal ? 'killed' : 'exited')) : 'not-started',
    exitCode: result.exitCode,
    stdout: result.isMaxBuffer ? '' : text(result.stdout, command.bytewise ? 'latin1' : 'utf8'),
    stderr: text(result.stderr?.subarray(0, 2 ** 16), 'utf8'),
  };
}
