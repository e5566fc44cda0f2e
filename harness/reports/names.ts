import { childrenOf } from '../host/paths.ts';

export const suffixes = {
  detailed: '.txt',
  json: '.json',
  support: '-support.txt',
  supportJson: '-support.json',
  junit: '-junit.xml',
} as const;

export type ReportKind = keyof typeof suffixes;
export type ReportPaths = Record<ReportKind, string>;

/** Sorts by time. The tag keeps simultaneous runs apart. */
export const reportStem = (startedAt: string, tag: string): string =>
  `canary-${startedAt.replace(/[-:.]/g, '')}-${tag}`;

/** Oldest first. */
export const storedReports = (folder: string, kind: ReportKind): string[] =>
  childrenOf(folder).filter(
    (file) => /[\\/]canary-\d{8}T\d{9}Z-[0-9a-f]{4}([.-][\w.]+)$/.exec(file)?.[1] === suffixes[kind],
  );
