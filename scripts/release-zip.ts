// Builds the Windows ZIP, with its dependencies inside: the Codex desktop app's Node may have no npm.
// Usage: npm run release:zip [-- FOLDER [x64|arm64]]
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { execa } from 'execa';
import { zipSync } from 'fflate';
import { glob } from 'tinyglobby';

const [folder = 'release', cpu = 'x64'] = process.argv.slice(2);
const { name, version, files } = JSON.parse(fs.readFileSync('package.json', 'utf8')) as {
  name: string;
  version: string;
  files: string[];
};
const staging = fs.mkdtempSync(path.join(os.tmpdir(), 'canary-zip-'));

try {
  for (const item of [
    ...files,
    'codex-safety-canary.cmd',
    'README.md',
    'LICENSE',
    'package.json',
    'package-lock.json',
  ]) {
    fs.cpSync(item, path.join(staging, item), { recursive: true });
  }
  await execa(
    'npm',
    ['ci', '--prefix', staging, '--omit=dev', '--os=win32', `--cpu=${cpu}`, '--ignore-scripts', '--bin-links=false'],
    { cwd: staging },
  );

  const contents = (await glob('**', { cwd: staging, dot: true }))
    .sort()
    .map((file) => [`${name}/${file}`, fs.readFileSync(path.join(staging, file))]);
  const zip = path.join(folder, `${name}-${version}-windows-${cpu}.zip`);
  fs.mkdirSync(folder, { recursive: true });
  fs.writeFileSync(zip, zipSync(Object.fromEntries(contents)));
  console.log(zip);
} finally {
  fs.rmSync(staging, { recursive: true, force: true });
}
