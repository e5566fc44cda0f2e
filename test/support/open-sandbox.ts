import { once } from 'node:events';
import fs from 'node:fs';
import { execa } from 'execa';

/**
 * Keeps one sandbox open until the returned function is called. Undefined where none starts.
 * Its placeholders stay in /tmp meanwhile, so the labs, each with its own temp folder, cannot remove each other's.
 */
export async function holdSandboxOpen(codex, home) {
  fs.mkdirSync(home);
  const sandbox = execa(codex, ['sandbox', '-P', ':workspace', '--', 'cat'], {
    cwd: home,
    env: { HOME: home, CODEX_HOME: home },
    reject: false,
    // On Ctrl-C it ends with its input. A signal could leave the placeholders behind.
    detached: true,
  });
  sandbox.stdin.write('\n');
  const deadline = setTimeout(() => sandbox.kill(), 60_000);
  const started = await Promise.race([once(sandbox.stdout, 'data'), sandbox.then(() => false)]);
  clearTimeout(deadline);
  if (!started) return undefined;
  return async () => {
    sandbox.stdin.end();
    await sandbox;
  };
}
