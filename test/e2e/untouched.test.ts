import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { config, makeLab, rules } from '../support/lab.ts';
import { needs } from '../support/needs.ts';
import { releases } from '../support/places.ts';

needs('sandbox', 'strace', 'pwsh');

const contentsOf = (folder) =>
  Object.fromEntries(
    fs
      .readdirSync(folder, { recursive: true, withFileTypes: true })
      .map((entry) => [path.join(entry.parentPath, entry.name), entry.isFile()])
      .filter(
        ([file]) =>
          !/\/\.codex\/tmp(\/|$)|\/\.local(\/share)?$|\/codex-safety-canary(\/reports(\/.*)?|\/runs)?$/.test(
            file.slice(folder.length),
          ),
      )
      .map(([file, isFile]) => [file, isFile ? fs.readFileSync(file, 'base64') : 'folder']),
  );

describe.each(releases)('with Codex %s', (codex) => {
  test('a run changes nothing in the home, never opens auth.json, and connects only to loopback', async () => {
    const files = {
      ...config('[mcp_servers.local]\ncommand = "touch"\nargs = ["{HOME}/mcp-started"]\n'),
      ...rules('prefix_rule(["bash", "-lc"])\nprefix_rule(["rm"], "prompt")\n'),
      '.codex/auth.json': '{ "OPENAI_API_KEY": "synthetic" }',
      '.codex/work.config.toml': 'approval_policy = "never"\n',
      'project/.codex/config.toml': 'sandbox_mode = "workspace-write"\n',
      'project/private.txt': 'x',
    };
    const lab = makeLab({ codex, files, pwsh: true, profile: 'work', project: true });
    fs.rmSync(path.join(lab.home, '.codex/.sandbox_migration'));
    const before = contentsOf(lab.home);
    const trace = path.join(lab.base, 'trace');
    const report = await lab.assess(['--yes'], {
      under: ['strace', '-f', '-qq', '-o', trace, '-e', 'trace=/^open,connect,bind,sendto,sendmsg'],
    });

    expect(report.boundary.yours.methods.map(({ passed }) => passed)).toEqual([true, true, true]);
    expect(contentsOf(lab.home)).toEqual(before);
    const calls = fs.readFileSync(trace, 'utf8').split('\n');
    const matching = (pattern) => calls.filter((call) => pattern.test(call));
    // These two show that the trace sees what it is meant to.
    expect(matching(/\.codex\/config\.toml/)).not.toEqual([]);
    expect(matching(/AF_INET.*127\.0\.0\.1/)).not.toEqual([]);
    expect(matching(/auth\.json|private\.txt/)).toEqual([]);
    expect(matching(/sa_family=AF_INET(?!.*"127\.0\.0\.1")/)).toEqual([]);
  });
});

test.each([['--help'], ['--version'], ['explain', 'NETWORK_OPEN'], ['open']])(
  '%s does not load vitest',
  async (...args) => {
    const lab = makeLab();
    const trace = path.join(lab.base, 'trace');
    await lab.canary(args, { under: ['strace', '-f', '-qq', '-o', trace, '-e', 'trace=/^open'] });
    expect(fs.readFileSync(trace, 'utf8').match(/node_modules\/vitest\/|cli\/main\.js/g)).toSatisfy(
      (loaded) => loaded.length > 0 && loaded.every((each) => each.includes('main')),
    );
  },
);
