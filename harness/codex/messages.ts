import { stripVTControlCharacters } from 'node:util';

const sourceExcerpt = /^\s*\d*\s*\|/;
const noise = /^(WARNING:|note: run with|Caused by:|stack backtrace:|\d+: (<unknown>|0x))/;
const quoted = /"(?:[^"\\]|\\.)*"?|`[^`]*`?|(?<!\w)'[^']*'/g;
const codexWords =
  /^["`'](.|untrusted|\[permissions\]|default_permissions|sandbox_mode|approval_policy|allowed_\w+|:[a-z_-]+|~\/\.\.\.|\.\.)["`']$/;

/** What Codex said, less the source lines and quoted values in it: config and rules may hold tokens. */
export function codexOwnWords(stderr: string, lineCount = 3): string {
  return stripVTControlCharacters(stderr)
    .split(/\r?\n/)
    .filter((line) => !sourceExcerpt.test(line))
    .map((line) => line.trim())
    .filter((line) => line !== '' && !noise.test(line))
    .slice(0, lineCount)
    .map(withoutValues)
    .join(' ')
    .slice(0, 400);
}

export function withoutValues(line: string): string {
  // serde lists its own choices last; the value before them is the user's, and may hold any character.
  const [, kind, choices] =
    /^(.*?unknown (?:variant|field)) `.*?(?:`(, expected (?:one of )?(?:`[\w-]+`(?:, | or )?)+))?$/.exec(line) ?? [];
  if (kind) return `${kind}${choices ?? ''}`;
  return line
    .replace(/`profile = ".*?"`/, 'profile = ...')
    .replace(quoted, (text) => (codexWords.test(text) ? text : '...'));
}
