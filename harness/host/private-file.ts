import fs from 'node:fs';
import path from 'node:path';
import writeFileAtomic from 'write-file-atomic';

/** Whole or not at all, and readable by its owner alone. Synchronous, so that no signal handler runs in between. */
export function writePrivateFile(file: string, text: string): string {
  fs.mkdirSync(path.dirname(file), { recursive: true, mode: 0o700 });
  writeFileAtomic.sync(file, text, { mode: 0o600, fsync: false });
  return file;
}
