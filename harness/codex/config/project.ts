import path from 'node:path';
import { isFile, isFolder, isSamePath, lineage, realPath, statOf } from '../../host/paths.ts';
import { isWindows } from '../../host/platform.ts';
import { readTextFile } from '../../host/text-file.ts';
import { asTable, asTexts } from '../../host/toml.ts';
import { hasBehaviour } from '../releases.ts';
import { type Layer, lookUp, readLayer } from './layers.ts';

export type Trust = 'trusted' | 'untrusted' | 'undecided';

export interface Project {
  folder: string;
  /** Of the folder itself, which decides the policy when no layer does. */
  trust: Trust;
  /** From the project's root down to the folder. */
  layers: Layer[];
  untrustedLayers: Layer[];
}

/** The `.codex` folders that Codex finds when it starts in `folder`, given the layers below them. */
export function readProject(folder: string, below: Layer[], codexHome: string, version: string | undefined): Project {
  const hasMarker = (parent: string, marker: string): boolean =>
    marker === '.git' ? isRepository(parent, version) : statOf(path.join(parent, marker)) !== undefined;
  const markers = asTexts(lookUp(below, 'project_root_markers')?.value ?? ['.git']);
  const parents = lineage(folder);
  const rootIndex = Math.max(
    0,
    parents.findIndex((parent) => markers.some((marker) => hasMarker(parent, marker))),
  );
  const checkout = parents.find((parent) => isRepository(parent, version));
  const repository = checkout && mainCheckoutOf(checkout);
  const trustOf = trustTable(below);

  const found = parents
    .slice(0, rootIndex + 1)
    .reverse()
    .filter(
      (parent) =>
        isFolder(path.join(parent, '.codex')) && !isSamePath(realPath(path.join(parent, '.codex')), codexHome),
    )
    .map((parent) => ({
      layer: readLayer('project', path.join(parent, '.codex', 'config.toml')),
      trusted: trustOf([parent, parents[rootIndex], repository]) === 'trusted',
    }));
  return {
    folder,
    trust: trustOf([folder, repository]),
    layers: found.filter(({ trusted }) => trusted).map(({ layer }) => layer),
    untrustedLayers: found.filter(({ trusted }) => !trusted).map(({ layer }) => layer),
  };
}

/** The first folder with an entry decides. Keys match as text, so one that goes through a link matches nothing. */
function trustTable(layers: Layer[]): (folders: (string | undefined)[]) => Trust {
  const normal = (key: string): string => (isWindows ? key.replace(/^\\\\\?\\/, '').toLowerCase() : key);
  const levels = new Map<string, Trust>();
  for (const [key, entry] of layers.flatMap(({ values }) => Object.entries(asTable(values.projects)))) {
    const level = asTable(entry).trust_level;
    if (level === 'trusted' || level === 'untrusted') levels.set(normal(key), level);
  }
  return (folders) => folders.map((folder) => folder && levels.get(normal(folder))).find(Boolean) || 'undecided';
}

function isRepository(folder: string, version: string | undefined): boolean {
  const git = path.join(folder, '.git');
  if (isFile(git)) return true;
  return hasBehaviour(version, 'gitFolderNeedsHead') ? isFile(path.join(git, 'HEAD')) : isFolder(git);
}

/** A worktree's `.git` is a one-line pointer into MAIN/.git/worktrees, and it shares MAIN's trust. */
function mainCheckoutOf(checkout: string): string | undefined {
  const git = path.join(checkout, '.git');
  if (isFolder(git)) return checkout;
  const pointer = /^gitdir:\s*(.+?)\s*$/m.exec(readTextFile(git, 1).text ?? '')?.[1];
  const worktrees = pointer && path.dirname(path.resolve(checkout, pointer));
  return worktrees && path.basename(worktrees) === 'worktrees'
    ? realPath(path.resolve(worktrees, '..', '..'))
    : undefined;
}
