import { type Codex, profileFlags, withoutCredentials, withoutEnclosingProject } from '../cli.ts';
import { withoutValues } from '../messages.ts';
import { type ConfigProblem, lookUp } from './layers.ts';
import type { ConfigStack } from './stack.ts';

export type Acceptance = { state: 'accepted' | 'unasked' } | { state: 'rejected'; problem: ConfigProblem };

/**
 * Asks Codex itself. `mcp get` loads the whole config as a session does, profile and project included,
 * and for an unknown name it starts nothing and connects to nothing.
 */
export async function askAcceptance(codex: Codex, stack: ConfigStack, neutralFolder: string): Promise<Acceptance> {
  const flags = [
    ...profileFlags(stack.profile),
    ...withoutCredentials,
    ...(stack.project ? [] : withoutEnclosingProject),
  ];
  const { stderr } = await codex([...flags, 'mcp', 'get', 'codex-safety-canary-no-such-server'], {
    cwd: stack.project?.folder ?? neutralFolder,
  });
  if (/No MCP server named/.test(stderr)) return { state: 'accepted' };
  const reason = /failed to load (?:bootstrap )?configuration\s+Caused by:\s+(?:0: )?(.*)/.exec(stderr)?.[1];
  // On 0.145 this command checks a profile's file but leaves its policy out, so that is for the probes to settle.
  if (stack.profile && reason?.includes('default_permissions')) return { state: 'unasked' };
  return reason ? { state: 'rejected', problem: locate(reason.trim(), stack) } : { state: 'unasked' };
}

/** Codex names the file for some mistakes, and only a key for others. */
function locate(reason: string, stack: ConfigStack): ConfigProblem {
  const [, file, line, cause] = /^(.+\.toml):(\d+):\d+: (.*)/.exec(reason) ?? [];
  if (file && cause) return { kind: 'unreadable', file, line: Number(line), cause: withoutValues(cause) };
  const layers = [...stack.layers, stack.requirements];
  const named = layers.find(
    (layer) =>
      layer.exists &&
      (reason.includes(layer.file) || (layer.kind === 'requirements' && reason.includes('requirements'))),
  );
  const keys = ['approval_policy', 'default_permissions', 'permissions', 'sandbox_mode', 'profile', 'model_provider'];
  const mentioned = keys.filter((key) =>
    reason
      .replace(/filesystem|glob/, 'permissions')
      .toLowerCase()
      .includes(key),
  );
  const byKey = mentioned.map((key) => lookUp(layers, key)).find(Boolean);
  return {
    kind: 'unreadable',
    file: named?.file ?? byKey?.file ?? stack.layers.findLast(({ exists }) => exists)?.file,
    cause: withoutValues(reason),
  };
}
