import { defineConfig } from 'vitest/config';

// Tests of the Canary itself. The claims in suites/ are run by the command, not from here.
export default defineConfig({
  test: {
    globalSetup: 'test/support/global-setup.ts',
    testTimeout: 120_000,
    hookTimeout: 900_000,
    expect: { requireAssertions: true, poll: { timeout: 30_000 } },
    maxWorkers: 2,
    projects: [
      {
        extends: true,
        test: { name: 'canary', include: ['test/**/*.test.ts'], exclude: ['test/windows'], globalSetup: [] },
      },
      {
        extends: true,
        test: { name: 'windows', include: ['test/windows/*.test.ts'], testTimeout: 600_000, globalSetup: [] },
      },
    ],
  },
});
