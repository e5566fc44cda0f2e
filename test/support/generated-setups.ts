import fc from 'fast-check';
import { fullAccess, workspaceWrite } from './lab.ts';

const selectors = [
  '',
  '',
  '',
  workspaceWrite,
  'sandbox_mode = "read-only"\n',
  fullAccess,
  ...[':workspace', ':read-only', ':danger-full-access', 'p', 'p'].map((name) => `default_permissions = "${name}"\n`),
];
const tables = [
  '',
  '',
  '[sandbox_workspace_write]\nwritable_roots = ["{HOME}"]\n',
  '[sandbox_workspace_write]\nwritable_roots = ["{HOME}/builds"]\nnetwork_access = true\n',
  ...['"~" = "write"', '"~" = "read"', '"~/private" = "deny"'].map(
    (line) => `[permissions.p]\nextends = ":workspace"\n[permissions.p.filesystem]\n${line}\n`,
  ),
];
const ruleFiles = [
  undefined,
  undefined,
  undefined,
  undefined,
  'prefix_rule(["rm"])\n',
  'prefix_rule(["rm"], "prompt")\n',
  'prefix_rule(["rm", "-r"], "forbidden")\n',
];

const layer = fc.record({
  selector: fc.constantFrom(...selectors),
  table: fc.constantFrom(...tables),
  rules: fc.constantFrom(...ruleFiles),
});
const optional = fc.option(layer, { freq: 2, nil: undefined });
const combination = fc.record({
  system: optional,
  user: layer,
  profile: optional,
  project: optional,
  subfolder: optional,
  trust: fc.constantFrom('trusted', 'trusted', 'trusted', 'untrusted', undefined),
});

function filesOf(folder, { selector, table, rules } = {}, name = 'config.toml') {
  if (selector === undefined) return {};
  return {
    [folder + name]: selector + table,
    ...(rules && name === 'config.toml' && { [`${folder}rules/a.rules`]: rules }),
  };
}

// In a project marked untrusted, a session would otherwise ask before each command, and never try its sandbox.
const neverAsks = 'approval_policy = "never"\n';
const trustEntry = (level) => (level ? `[projects."{HOME}/project"]\ntrust_level = "${level}"\n` : '');

/** Combinations of layers, with no expected answer: a real session supplies it. */
export const generateSetups = (seed, count) =>
  fc.sample(combination, { seed, numRuns: count, unbiased: true }).map((layers, index) => ({
    name: `seed ${seed}, combination ${index}`,
    files: {
      'builds/keep': '',
      'private/keep': '',
      'project/.git/HEAD': 'ref: refs/heads/main\n',
      'project/pkg/keep': '',
      ...filesOf('.codex/', {
        ...layers.user,
        selector: neverAsks + layers.user.selector,
        table: layers.user.table + trustEntry(layers.trust),
      }),
      ...filesOf('.codex/', layers.profile, 'x.config.toml'),
      ...filesOf('project/.codex/', layers.project),
      ...filesOf('project/pkg/.codex/', layers.subfolder),
    },
    system: layers.system && filesOf('', layers.system),
    profile: layers.profile && 'x',
    project: 'project/pkg',
    trusted: false,
    undecided: layers.trust === undefined,
  }));
