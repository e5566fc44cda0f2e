import { describe } from 'vitest';
import { claim, plan } from '../harness/runner/claim.ts';

const installations = [
  { id: 'active', name: 'The active CLI', which: 'activeCli' },
  ...(plan?.otherBundle ? [{ id: 'tested', name: 'The tested bundle', which: 'tested' } as const] : []),
] as const;

for (const { id, name, which } of installations) {
  describe.concurrent(name, () => {
    claim(`bundle.${id}.found`, 'is found, and runs', async ({ machine, observe, expect }) => {
      expect(await observe(machine[which].observe('found'))).toHold();
    });

    claim(
      `bundle.${id}.layout`,
      'is installed in a layout that the Canary knows',
      async ({ machine, observe, expect }) => {
        expect(await observe(machine[which].observe('layout'))).toHold();
      },
    );

    claim(
      `bundle.${id}.helpers`,
      'has the helpers that its sandbox backend needs',
      async ({ machine, observe, expect }) => {
        expect(await observe(machine[which].observe('helpers'))).toHold();
      },
    );

    claim(
      `bundle.${id}.startup`,
      'starts its sandbox, and echoes a random marker through it',
      async ({ machine, observe, expect }) => {
        expect(await observe(machine[which].startup())).toHold();
      },
    );
  });
}

if (plan?.doctor) {
  claim('bundle.doctor', '`codex doctor` gives a hint about the sandbox', async ({ machine, observe, expect }) => {
    expect(await observe(machine.doctor())).toHold();
  });
}
