// In a file of its own, since an old Node would fail on import() before the version check ran.
import('../dist/harness/cli/main.js');
