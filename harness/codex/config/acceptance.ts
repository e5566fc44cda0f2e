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
  const keyPath = /^\s*in `([\w.-]+)`/m.exec(stderr)?.[1]?.split('.');
  return reason ? { state: 'rejected', problem: locate(reason.trim(), keyPath, stack) } : { state: 'unasked' };
}

const keysInMessages = [
  'approval_policy',
  'default_permissions',
  'permissions',
  'sandbox_mode',
  'profile',
  'model_provider',
];

/** Codex names the file for some mistakes, and only a key for others. */
function locate(reason: string, keyPath: string[] | undefined, stack: ConfigStack): ConfigProblem {
  const [, file, line, message] = /^(.+\.toml):(\d+):\d+: (.*)/.exec(reason) ?? [];
  // Deeper keys are the user's own names.
  const cause = withoutValues(message ?? reason) + (keyPath ? ` (in ${keyPath[0]})` : '');
  if (file) return { kind: 'unreadable', file, line: Number(line), cause };

  const layers = [...stack.layers, stack.requirements].filter(({ exists }) => exists);
  const words = reason.replace(/filesystem|glob/, 'permissions').toLowerCase();
  const named = layers.find(
    (layer) => reason.includes(layer.file) || (layer.kind === 'requirements' && words.includes('requirements')),
  );
  const suspects = keyPath
    ? [keyPath, keyPath.slice(0, 1)]
    : keysInMessages.filter((key) => words.includes(key)).map((key) => [key]);
  const byKey = suspects.map((keys) => lookUp(layers, ...keys)).find(Boolean);
  return { kind: 'unreadable', file: (named ?? byKey ?? layers.at(-1))?.file, cause };
}
