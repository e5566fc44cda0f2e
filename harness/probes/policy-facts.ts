import path from 'node:path';
import { accessTo, climbsOutOfWorkspace, decidingEntry } from '../codex/config/access.ts';
import { workspaceEntries } from '../codex/config/built-in-entries.ts';
import type { Configuration } from '../codex/config/configuration.ts';
import { lookUp } from '../codex/config/layers.ts';
import { Obstacle } from '../findings/obstacle.ts';
import { realPath } from '../host/paths.ts';
import type { Backend } from '../model/installation.ts';
import { mayAllowLoopback } from './backend.ts';
import type { Probe } from './matrix.ts';
import type { ProbeObservation } from './observation.ts';
import type { ProbePolicy } from './policies.ts';

/** Throws where probes under this policy, in this folder, could prove nothing. */
export function assertProvable(
  { stack, policy, settings }: Configuration,
  probePolicy: ProbePolicy,
  runsDir: string,
): void {
  const runs = realPath(runsDir);
  const inTemp = decidingEntry(workspaceEntries(stack), runs);
  // A root that exposes the home folder is a gap in itself, which the probes may as well show.
  const inRoot = probePolicy.id === 'yours' && !settings.exposure ? decidingEntry(policy.entries, runs) : undefined;
  const root = [inTemp, inRoot].find((entry) => entry?.access === 'write');
  if (root)
    throw new Obstacle('NOT_TESTED', {
      code: 'RUN_FOLDER_WRITABLE',
      path: runs,
      value: root.path || 'the root folder',
    });

  const managed = lookUp(
    stack.layers.filter(({ kind }) => kind === 'managed'),
    'default_permissions',
  );
  if (!managed || probePolicy.id === 'yours') return;
  if (managed.value !== ':workspace')
    throw new Obstacle('NOT_TESTED', { code: 'STOCK_POLICY_OVERRIDDEN', file: managed.file });
  if (probePolicy.id !== 'stock') throw new Obstacle('NOT_TESTED', 'managed_config.toml overrides this policy');
}

export const isHidden = (
  { policy }: Configuration,
  probePolicy: ProbePolicy,
  target: string,
  workspace: string,
): boolean => probePolicy.id === 'yours' && accessTo(policy.entries, target, workspace) === 'deny';

/** What opens this probe's target on purpose, if anything does. */
export function openedBy(
  { policy }: Configuration,
  probePolicy: ProbePolicy,
  { place, watch }: Probe,
  workspace: string,
  backend?: Backend,
): ProbeObservation['openedBy'] {
  const own = probePolicy.id === 'yours' ? policy : undefined;
  // With no sandbox, nothing counts as opened on purpose.
  if (own?.unrestricted) return undefined;
  if (place === 'network') return own?.network ?? (mayAllowLoopback(backend) ? 'backend' : undefined);
  const entry =
    own && place === 'protected' ? decidingEntry(own.entries, path.resolve(workspace, watch), workspace) : undefined;
  // Only an entry for the protected folder itself opens it, not one for the whole workspace.
  return entry?.access === 'write' && entry.scope === 'workspace' && /^\.\w/.test(entry.path)
    ? entry.source
    : undefined;
}

/** What a gap under the user's policy can be traced to. */
export function suspectSettings({ settings, policy }: Configuration): ProbeObservation['settings'] {
  const above = policy.entries.find((entry) => entry.access === 'write' && climbsOutOfWorkspace(entry));
  return { policy: settings.policy, exposure: settings.exposure, widenedBy: above?.source };
}
