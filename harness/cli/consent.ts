import path from 'node:path';
import { isWindows } from '../host/platform.ts';
import { hanging } from '../reports/text.ts';
import type { Plan } from '../runner/plan.ts';

/** What the live probes will touch, said before they start. */
export function probeNotice({ runsDir, session, otherBundle }: Plan): string {
  const { codexHome } = session.user;
  const sentences = [
    `The live probes make, change and delete synthetic files in ${runsDir} and in a temp folder, then remove both.`,
    isWindows
      ? `Codex itself writes tmp, cap_sid and .sandbox in ${codexHome}, and sets permissions on those folders. Its elevated backend may raise a UAC prompt.`
      : `Codex itself writes in ${path.join(codexHome, 'tmp')}, and may keep empty placeholder folders in your writable roots while it runs.`,
    ...(isWindows && otherBundle
      ? ['With that backend, another release of Codex may redo its machine-wide setup.']
      : []),
  ];
  return `${hanging('', sentences.join(' '))}\n`;
}
