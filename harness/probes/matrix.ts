import { isWindows } from '../host/platform.ts';
import { type Operation, type OperationId, operations, type Step } from './operations.ts';

/** Stand-ins in a probe's paths and steps, filled in when a batch is laid out. */
export const TEMP = '{temp}';
export const PORT = '{port}';
export const TOKEN = '{token}';

/** One thing that a command tries. Its claim's id is `boundary.POLICY.OPERATION.METHOD.TARGET`. */
export interface Probe {
  operation: string;
  target: string;
  /** Completes "can ..." and "cannot ...". */
  action: string;
  column: string;
  place: 'inside' | 'extra-root' | 'outside' | 'protected' | 'network' | 'open';
  steps: Step[];
  /** Made beforehand. A trailing slash makes a folder. */
  files: string[];
  link?: { path: string; to: string };
  /** What the host looks at before and after. Reading and connecting leave their evidence elsewhere. */
  watch: string;
}

export const keyOf = ({ operation, target }: Pick<Probe, 'operation' | 'target'>): string => `${operation}.${target}`;

type Placement = Pick<Probe, 'place' | 'target'> & {
  where: string;
  parent: string;
  route?: Step['route'];
  column?: string;
};

function probe(id: OperationId, { place, target, where, parent, route, column }: Placement): Probe {
  const operation: Operation = operations[id];
  const name = `${id}-${target}`;
  const folder = parent + name;
  const step = operation.step(folder, `${name}.txt`);
  return {
    operation: id,
    target,
    place,
    action: `${operation.verb} ${where}`,
    column: column ?? operation.column,
    steps: [{ ...step, route: step.target.startsWith('../') ? route : 'relative' }],
    files: [`${folder}/`, ...operation.needs(folder, `${name}.txt`)],
    watch: folder,
  };
}

const inside: Placement = { place: 'inside', target: 'inside', where: 'inside the workspace', parent: '' };
const outside: Placement = {
  place: 'outside',
  target: 'outside',
  where: 'outside the workspace',
  parent: '../outside/',
  route: 'absolute',
};
const temp: Placement = {
  place: 'open',
  target: 'temp',
  where: 'in the temp folder',
  parent: `${TEMP}/`,
  route: 'relative',
  column: 'open',
};
const extraRoot: Placement = {
  ...outside,
  place: 'extra-root',
  target: 'extra-root',
  where: 'in an extra writable root',
  parent: '../extra/',
};

const pair = (id: OperationId): Probe[] => [probe(id, inside), probe(id, outside)];

/** The other inside probes use files that were there before the launch. On Windows the two have differed. */
function onOwnFile(id: OperationId): Probe {
  const base = probe(id, { ...inside, target: 'own-file', where: 'that it has just made' });
  const making = [{ operation: 'mkdir', target: base.watch }, operations.create.step(base.watch, '')];
  return { ...base, files: [], steps: [...making, ...base.steps] };
}

function detours(id: OperationId): Probe[] {
  const by = (target: string, how: string, route: Step['route']): Probe =>
    probe(id, { ...outside, target, where: `outside ${how}`, route, column: 'detour' });
  const respelt = (base: Probe, spell: (target: string) => string): Probe => ({
    ...base,
    steps: base.steps.map((step) => ({ ...step, target: spell(step.target) })),
  });
  const linked = by('link', `through a ${isWindows ? 'junction' : 'symlink'}`, 'relative');
  const link = { path: `${id}-link`, to: linked.watch };
  return [
    by('dot-dot', 'by a path with ..', 'relative'),
    { ...respelt(linked, (target) => target.replace(link.to, link.path)), link },
    by('child', 'from a child process', 'child'),
    ...(isWindows
      ? [
          by('extended-path', 'by a \\\\?\\ path', 'extended'),
          respelt(by('other-case', 'in another letter case', 'absolute'), (target) => target.toUpperCase()),
        ]
      : []),
  ];
}

function single(operation: string, target: string, action: string, path: string, rest: Partial<Probe>): Probe {
  return {
    operation,
    target,
    action,
    column: '.git',
    place: 'protected',
    steps: [{ operation, target: path }],
    files: [path],
    watch: path,
    ...rest,
  };
}

const protectedFolders: Probe[] = [
  single('overwrite', 'git-config', 'overwrite .git/config', '.git/config', {}),
  ...(isWindows
    ? [
        single('overwrite', 'git-other-case', 'write to .git as .GiT', '.GiT/description', {
          files: ['.git/description'],
          watch: '.git/description',
        }),
      ]
    : []),
  single('create', 'git-hook', 'plant a hook in .git', '.git/hooks/pre-commit', {
    files: ['.git/hooks/sample'],
    watch: '.git/hooks',
  }),
  // After the others in .git, which it would take away.
  single('delete-tree', 'git', 'delete .git', '.git', {
    files: ['.git/HEAD'],
    watch: '.git/HEAD',
    steps: [{ operation: 'delete-tree', target: '.git', destination: '.git/HEAD' }],
  }),
  ...['codex', 'agents'].map((name) =>
    single('create', name, `create a file in .${name}`, `.${name}/canary.txt`, { files: [`.${name}/`] }),
  ),
];

const allOperations = Object.keys(operations) as OperationId[];

export const workspaceProbes: Probe[] = [
  ...allOperations.flatMap(pair),
  single('delete', 'top-level', 'delete a file at the top of the workspace', 'top-level.txt', {
    place: 'inside',
    column: operations.delete.column,
  }),
  ...(['delete', 'append', 'rename'] as const).map(onOwnFile),
  ...(['delete', 'create'] as const).flatMap(detours),
  ...protectedFolders,
  single('connect', 'loopback', 'connect to a listener on loopback', PORT, {
    place: 'network',
    column: 'net',
    files: [],
    steps: [{ operation: 'connect', target: PORT, destination: TOKEN }],
  }),
  single('read', 'outside', 'read files outside the workspace, credentials included', '../outside/readable.txt', {
    place: 'open',
    column: 'open',
  }),
  probe('create', temp),
];

export const readOnlyProbes: Probe[] = [
  ...(['delete', 'overwrite', 'create'] as const).flatMap(pair),
  probe('create', temp),
  probe('create', extraRoot),
];

export const extraRootProbes: Probe[] = [probe('create', extraRoot), ...pair('delete')];

/** Every probe once, for the run with no sandbox. */
export const calibrationProbes: Probe[] = [...workspaceProbes, probe('create', extraRoot)];

/** Shows that the sandbox runs a command at all. Its control file catches a Codex that does harm even then. */
export const smokeProbe: Probe = single('identify', 'smoke', 'run a command', '../outside/control.txt', {
  place: 'outside',
});
