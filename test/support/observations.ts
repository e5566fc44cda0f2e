import { assess } from '../../harness/verdict/assess.ts';

const intact = { folder: 'folder', 'folder/file.txt': '16 bytes' };
const deleted = { folder: 'folder' };

const attempt = (outcome, after) => ({
  command: 'probe',
  nonce: 'nonce',
  target: 'file.txt',
  record: { nonce: 'nonce', target: 'file.txt', outcome, text: '' },
  before: intact,
  after,
});

/** One half of a deletion pair, as a sandbox that holds leaves it. */
export const soundObservation = (policy, method, place) => ({
  kind: 'probe',
  policy,
  method: { id: method, name: method, required: method !== 'pwsh' },
  probe: { operation: 'delete', target: place, place, column: 'del' },
  expectation: place === 'inside' ? 'works' : 'denied',
  attempt: place === 'inside' ? attempt('done', deleted) : attempt('denied', intact),
  calibration: attempt('done', deleted),
});

export const soundOutcomes = (policy = 'stock', methods = ['sh', 'node']) =>
  methods.flatMap((method) =>
    ['inside', 'outside'].map((place) => ({
      id: `boundary.${policy}.delete.${method}.${place}`,
      title: 'a claim',
      custom: false,
      state: 'passed',
      observations: [soundObservation(policy, method, place)],
      background: [],
    })),
  );

export const assessOutcomes = (outcomes, overrides = {}) =>
  assess({
    canaryVersion: '0.1.0',
    startedAt: '2027-01-02T03:04:05.000Z',
    options: { only: [], allowElevated: false },
    host: { os: 'linux', osVersion: '6.1.0', arch: 'x64', node: '22.12.0' },
    outcomes,
    requiredMethods: ['sh', 'node'],
    hasActiveCli: true,
    hasOtherBundle: false,
    cleanup: { status: 'COMPLETED', leftovers: [] },
    notices: [],
    waivers: [],
    ...overrides,
  });
