import type { Reporter, RunnerTask, Vitest } from 'vitest/node';
import { endingOf } from './reporter.ts';

/** The UI's tree has one red cross for a gap and for an error, and a green tick for a suite that --only left empty. */
export function treeCorrector(): Reporter {
  let state: Vitest['state'] | undefined;
  return {
    onInit(vitest): void {
      state = vitest.state;
    },
    onTestModuleEnd(module): void {
      const file = state?.idMap.get(module.id);
      if (file) hasClaimsOncePruned(file);
    },
    onTestCaseResult(test): void {
      const task = state?.idMap.get(test.id);
      if (task && test.result().state === 'failed')
        task.name = `${endingOf(test).state === 'threw' ? 'ERROR' : 'GAP'}: ${test.name}`;
    },
  };
}

function hasClaimsOncePruned(task: RunnerTask): boolean {
  if (task.type === 'test') return true;
  task.tasks = task.tasks.filter(hasClaimsOncePruned);
  return task.tasks.length > 0 || task.result?.state === 'fail';
}
