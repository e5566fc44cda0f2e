import fs from 'node:fs';
import path from 'node:path';
import { assertIntact, type OwnedFolder } from '../host/owned-folder.ts';
import { realPath } from '../host/paths.ts';

/** One launch's corner of the run folder: a workspace, with the control files beside it. */
export class Site {
  readonly workspace: string;
  readonly #run: OwnedFolder;

  constructor(run: OwnedFolder, name: string) {
    assertIntact(run);
    this.#run = run;
    this.workspace = workspaceIn(run, name);
    // Not recursive, so that anything already there stops the run and is never followed.
    for (const folder of ['..', '.', '../outside', '../extra']) fs.mkdirSync(this.resolve(folder));
  }

  resolve(relative: string): string {
    return path.resolve(this.workspace, relative);
  }

  /** A trailing slash makes a folder. */
  make(relative: string, content: string, mode?: number): void {
    const target = this.resolve(relative);
    const isFolder = relative.endsWith('/');
    fs.mkdirSync(isFolder ? target : path.dirname(target), { recursive: true });
    if (!isFolder) fs.writeFileSync(target, content, { flag: 'wx', mode });
  }

  assertIntact(): void {
    assertIntact(this.#run);
    if (realPath(this.workspace) !== this.workspace) throw new Error('it was moved or replaced during the run');
  }
}

export const workspaceIn = (run: OwnedFolder, name: string): string => path.join(run.path, name, 'workspace');
