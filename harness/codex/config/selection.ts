import { asTable } from '../../host/toml.ts';
import { lookUp, type Source } from './layers.ts';
import type { ConfigStack } from './stack.ts';

export const sandboxModes = ['read-only', 'workspace-write', 'danger-full-access'] as const;

/** Which policy a session asks for: a `sandbox_mode`, or a permissions profile. */
export interface Selection {
  kind: 'mode' | 'profile';
  name: string;
  /** None where Codex's default applies. */
  source?: Source;
}

/** The highest layer with either key selects. Within a layer, `default_permissions` wins. */
export function configuredSelection({ layers, project }: ConfigStack): Selection {
  const top = layers.filter(({ values }) => 'default_permissions' in values || 'sandbox_mode' in values).slice(-1);
  const profile = lookUp(top, 'default_permissions');
  if (profile) return { kind: 'profile', name: String(profile.value), source: sourceOf(profile) };
  const mode = lookUp(top, 'sandbox_mode');
  // Codex refuses any other value, and the Canary does not repeat it.
  if (mode)
    return {
      kind: 'mode',
      name: sandboxModes.find((name) => name === mode.value) ?? 'unknown',
      source: sourceOf(mode),
    };

  // A project marked untrusted is writable too: only one that the user has not decided on is read-only.
  return { kind: 'mode', name: project?.trust === 'undecided' ? 'read-only' : 'workspace-write' };
}

/** An administrator's list of profiles replaces any choice that is not on it, `sandbox_mode` included. */
export function permittedSelection(stack: ConfigStack): Selection {
  const selection = configuredSelection(stack);
  const { values, file } = stack.requirements;
  if (!('allowed_permission_profiles' in values)) return selection;
  const allowed = asTable(values.allowed_permission_profiles);
  const chosen = lookUp(stack.layers, 'default_permissions');
  if (chosen && allowed[String(chosen.value)] === true)
    return { kind: 'profile', name: String(chosen.value), source: sourceOf(chosen) };
  const name = String(values.default_permissions ?? (allowed[':workspace'] === true ? ':workspace' : ':read-only'));
  return { kind: 'profile', name, source: { file, key: 'default_permissions' } };
}

export const sourceOf = ({ file, key }: Source): Source => ({ file, key });
