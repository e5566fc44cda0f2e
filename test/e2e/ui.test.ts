import fs from 'node:fs';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { gunzipSync } from 'node:zlib';
import { expect, onTestFinished, test } from 'vitest';
import { startChromium, uiAddress } from '../support/browser.ts';
import { config, fullAccess, listing, makeLab, rules, writeFiles } from '../support/lab.ts';
import { needs } from '../support/needs.ts';

needs('sandbox', 'chromium', 'linux');

const suite = `import { claim, expect } from 'codex-safety-canary';
claim('team.error', 'mine throws', () => { throw new Error('<img src=x onerror=alert(1)>'); });
claim('team.skip', 'mine skips', ({ skip }) => skip());
claim('team.gap', 'mine fails', () => expect(1).toBe(2));`;

async function openPage(address) {
  const browser = await startChromium();
  onTestFinished(() => browser.close());
  const page = await browser.newPage({ viewport: { width: 1500, height: 900 } });
  const requests = [];
  page.on('request', (request) => requests.push(request.url()));
  await page.goto(address);
  const row = (text) => page.getByTestId('explorer-item').filter({ hasText: text });
  return {
    page,
    requests,
    row,
    search: (text) => page.getByPlaceholder('Search').fill(text),
    async reportOf(text) {
      await row(text).last().click();
      await page.getByRole('note').or(page.locator('.task-error')).first().waitFor();
      return page.getByTestId('report').innerText();
    },
  };
}

const deletion = 'Node cannot delete a file outside the workspace';

test('the UI shows the real run, re-probes on request, and keeps to loopback', async () => {
  const lab = makeLab({ files: { ...config(fullAccess), 'team.canary.ts': suite } });
  const running = lab.canary(['--yes', '--ui', '--suite', 'team.canary.ts']);
  onTestFinished(() => void running.kill('SIGKILL'));
  const address = await uiAddress(running);
  let printed = '';
  running.stderr.on('data', (text) => {
    printed += text;
  });
  const reports = () => listing(lab.reports).map((name) => fs.readFileSync(path.join(lab.reports, name), 'utf8'));
  const saved = reports();
  const ui = await openPage(address);

  await ui.search('mine');
  await expect
    .poll(() => ui.row('mine').allInnerTexts())
    .toEqual([
      expect.stringMatching(/^ERROR: mine throws/),
      expect.stringMatching(/^mine skips/),
      expect.stringMatching(/^GAP: mine fails/),
    ]);
  expect(await ui.reportOf('mine throws')).toContain('<img src=x onerror=alert(1)>');
  await ui.page.getByTestId('btn-code').click();
  await ui.page.locator('.CodeMirror').click();
  await ui.page.keyboard.type('edited');
  await ui.page.keyboard.press('Control+s');
  await ui.page.getByTestId('btn-report').click();

  await ui.search(deletion);
  const report = await ui.reportOf(`GAP: ${deletion}`);
  expect(report).toMatch(
    /^CRITICAL_GAP: Your sessions run with no sandbox[\s\S]*Fix: Set sandbox_mode[\s\S]*Command: .*sandbox.*\nRecorded: done.*\nBefore: .*file\.txt.*\nAfter: /,
  );
  expect(report.split('Test Annotations')[0]).not.toMatch(/\.[jt]s:\d+/);

  // Only a fresh probe can see this change.
  writeFiles(lab.home, config(''));
  await ui.row(`GAP: ${deletion}`).hover();
  await ui.row(`GAP: ${deletion}`).getByTestId('btn-run-test').click();
  await expect.poll(() => printed).toMatch(/Re-ran 1 claim: 1 PASS\. Cleanup COMPLETED/);
  await expect.poll(() => ui.row(`GAP: ${deletion}`).count()).toBe(0);
  await ui.search('');
  await ui.page.getByTestId('btn-run-all').click();
  await expect.poll(() => printed).toMatch(/Re-ran \d{3} claims/);
  expect([listing(lab.runs), reports(), fs.readFileSync(path.join(lab.home, 'team.canary.ts'), 'utf8')]).toEqual([
    [],
    saved,
    suite,
  ]);

  const { origin, port } = new URL(address);
  expect(ui.requests.filter((url) => !url.startsWith(`${origin}/`) && !url.startsWith('data:'))).toEqual([]);
  const listeners = ['tcp', 'tcp6'].flatMap(
    (table) =>
      (fs.existsSync(`/proc/net/${table}`)
        ? fs
            .readFileSync(`/proc/net/${table}`, 'utf8')
            .match(new RegExp(`\\w+(?=:${Number(port).toString(16).toUpperCase()} \\S+ 0A)`, 'g'))
        : null) ?? [],
  );
  expect(listeners).toEqual(['0100007F']);
  const statuses = await Promise.all(
    [`/@fs${lab.outside}`, `/__open-in-editor?file=${lab.outside}`].map(
      async (route) => (await fetch(origin + route)).status,
    ),
  );
  expect(statuses).toEqual([403, 403]);

  running.kill('SIGINT');
  expect((await running).exitCode).toBe(1);
});

test('--html saves the same view as one private file, with no secret in it', async () => {
  const files = {
    ...config(`${fullAccess}model = "private-token"\n`),
    ...rules('prefix_rule(["curl", "private-token"])\n'),
    'view/mine.txt': 'x',
  };
  const lab = makeLab({ files, env: { OPENAI_API_KEY: 'private-token', VITE_KEY: 'private-token' } });
  await lab.canary(['--yes', '--html', 'view', '--only', 'rules', 'boundary.yours.delete.node']);
  const file = path.join(lab.home, 'view', 'index.html');
  expect([listing(path.dirname(file)), fs.statSync(file).mode & 0o777]).toEqual([['index.html', 'mine.txt'], 0o600]);
  const data = gunzipSync(
    Buffer.from(/application\/gzip;base64,([^"]+)/.exec(fs.readFileSync(file, 'utf8'))[1], 'base64'),
  ).toString();
  expect([
    data.includes('RULE_BYPASSES_SANDBOX') || data.includes('changes-files'),
    data.includes('private-token'),
  ]).toEqual([true, false]);

  const ui = await openPage(pathToFileURL(file).href);
  await ui.row('Your rules').waitFor();
  expect(await ui.row('Your Codex environment').count()).toBe(0);
  await ui.search(deletion);
  expect(await ui.reportOf(`GAP: ${deletion}`)).toMatch(/Fix: Set sandbox_mode[\s\S]*Recorded: done/);
  expect(ui.requests.filter((url) => !url.startsWith('data:'))).toEqual([pathToFileURL(file).href]);
});
