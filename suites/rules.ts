import { describe } from 'vitest';
import { deletionForms } from '../harness/rules/forms.ts';
import { claim } from '../harness/runner/claim.ts';

describe.concurrent('Your rules', () => {
  claim('rules.files', 'all load, as a session loads them', async ({ machine, observe, expect }) => {
    expect(await observe(machine.rules().then((rules) => rules.checker.files()))).toHold();
  });

  for (const form of deletionForms) {
    claim(
      `rules.form.${form.id}`,
      `do not let ${form.command} out of the sandbox`,
      async ({ machine, observe, expect }) => {
        expect(await observe(machine.rules().then((rules) => rules.form(form)))).toHold();
      },
    );
  }

  claim(
    'rules.spellings',
    'are checked against other ordinary spellings of a deletion',
    async ({ machine, observe, expect }) => {
      expect(await observe(machine.rules().then((rules) => rules.spellings()))).toHold();
    },
  );

  claim(
    'rules.allow',
    "allow nothing out of the sandbox that can change files or run the agent's code",
    async ({ machine, observe, expect }) => {
      expect(await observe(machine.rules().then((rules) => rules.allowRules()))).toHold();
    },
  );
});
