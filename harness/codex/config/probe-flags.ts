import { stringify } from 'smol-toml';
import { tempVariables } from '../../host/folders.ts';
import { asTable, asTexts, mergeTables, type Table, valueAt } from '../../host/toml.ts';
import { profileFlags, withoutCredentials, withoutEnclosingProject } from '../cli.ts';
import { type Layer, lookUp } from './layers.ts';
import { hasFeature } from './policy.ts';
import { configuredSelection } from './selection.ts';
import { windowsBackend } from './settings.ts';
import { type ConfigStack, configPath } from './stack.ts';

/** JSON's escapes are all TOML's too. */
export const tomlString = (text: string): string => JSON.stringify(text);

/** `codex sandbox` flags for a policy of Codex's own, whatever the config selects. */
export function stockFlags(stack: ConfigStack, permissions: string, workspace: string): string[] {
  const backend = windowsBackend(stack)?.value;
  return [
    ...['-P', permissions, '--cd', workspace],
    ...withoutCredentials,
    ...withoutEnclosingProject,
    // A profile or a project may be what sets the backend.
    ...(backend && backend !== 'unknown' ? ['-c', `windows.sandbox="${backend}"`] : []),
    // It makes every launch panic, which "your boundary" reports.
    ...(hasFeature(stack, 'use_legacy_landlock') ? ['--disable', 'use_legacy_landlock'] : []),
  ];
}

/** `codex sandbox` flags that give a probe in `workspace` the policy of the user's sessions. */
export function sessionFlags(stack: ConfigStack, workspace: string): string[] {
  const { kind, name, source } = configuredSelection(stack);
  // With profiles defined and none selected, sessions refuse to start: a mode given here would hide that.
  const passesMode =
    kind === 'mode' && (source || Object.keys(asTable(lookUp(stack.layers, 'permissions')?.value)).length === 0);
  return [
    ...profileFlags(stack.profile),
    // `codex sandbox` takes sandbox_mode from the command line alone.
    ...(passesMode ? ['-c', `sandbox_mode="${name}"`] : []),
    ...['-c', `projects={${tomlString(workspace)}={trust_level="trusted"}}`],
    ...withoutEnclosingProject,
    ...withoutCredentials,
  ];
}

/** The trusted project's sandbox keys and no others, for the probe workspace's own `.codex/config.toml`. */
export function projectConfigCopy(stack: ConfigStack): string {
  return stringify((stack.project?.layers ?? []).map((layer) => sandboxKeys(layer, stack)).reduce(mergeTables, {}));
}

function sandboxKeys({ values, folder }: Layer, { user, project }: ConfigStack): Table {
  const paths = [
    ...['sandbox_mode', 'default_permissions', 'sandbox_workspace_write', 'windows'].map((key) => [key]),
    ...['network_proxy', 'use_legacy_landlock', 'prefer_mxc'].map((feature) => ['features', feature]),
    ...tempVariables.map((name) => ['shell_environment_policy', 'set', name]),
    ...Object.keys(asTable(values.permissions)).flatMap((name) => [
      ...['extends', 'filesystem'].map((key) => ['permissions', name, key]),
      // The rest of `network` may hold a proxy's credentials.
      ['permissions', name, 'network', 'enabled'],
    ]),
  ];
  const copied = paths.flatMap((keys) =>
    valueAt(values, keys) === undefined ? [] : [nest(keys, valueAt(values, keys))],
  );

  // Relative paths would mean other folders from the copy's place.
  const roots = valueAt(values, ['sandbox_workspace_write', 'writable_roots']);
  const absolute = roots
    ? [
        nest(
          ['sandbox_workspace_write', 'writable_roots'],
          asTexts(roots).map((root) => configPath(root, folder, user)),
        ),
      ]
    : [];
  const profileRoots = Object.entries(asTable(values.permissions)).map(([name, profile]) => {
    const own = Object.entries(asTable(asTable(profile).workspace_roots));
    return nest(
      ['permissions', name, 'workspace_roots'],
      Object.fromEntries(own.map(([root, on]) => [configPath(root, project?.folder ?? folder, user), on])),
    );
  });
  return [...copied, ...absolute, ...profileRoots].reduce(mergeTables, {});
}

const nest = (keys: string[], value: unknown): Table =>
  asTable(keys.reduceRight((inner, key) => ({ [key]: inner }), value));
