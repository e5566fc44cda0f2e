import { parse } from 'smol-toml';
import { expect, test } from 'vitest';
import { strayKeys } from '../../harness/codex/config/stray-keys.ts';

const straysIn = (text) =>
  strayKeys({ file: 'config.toml', values: parse(text) }).map(({ key, meant }) => `${key} > ${meant}`);

test.each([
  ['sandboxMode = "x"', 'sandboxMode > sandbox_mode'],
  ['Sandbox-Mode = "x"', 'Sandbox-Mode > sandbox_mode'],
  ['sandbox = "x"', 'sandbox > sandbox_mode'],
  ['default_permission = "x"', 'default_permission > default_permissions'],
  ['writable_roots = []', 'writable_roots > sandbox_workspace_write.writable_roots'],
  [
    '[sandbox_workspace_write]\nwriteable_roots = []',
    'sandbox_workspace_write.writeable_roots > sandbox_workspace_write.writable_roots',
  ],
  ['[sandbox_workspace_write]\nsandbox_mode = "x"', 'sandbox_workspace_write.sandbox_mode > sandbox_mode'],
  ['[projects."/private"]\napproval_policy = "x"', 'projects.*.approval_policy > approval_policy'],
  ['[window]\nsandbox = "elevated"', 'window > windows'],
  ['[windows]\nsandbx = "elevated"', 'windows.sandbx > windows.sandbox'],
  ['[permissions.p]\nextend = ":workspace"', 'permissions.*.extend > permissions.*.extends'],
])('%j', (text, stray) => {
  expect(straysIn(text)).toEqual([stray]);
});

test('a right config has none', () => {
  const text = `sandbox_mode = "read-only"
    model = "x"
    constructor = 1
    windows = { sandbox = "elevated", sandbox_private_desktop = true }
    sandbox_workspace_write = { network_access = true, exclude_slash_tmp = true }
    approval_policy = { granular = { sandbox_approval = true } }
    permissions.p = { description = "x", extends = ":workspace", network = { enabled = true } }
    profiles.old = { sandbox_mode = "read-only" }
    apps.one = { approvals_reviewer = "user" }`;
  expect(straysIn(text)).toEqual([]);
});
