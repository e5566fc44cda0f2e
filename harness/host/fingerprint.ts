import { createHash } from 'node:crypto';

/** A short, stable name for something that must not be shown itself. */
export const fingerprint = (...parts: unknown[]): string =>
  createHash('sha256').update(JSON.stringify(parts)).digest('hex').slice(0, 8);
