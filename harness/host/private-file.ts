import fs from 'node:fs';
import path from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import { statOf } from './paths.ts';

/** Whole or not at all, and readable by its owner alone. Synchronous, so that no signal handler runs in between. */
export function writePrivateFile(file: string, text: string): string {
  // Renaming over a device such as /dev/null would replace it.
  if (statOf(file)?.isFile() === false) throw new Error('it is not a regular file');
  fs.mkdirSync(path.dirname(file), { recursive: true, mode: 0o700 });
  writeFileAtomic.sync(file, text, { mode: 0o600, fsync: false });
  return file;
}
