import type { Observation } from '../verdict/observation.ts';
import type { Plan } from './plan.ts';

/** What crosses between the main thread and the suites. */
declare module 'vitest' {
  interface ProvidedContext {
    plan?: Plan;
    /** The name of the channel to the main thread's services. */
    channel?: string;
  }
  interface TaskMeta {
    claim?: string;
    /** As the suite gave it. The UI puts a verdict before the test's name. */
    title?: string;
    observations?: Observation[];
    background?: Observation[];
  }
}
