// Usage: count.mjs FOLDER_OF_VITEST_JSON STEPS_THAT_FAILED
import fs from 'node:fs';
import path from 'node:path';

const [folder, brokenSteps] = process.argv.slice(2);
const tests = fs
  .readdirSync(folder)
  .flatMap((name) => JSON.parse(fs.readFileSync(path.join(folder, name), 'utf8')).testResults)
  .flatMap((file) => file.assertionResults);
const notPassed = tests.filter(({ status }) => status !== 'passed');
for (const { status, fullName } of notPassed) console.log(`${status}: ${fullName}`);

// A step such as the linter can fail with no test failing.
const failed = notPassed.length || Number(brokenSteps);
console.log(`${tests.length - notPassed.length} passed, ${failed} failed`);
process.exitCode = failed > 0 ? 1 : 0;
