import { hash } from 'node:crypto';

/** A short, stable name for something that must not be shown itself. */
export const fingerprint = (...parts: unknown[]): string => hash('sha256', JSON.stringify(parts)).slice(0, 8);
