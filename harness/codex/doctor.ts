import { asTable, valueAt } from '../host/toml.ts';
import type { Codex } from './cli.ts';

export type DoctorHint = 'ok' | 'not ok' | 'unreadable';

/** A hint, never evidence: doctor starts no sandbox. Nothing else of its output is kept. */
export async function askDoctor(codex: Codex): Promise<DoctorHint> {
  const { stdout } = await codex(['doctor', '--json']);
  try {
    const status = valueAt(asTable(JSON.parse(stdout)), ['checks', 'sandbox.helpers', 'status']);
    if (typeof status !== 'string') return 'unreadable';
    return status === 'ok' ? 'ok' : 'not ok';
  } catch {
    return 'unreadable';
  }
}
