// What the reaper runs once the Canary has been killed. Its arguments are the launches that were still running.
import { endTree } from './end-tree.ts';

await Promise.all(process.argv.slice(2).map(Number).map(endTree));
