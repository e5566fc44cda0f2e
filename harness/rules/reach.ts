import path from 'node:path';
import { isWithin, realPath } from '../host/paths.ts';
import type { Reach } from '../model/rules.ts';
import { programs, subcommands } from './programs.ts';

export interface Classified {
  reach: Reach;
  /** The program and a known subcommand. Any other word of a rule may be a secret. */
  command: string;
}

const reaches: Reach[] = ['changes-files', 'runs-code', 'only-reads', 'other'];

const index = (names: Partial<Record<Reach, string>>): Map<string, Reach> =>
  new Map(reaches.flatMap((reach) => (names[reach]?.split(/\s+/) ?? []).map((name): [string, Reach] => [name, reach])));

const byProgram = index(programs);
const bySubcommand = new Map(
  Object.entries(subcommands).map(([name, table]) => [
    name,
    { known: index(table), valueOptions: table.valueOptions?.split(' ') ?? [] },
  ]),
);

export const isExit = (reach: Reach): boolean => reach === 'changes-files' || reach === 'runs-code';

/** What an allowed prefix can do. `writable` are the folders in which the agent can put a program. */
export function classify([program = '', ...args]: string[], writable: string[] = []): Classified {
  // A shell takes this for an assignment, never for a program.
  if (/^[a-z_]\w*=/i.test(program)) return { reach: 'other', command: '(a command)' };
  const file = path.win32.basename(program);
  // The tail of an option or an address is no file name, and may be a secret.
  const shown = /^[\w.+&-]{1,40}$/.test(file) && !/=|:\/\//.test(program) ? file : '(a command)';
  const absolute = path.win32.isAbsolute(program);
  const isPath = /[\\/]/.test(program);
  if (isPath && !absolute) return { reach: 'runs-code', command: `./${shown}` };
  if (absolute && writable.some((folder) => isWithin(folder, realPath(program))))
    return { reach: 'runs-code', command: shown };

  const name = file.toLowerCase().replace(/\.(exe|cmd|bat|com|ps1)$/, '');
  const known = [name, name.replace(/-?[\d.]+$/, '')].find((each) => byProgram.has(each) || bySubcommand.has(each));
  if (!known) return { reach: /\.(sh|ps1|cmd|bat|py|js)$/i.test(file) ? 'runs-code' : 'other', command: shown };
  if (args[0] === '--version' && args.length === 1) return { reach: 'other', command: `${shown} --version` };
  const table = bySubcommand.get(known);
  if (!table) return { reach: byProgram.get(known) ?? 'other', command: shown };

  let rest = args;
  while (table.valueOptions.includes(rest[0] ?? '') || rest[0] === '--no-pager')
    rest = rest.slice(rest[0] === '--no-pager' ? 1 : 2);
  const [subcommand] = rest;
  const reach = table.known.get(subcommand ?? '');
  if (reach) return { reach, command: `${shown} ${subcommand}` };
  // yarn and pnpm run a package.json script by its bare name.
  const open = subcommand === undefined || /^[-+]/.test(subcommand) || known === 'yarn' || known === 'pnpm';
  return { reach: open ? 'runs-code' : 'other', command: shown };
}
