import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { system32 } from './folders.ts';
import { isWindows } from './platform.ts';

/** Opens a text file for the user, and does not wait for them to close it. */
export async function openTextFile(file: string): Promise<void> {
  if (!isWindows) return openInViewer(file);
  const notepad = spawn(system32('notepad.exe'), [file], { detached: true, stdio: 'ignore' });
  await once(notepad, 'spawn');
  notepad.unref();
}

/** A file or a web address, in whatever the desktop uses for it. */
export async function openInViewer(target: string): Promise<void> {
  await (await import('open')).default(target);
}
