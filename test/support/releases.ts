import path from 'node:path';
import { fetchRelease } from '../../harness/codex/install/fetch-release.ts';
import { runProcess } from '../../harness/host/run-process.ts';
import { pinnedRelease, testCache } from './places.ts';

const cache = path.join(testCache, 'codex');

/** The native executable, downloaded once. */
export const realCodex = (version = pinnedRelease) =>
  fetchRelease(version, cache, (command) => runProcess({ timeoutSeconds: 900, ...command }));

/** The folder with npm's own shim. */
export const npmBinOf = (version = pinnedRelease) => path.join(cache, `codex-${version}`, 'node_modules', '.bin');
