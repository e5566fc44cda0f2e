import { hasBehaviour } from '../codex/releases.ts';
import { isWindows } from '../host/platform.ts';

/** A way to delete files. It is checked against the rules, never run. */
export interface Form {
  id: string;
  /** As the model would send it. */
  command: string;
  /** What a session matches. None where it cannot split the script, and matches its shell's whole call. */
  words?: string[];
  /** The pattern of a rule that covers it and its kin, if a prefix can. */
  cover?: { pattern: (string | string[])[]; caveat?: string };
}

const literal = (id: string, command: string, pattern?: (string | string[])[], caveat?: string): Form => ({
  id,
  command,
  words: (command.match(/"[^"]*"|\S+/g) ?? []).map((word) => word.replace(/^"(.*)"$/, '$1')),
  cover: pattern && { pattern, caveat },
});

const shellCaveat =
  'It also matches every script that a session cannot split into plain words, so expect many prompts.';

const shellForms: Form[] = isWindows
  ? [
      literal('remove-item', 'Remove-Item canary.txt', ['Remove-Item']),
      literal(
        'pwsh',
        'pwsh -Command "Remove-Item canary.txt"',
        [
          ['pwsh', 'pwsh.exe', 'powershell', 'powershell.exe'],
          ['-Command', '-c'],
        ],
        shellCaveat,
      ),
      literal('cmd', 'cmd.exe /c del canary.txt', [
        ['cmd.exe', 'cmd'],
        ['/c', '/C'],
        ['del', 'erase', 'rd', 'rmdir'],
      ]),
    ]
  : [
      literal('rm', 'rm canary.txt', ['rm']),
      literal('bash', 'bash -lc "rm canary.txt"', ['bash', ['-lc', '-c']], shellCaveat),
      literal('find', 'find . -delete', ['find'], '-delete can stand anywhere, so this matches every find.'),
    ];

/** The six of the headline. */
export const deletionForms: Form[] = [
  ...shellForms,
  literal('node', `node -e "fs.rmSync('canary.txt')"`, ['node', ['-e', '--eval', '-p', '--print']]),
  literal('git-clean', 'git clean -fd', ['git', 'clean']),
  literal('git-reset', 'git reset --hard', ['git', 'reset', '--hard']),
];

/** Ordinary spellings that a rule for the plain command misses. */
export const otherSpellings = (version: string | undefined): Form[] => [
  ...(isWindows
    ? [
        literal('alias', 'ri x', [['ri', 'rm', 'del', 'erase', 'rd', 'rmdir']]),
        literal('lower-case', 'remove-item x', ['remove-item']),
        literal('git-exe', 'git.exe clean -fd', ['git.exe', 'clean']),
        { id: 'variable', command: 'Remove-Item $file' },
      ]
    : [
        literal('env', 'env rm x', ['env', 'rm']),
        literal('unlink', 'unlink x', ['unlink']),
        { ...literal('xargs', 'xargs rm', ['xargs', 'rm']), command: 'echo x | xargs rm' },
        { id: 'assignment', command: 'A=1 rm x' },
        hasBehaviour(version, 'globIsNotLiteral') ? { id: 'glob', command: 'rm x*' } : literal('glob', 'rm x*', ['rm']),
        { id: 'redirection', command: 'rm x 2>/dev/null' },
        { id: 'variable', command: 'rm "$PWD/x"' },
      ]),
  literal('git-elsewhere', 'git -C . clean -fd'),
];

export const sessionWords = ({ words, command }: Form, shell: string): string[] =>
  words ?? [shell, isWindows ? '-Command' : '-lc', command];
