// vitest runs files one after another. As one file, the suites' launches overlap.
import './environment.ts';
import './bundle.ts';
import './rules.ts';
import './boundary.ts';
