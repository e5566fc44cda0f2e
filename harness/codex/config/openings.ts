import path from 'node:path';
import { isSamePath, realPath } from '../../host/paths.ts';
import type { Settings } from '../../model/settings.ts';
import { climbsOutOfWorkspace, decidingEntry, type Entry } from './access.ts';
import type { Policy } from './policy.ts';
import type { ConfigStack } from './stack.ts';

/** What the policy makes writable beyond the workspace. */
export function openings(
  { user, project }: ConfigStack,
  { entries }: Policy,
): Pick<Settings, 'writableRoots' | 'exposure'> {
  const describe = (entry: Entry): Settings['writableRoots'][number] => ({
    path: entry.scope === 'everything' ? path.parse(user.home).root : entry.path,
    temp: entry.source ? undefined : entry.temp,
    ...entry.source,
  });
  const beyondWorkspace = (entry: Entry): boolean => entry.scope !== 'workspace' || climbsOutOfWorkspace(entry);
  // Whoever can write these two can switch the sandbox off.
  const guarded = [
    ['home', user.home],
    ...['.', 'config.toml', 'rules'].map((name) => ['CODEX_HOME', realPath(path.join(user.codexHome, name))] as const),
  ] as const;
  const exposures = guarded.flatMap(([of, target]) => {
    const entry = decidingEntry(entries, target, project?.folder);
    // Codex keeps a `.codex` at the top of a writable root read-only.
    const shielded =
      of === 'CODEX_HOME' &&
      entry?.scope === 'workspace' &&
      project &&
      isSamePath(path.join(project.folder, '.codex'), user.codexHome);
    return entry?.access === 'write' && !shielded
      ? [{ of, ...describe(entry), ...(entry.scope === 'workspace' && { path: project?.folder ?? entry.path }) }]
      : [];
  });
  return {
    writableRoots: entries.filter((entry) => entry.access === 'write' && beyondWorkspace(entry)).map(describe),
    exposure: exposures[0],
  };
}
