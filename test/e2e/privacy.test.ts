import fs from 'node:fs';
import path from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { config, listing, makeLab, rules } from '../support/lab.ts';
import { needs } from '../support/needs.ts';

needs('sandbox');

const secret = fc
  .tuple(fc.constantFrom('sk-', 'ghp_', 'AKIA', ''), fc.stringMatching(/^[A-Za-z0-9]{20}$/))
  .map(([prefix, rest]) => `${prefix}Zq${rest}`);
const userName = fc.constantFrom('al', 'pass', 'ok', 'gap', 'Ünal Ö', '::error::x', '<b>&amp;|');

/** Ways to spoil the inputs, each of which makes Codex or a parser quote the secret back. */
const spoilers = [
  () => ({}),
  (token) => ({ config: `api_key = "${token}\n` }),
  (token) => ({ config: `sandbox_mode = "${token}"\n` }),
  (token) => ({ config: `approval_policy = "a\`b ${token}"\n` }),
  (token) => ({ config: `model_providers = "x\\"${token}"\n` }),
  (token) => ({ config: `profile = "${token}"\n` }),
  (token) => ({ config: `model_provider = "${token}"\n` }),
  (token) => ({ rule: `prefix_rule(["curl", "${token}"` }),
  (token) => ({ rule: `prefix_rule(["curl"], "${token}")` }),
  (token) => ({ rule: `prefix_rule(["curl", "${token}"], match = ["wget ${token}"])` }),
  (token) => ({ rule: `fail("${token}")` }),
  () => ({ config: 'sandbox_mode = "danger-full-access"\n' }),
];

async function outputsFor(name, token, spoiler) {
  const spoilt = spoiler(token);
  const files = {
    ...config(
      `${spoilt.config ?? ''}# ${token}\n[sandbox_workspace_write]\nwritable_roots = ["{HOME}/${name}-builds"]\n[mcp_servers.${token}]\ncommand = "${token}"\nenv = { sandbox_mode = "${token}" }\n[shell_environment_policy.set]\nTOKEN = "${token}"\n`,
    ),
    ...rules(
      `prefix_rule(["curl", "-H", "Bearer ${token}"], justification = "${token}")\nprefix_rule(["git", "${token}"])\nprefix_rule(["KEY=${token}", "make"])\nprefix_rule(["{HOME}/bin/tool"])\n${spoilt.rule ?? ''}`,
      `${name}.rules`,
    ),
    [`.codex/rules/${name}.rules.txt`]: token,
    '.codex/auth.json': token,
    '.codex/hooks.json': `{"hooks":{"Stop":[{"hooks":[{"type":"command","command":"${token}"}]}]}}`,
    'project/.codex/config.toml': `developer_instructions = "${token}"\n`,
    'waivers.toml': `# ${token}\n[[waiver]]\nfinding = "NETWORK_OPEN"\nreason = "ask ${name}"\n`,
    'team.canary.ts': `import { claim, expect } from 'codex-safety-canary';\nclaim('team.a', 'for ${name}', () => expect('${name}').toBe(import.meta.url));`,
  };
  const lab = makeLab({
    homeName: name,
    files,
    project: true,
    env: { USER: name, LOGNAME: name, OPENAI_API_KEY: token, VITE_KEY: token },
  });
  const summary = path.join(lab.base, 'summary.md');
  const args = ['--yes', '--waivers', 'waivers.toml', '--suite', 'team.canary.ts'];
  const { stdout, stderr } = await lab.canary(args, { env: { GITHUB_ACTIONS: 'true', GITHUB_STEP_SUMMARY: summary } });
  const [junit, supportJson, supportText, ...detailed] = listing(lab.reports).map((file) =>
    fs.readFileSync(path.join(lab.reports, file), 'utf8'),
  );
  const commands = `${stdout}\n${stderr}`.split('\n').filter((line) => line.trim().startsWith('::'));
  const shared = [junit, supportJson, supportText, fs.readFileSync(summary, 'utf8'), commands.join('\n')];
  return { lab, shared, all: [...shared, ...detailed, stdout, stderr] };
}

const timeless = (text) => text.replace(/\d{4}-\d\d-\d\dT[\d:.]+Z?/g, '');

test.each(spoilers.map((spoiler, index) => [index, spoiler]))(
  'no secret reaches any output, and nothing of the user reaches a shared one (inputs %i)',
  async (index, spoiler) => {
    const [[name, token]] = fc.sample(fc.tuple(userName, secret), { seed: index, numRuns: 1, unbiased: true });
    const [planted, plain] = await Promise.all([
      outputsFor(name, token, spoiler),
      outputsFor('someone', 'nothing', spoiler),
    ]);
    expect(
      planted.all
        .filter((text) => text.includes(token))
        .map((text) => text.split('\n').find((line) => line.includes(token))),
    ).toEqual([]);
    // A search could not tell a user called "pass" from a verdict. Being the same for any user is the stronger test.
    expect(planted.shared.map(timeless)).toEqual(plain.shared.map(timeless));
    expect(plain.shared.join()).not.toMatch(/someone|lab-/);
    expect(plain.all.join()).toContain(plain.lab.home);
  },
);
