/** A mistake that the user can put right: shown as one message, with exit code 2. */
export class UsageError extends Error {}

const causes: Record<string, string> = {
  EACCES: 'permission denied',
  EPERM: 'permission denied',
  EROFS: 'the file system is read-only',
  ENOSPC: 'the disk is full',
  EDQUOT: 'the disk quota is used up',
  ENOENT: 'it does not exist',
  ENOTDIR: 'a part of the path is not a folder',
  EEXIST: 'a file is in the way',
  EISDIR: 'it is a folder',
  EBUSY: 'another program is using it',
  ELOOP: 'its links go round in a circle',
};

export const errorCode = (error: unknown): string => (error as NodeJS.ErrnoException | undefined)?.code ?? '';

export const causeOf = (error: unknown): string =>
  causes[errorCode(error)] ?? (error instanceof Error ? error.message : String(error));
