import path from 'node:path';
import { readTextFile, withoutBom } from '../../host/text-file.ts';
import { asList, asTable, asTexts, mergeTables } from '../../host/toml.ts';
import { CONFIG_LIMIT_MB, lookUp } from './layers.ts';
import type { ConfigStack } from './stack.ts';

/** What runs outside the sandbox. Only counted: their names and commands may hold secrets. */
export function countExtensions({ layers, requirements }: ConfigStack): { hooks: number; mcpServers: number } {
  const servers = layers.map(({ values }) => asTable(values.mcp_servers)).reduce(mergeTables, {});
  const hookFiles = new Set(layers.map(({ folder }) => path.join(folder, 'hooks.json')));
  const counts = [
    ...[...layers, requirements].map(({ values }) => countHandlers(values.hooks)),
    ...[...hookFiles].map(countHookFile),
    Math.min(1, asTexts(lookUp(layers, 'notify')?.value).length),
  ];
  return {
    hooks: counts.reduce((sum, count) => sum + count),
    mcpServers: Object.values(servers).filter((server) => asTable(server).enabled !== false).length,
  };
}

/** Hooks nest as event, then matcher groups, then handlers. */
const countHandlers = (events: unknown): number =>
  Object.values(asTable(events))
    .flatMap(asList)
    .flatMap((group) => asList(asTable(group).hooks)).length;

function countHookFile(file: string): number {
  const { text, problem } = readTextFile(file, CONFIG_LIMIT_MB);
  if (problem?.kind === 'missing') return 0;
  try {
    return countHandlers(asTable(JSON.parse(withoutBom(text ?? ''))).hooks);
  } catch {
    // It may still hold one that Codex can read.
    return 1;
  }
}
