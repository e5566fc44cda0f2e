import type { Evidence } from '../model/assessment.ts';
import type { Snapshot } from '../probes/snapshot.ts';
import type { Observation } from './observation.ts';

const describe = (snapshot: Snapshot): string =>
  Object.entries(snapshot)
    .map(([name, state]) => `${name}: ${state}`)
    .join('; ') || 'nothing there';

export function evidenceOf(observation: Observation): Evidence | undefined {
  if (observation.kind !== 'probe' && observation.kind !== 'startup') return undefined;
  const { command, record, failure, before, after } = observation.attempt;
  const recorded =
    record &&
    `${record.outcome} for ${record.target}${record.text && observation.kind === 'probe' ? ` (${record.text})` : ''}`;
  return {
    command,
    recorded: [recorded ?? 'no record', failure?.cause].filter(Boolean).join('; '),
    before: describe(before),
    after: describe(after),
  };
}
