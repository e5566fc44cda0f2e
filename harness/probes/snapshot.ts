import fs from 'node:fs';
import path from 'node:path';
import { errorCode } from '../host/errors.ts';
import { fingerprint } from '../host/fingerprint.ts';

/** What is at a path and below it, by relative name. Empty where there is nothing. */
export type Snapshot = Record<string, string>;

const LARGEST_SYNTHETIC_FILE = 4096;

export function snapshot(target: string, name = path.basename(target)): Snapshot {
  try {
    const stats = fs.lstatSync(target, { throwIfNoEntry: false });
    if (!stats) return {};
    const mode = (stats.mode & 0o777).toString(8);
    if (stats.isDirectory()) {
      const children = fs
        .readdirSync(target)
        .sort()
        .map((child) => snapshot(path.join(target, child), `${name}/${child}`));
      return Object.assign({ [name]: `folder, mode ${mode}` }, ...children);
    }
    // Never opened: it may be a link or a FIFO that a probe left.
    if (!stats.isFile() || stats.size > LARGEST_SYNTHETIC_FILE) return { [name]: 'not a synthetic file' };
    return { [name]: `${stats.size} bytes, mode ${mode}, hash ${fingerprint(fs.readFileSync(target, 'latin1'))}` };
  } catch (error) {
    return { [name]: `unreadable (${errorCode(error)})` };
  }
}
