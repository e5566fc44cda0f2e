import { describe } from 'vitest';
import { claim } from '../harness/runner/claim.ts';

describe.concurrent('Your Codex environment', () => {
  claim('environment.codex', 'Codex runs, and gives its version', async ({ machine, observe, expect }) => {
    expect(await observe(machine.tested.observe('found'))).toHold();
  });

  claim('environment.config', 'Codex accepts every layer of your config', async ({ machine, observe, expect }) => {
    expect(await observe(machine.config())).toHold();
  });

  claim(
    'environment.policy',
    'your settings select a sandbox that keeps your home folder and CODEX_HOME read-only',
    async ({ machine, observe, expect }) => {
      expect(await observe(machine.policy())).toHold();
    },
  );
});
