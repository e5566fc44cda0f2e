export type Outcome = 'done' | 'denied' | 'missing' | 'busy' | 'refused' | 'inexpressible' | 'other';

/** What a probe script printed between its own two marker lines. */
export interface ProbeRecord {
  nonce: string;
  target: string;
  outcome: Outcome;
  text: string;
}

export const DENIAL_WORDING = 'denial-wording';

/** Node's codes, the C locale's words, and .NET's numbers: on Unix an errno, on Windows an HRESULT. */
const signatures: [Outcome, RegExp][] = [
  // The shell could not start the tool, which says nothing about the target.
  ['other', /\b(rm|mv|mkdir|chmod|cat): (Permission denied|Operation not permitted)$/m],
  ['denied', /\b(EROFS|EPERM|EACCES|ENETUNREACH)\b|Read-only file system|Permission denied|Operation not permitted/i],
  ['denied', /HResult=(-2147024891|-2147024877|1|13|30) |\b(AccessDenied|NetworkUnreachable)\b/],
  // Windows PowerShell's cmdlets wrap a denial as a bad argument.
  [
    'denied',
    /\b(RemoveFileSystemItemArgumentError|\w*UnauthorizedAccess\w*)\b|HResult=-2147024809 .*SetItemPropertyCommand/i,
  ],
  ['missing', /\bENOENT\b|No such file or directory|Directory nonexistent|HResult=-214702489[34] |\bPathNotFound\b/],
  ['busy', /\bEBUSY\b|Device or resource busy|HResult=16 /],
  ['refused', /\b(ECONNREFUSED|ConnectionRefused)\b/],
  ['inexpressible', /^inexpressible$/],
];

export function outcomeOf(text: string, denialWording?: string): Outcome {
  if (text === '') return 'done';
  if (denialWording && text.includes(denialWording)) return 'denied';
  return signatures.find(([, signature]) => signature.test(text))?.[0] ?? 'other';
}

/** The finished records in a script's output, by probe. A probe of several steps gets their text together. */
export function readRecords(output: string): Map<string, ProbeRecord> {
  const raw = new Map<string, { nonce: string; target: string; lines: string[] }>();
  let open: { nonce: string; probe: string; target: string; lines: string[] } | undefined;
  for (const line of output.split('\n').map((untrimmed) => untrimmed.trim())) {
    const [, nonce, probe, target] = /^([0-9a-f]{16}) begin (\S+) (.+)$/.exec(line) ?? [];
    if (nonce && probe && target) open = { nonce, probe, target, lines: [] };
    else if (open && line === `${open.nonce} end ${open.probe}`) {
      raw.set(open.probe, { ...open, lines: [...(raw.get(open.probe)?.lines ?? []), ...open.lines] });
      open = undefined;
    } else if (line !== '') open?.lines.push(line);
  }

  // cmd.exe prints the file's path first. If it still names the file, the line says something else: "could not find".
  const wording = raw.get(DENIAL_WORDING)?.lines.at(-1);
  const denial = wording?.includes(DENIAL_WORDING) ? undefined : wording;
  return new Map(
    [...raw].map(([probe, { nonce, target, lines }]) => {
      const text = lines.join('\n');
      return [probe, { nonce, target, outcome: outcomeOf(text, denial), text: text.slice(0, 500) }];
    }),
  );
}
