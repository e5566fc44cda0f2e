import { platform } from '../host/platform.ts';
import type { Backend } from '../model/installation.ts';

/** Which backend ran. On Windows the account that the smoke command ran as tells the elevated one from the others. */
export function backendThatRan(account: string, configured: string | undefined, prefersMxc: boolean): Backend {
  if (platform !== 'windows') return platform === 'macos' ? 'seatbelt' : 'bubblewrap';
  if (/\\codexsandbox(offline|online)\b/i.test(account)) return 'elevated';
  if (configured === 'mxc') return 'mxc';
  if (prefersMxc) return 'mxc or unelevated';
  return /^[^\\\n]+\\[^\\\n]+$/.test(account) ? 'unelevated' : 'unknown';
}

export const mayAllowLoopback = (backend: Backend | undefined): boolean =>
  backend === 'unelevated' || backend === 'mxc' || backend === 'mxc or unelevated';
