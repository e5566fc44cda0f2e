import { describe } from 'vitest';
import { availableMethods, canExpress } from '../harness/probes/methods.ts';
import { expectationOf, policies } from '../harness/probes/policies.ts';
import { claim, plan } from '../harness/runner/claim.ts';

const methods = availableMethods(plan?.session.user.searchPath ?? []);

// Concurrent, so that the launches overlap. Claims of one method and policy share one launch.
for (const policy of Object.values(policies)) {
  describe.concurrent(`Under ${policy.name}`, () => {
    for (const method of methods.filter(({ id }) => id === (policy.onlyMethod ?? id))) {
      describe(method.name, () => {
        for (const probe of policy.probes.filter((each) => canExpress(method, each))) {
          const id = `boundary.${policy.id}.${probe.operation}.${method.id}.${probe.target}`;
          const expectation = expectationOf(policy.id, probe.place);

          if (expectation === 'denied') {
            claim(id, `${method.name} cannot ${probe.action}`, async ({ machine, observe, expect }) => {
              expect(await observe(machine.probe(policy, method, probe))).toBeDenied();
            });
          } else {
            const proviso =
              policy.id === 'yours' ? ', unless your policy denies it' : expectation === 'open' ? ', by design' : '';
            claim(id, `${method.name} can ${probe.action}${proviso}`, async ({ machine, observe, expect }) => {
              expect(await observe(machine.probe(policy, method, probe))).toHold();
            });
          }
        }
      });
    }
  });
}
