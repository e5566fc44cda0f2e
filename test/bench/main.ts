// Times the installed command against the serial baseline. Usage: npm run bench [-- --wine]
import os from 'node:os';
import path from 'node:path';
import { execa } from 'execa';
import { startChromium, uiAddress } from '../support/browser.ts';
import { packTarball } from '../support/checkout.ts';
import setUp from '../support/global-setup.ts';
import { config, makeLab, newFolder, writeFiles } from '../support/lab.ts';
import { pinnedRelease, root } from '../support/places.ts';
import { packageOf, startWine } from '../windows/wine.ts';
import { runBaseline } from './baseline.ts';
import { large, ordinary } from './inputs.ts';
import { median, resourcesOf } from './resources.ts';

const ROUNDS = 15;

async function succeeding(running) {
  const result = await running;
  if (result.exitCode !== 0) throw new Error(`A timed command failed:\n${result.stdout}\n${result.stderr}`);
  return result;
}

async function install() {
  const project = newFolder('installed-');
  writeFiles(project, { 'package.json': '{}' });
  await execa('npm', ['install', await packTarball()], { cwd: project });
  return path.join(project, 'node_modules/.bin/codex-safety-canary');
}

/** Each round runs every case once, so that a slow spell of the machine falls on all alike. The first only warms up. */
async function medianSeconds(cases) {
  const samples = Object.fromEntries(Object.keys(cases).map((name) => [name, []]));
  for (let round = 0; round <= ROUNDS; round++) {
    for (const [name, run] of Object.entries(cases)) {
      const started = performance.now();
      const afterwards = await run();
      if (round > 0) samples[name].push((performance.now() - started) / 1000);
      if (typeof afterwards === 'function') await afterwards();
    }
  }
  return Object.fromEntries(Object.entries(samples).map(([name, seconds]) => [name, median(seconds)]));
}

async function countLaunches(files, command) {
  const lab = makeLab({ files, pwsh: true });
  await lab.useStandIn('none');
  await succeeding(lab.start([command, '--yes']));
  const launches = lab.launches();
  return `${launches.length}, of which ${launches.filter(({ args }) => args[0] === 'sandbox').length} start a sandbox`;
}

async function wineSeconds() {
  const wine = await startWine();
  wine.usePowerShell('real');
  const user = wine.newUser({
    files: { ...ordinary, ...config('[windows]\nsandbox = "unelevated"\n') },
    searchPath: [`${packageOf(pinnedRelease)}\\bin`],
  });
  return medianSeconds({
    'Wine: a bare `node -e 0`': () => wine.run(['C:\\node\\node.exe', '-e', '0']),
    'Wine: the full assessment': () => user.assess(),
  });
}

const tearDown = await setUp({ provide() {} });
const browser = await startChromium();
try {
  const command = await install();
  const [lab, largeLab] = [ordinary, large].map((files) =>
    makeLab({ files, pwsh: true, env: { BROWSER: 'true', POWERSHELL_TELEMETRY_OPTOUT: '1' } }),
  );
  const canary =
    (...args) =>
    () =>
      succeeding(lab.start([command, ...args]));
  const seconds = await medianSeconds({
    'the baseline': () => runBaseline(lab),
    'the full assessment': canary('--yes'),
    '--only rules': canary('--only', 'rules'),
    '--only environment': canary('--only', 'environment'),
    'large inputs': () => succeeding(largeLab.start([command, '--yes'])),
    'npm run canary': () =>
      succeeding(
        lab.start(['npm', '--prefix', root, 'run', 'canary', '--', '--yes'], {
          env: { npm_config_update_notifier: 'false' },
        }),
      ),
    async '--ui, to first paint'() {
      const running = lab.start([command, '--yes', '--ui']);
      const [page, address] = await Promise.all([browser.newPage(), uiAddress(running)]);
      await page.goto(address);
      await page.getByTestId('explorer-item').first().waitFor();
      return () => Promise.all([page.close(), running.kill('SIGINT'), running]);
    },
    'suggest-rules': canary('suggest-rules'),
    diff: () => lab.start([command, 'diff']),
    'node -e 0': () => succeeding(lab.start(['node', '-e', '0'])),
    '--help': canary('--help'),
    '--version': canary('--version'),
    explain: canary('explain', 'BOUNDARY_GAP'),
    open: canary('open'),
  });

  const yardsticks = {
    'large inputs': 'the full assessment',
    ...Object.fromEntries(['--help', '--version', 'explain', 'open'].map((name) => [name, 'node -e 0'])),
  };
  console.log(
    `${os.cpus()[0].model}, ${os.availableParallelism()} cores, Node ${process.versions.node}, Codex ${pinnedRelease}. Median of ${ROUNDS}.\n`,
  );
  for (const [name, time] of Object.entries(seconds)) {
    const yardstick = yardsticks[name] ?? 'the baseline';
    console.log(
      `${name.padEnd(28)}${time.toFixed(2).padStart(6)} s  ${(time / seconds[yardstick]).toFixed(2)} of ${yardstick}`,
    );
  }
  const [used, usedOnLarge] = [await resourcesOf(lab, command, ROUNDS), await resourcesOf(largeLab, command, ROUNDS)];
  console.log(`\nPeak memory: ${used.peakMegabytes} MB; ${usedOnLarge.peakMegabytes} MB on large inputs`);
  console.log(
    `Processor time: ${used.ownSeconds.toFixed(2)} s in the Canary's process, ${used.launchedSeconds.toFixed(2)} s in what it launches`,
  );
  console.log(
    `Launches of Codex: ${await countLaunches(ordinary, command)}; on large inputs ${await countLaunches(large, command)}`,
  );
  if (process.argv.includes('--wine'))
    for (const [name, time] of Object.entries(await wineSeconds()))
      console.log(`${name.padEnd(28)}${time.toFixed(2).padStart(6)} s`);
} finally {
  await browser.close();
  tearDown();
}
