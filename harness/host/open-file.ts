import { spawn } from 'node:child_process';
import { once } from 'node:events';
import open from 'open';
import { system32 } from './folders.ts';
import { isWindows } from './platform.ts';

/** Opens a text file for the user, and does not wait for them to close it. */
export async function openTextFile(file: string): Promise<void> {
  if (!isWindows) return void (await open(file));
  const notepad = spawn(system32('notepad.exe'), [file], { detached: true, stdio: 'ignore' });
  await once(notepad, 'spawn');
  notepad.unref();
}

export async function openPage(address: string): Promise<void> {
  await open(address);
}
