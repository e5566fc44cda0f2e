import path from 'node:path';
import { executableName } from '../host/platform.ts';
import type { Audited } from './allow-rules.ts';
import type { RuleChecker } from './checker.ts';
import { isExit } from './reach.ts';

/** The mild-looking programs whose allow rule also matches a file of that name in the workspace. */
export async function unpinnedNames(audited: Audited[], checker: RuleChecker): Promise<string[]> {
  const mild = audited.filter(
    ({ rule, words }) => !rule.heldBackBy && !isExit(rule.reach) && rule.command.split(' ')[0] === words[0],
  );
  const argsByName = new Map(mild.map(({ words: [name = '', ...args] }) => [name, args]));
  const matchesAnyPath = async (name: string): Promise<boolean> => {
    const lookAlike = path.resolve('/workspace', executableName(name.replace(/\.exe$/i, '')));
    return (await checker.decide([lookAlike, ...(argsByName.get(name) ?? [])])) === 'ALLOW';
  };

  const names = [...argsByName.keys()];
  // With no pin in any file, Codex answers alike for every name.
  const pinsAny = (await checker.inForce()).some(({ text }) => text.includes('host_executable'));
  const answers = await Promise.all(names.map((name) => matchesAnyPath(pinsAny ? name : (names[0] ?? name))));
  return names.filter((_, at) => answers[at]);
}
