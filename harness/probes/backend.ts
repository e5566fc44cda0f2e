import { platform } from '../host/platform.ts';
import type { Backend } from '../model/installation.ts';

export const unixBackend: Backend = platform === 'macos' ? 'seatbelt' : 'bubblewrap';

/** The account that the smoke command ran as tells the elevated backend from the others. */
export function windowsBackendThatRan(account: string, configured: string | undefined, prefersMxc: boolean): Backend {
  if (/\\codexsandbox(offline|online)\b/i.test(account)) return 'elevated';
  if (configured === 'mxc') return 'mxc';
  if (prefersMxc) return 'mxc or unelevated';
  return /^[^\\\n]+\\[^\\\n]+$/.test(account) ? 'unelevated' : 'unknown';
}

export const mayAllowLoopback = (backend: Backend | undefined): boolean =>
  backend === 'unelevated' || backend === 'mxc' || backend === 'mxc or unelevated';
