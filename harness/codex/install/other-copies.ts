import path from 'node:path';
import { localAppData } from '../../host/folders.ts';
import { childrenOf, isFile, realPath } from '../../host/paths.ts';
import { executableName, type Platform, platform } from '../../host/platform.ts';
import { readTextFile } from '../../host/text-file.ts';
import type { User } from '../../host/user.ts';
import type { Copy } from '../../model/installation.ts';
import { parseVersion } from '../releases.ts';
import { layoutOf, packageFolder } from './layouts.ts';

const editors = ['.vscode', '.vscode-insiders', '.vscode-server', '.cursor', '.windsurf'];

/** Every Codex in the places where its installers put one, once each. It launches none. */
export function findCopies(user: User): Copy[] {
  const standalone = path.join(user.codexHome, 'packages', 'standalone');
  const desktop = path.join(localAppData, 'OpenAI', 'Codex', 'bin');
  const byPlatform: Record<Platform, string[]> = {
    windows: [path.join(localAppData, 'Programs', 'OpenAI', 'Codex', 'bin'), desktop, ...childrenOf(desktop)],
    macos: ['/', user.home].map((root) => path.join(root, 'Applications', 'Codex.app', 'Contents', 'Resources')),
    linux: [],
  };
  const extensions = editors
    .flatMap((editor) => childrenOf(path.join(user.home, editor, 'extensions')))
    .filter((extension) => path.basename(extension).startsWith('openai.chatgpt-'))
    .flatMap((extension) => childrenOf(path.join(extension, 'bin')))
    // The Windows extension carries a Linux build too, for WSL.
    .filter((folder) => path.basename(folder).startsWith(platform));
  const folders = [
    path.join(standalone, 'current'),
    ...childrenOf(path.join(standalone, 'releases')),
    path.join(user.home, '.local'),
    ...byPlatform[platform],
    ...extensions,
  ];

  const executables = folders.flatMap(
    (folder) => ['bin', '.'].map((inner) => path.join(folder, inner, executableName('codex'))).find(isFile) ?? [],
  );
  return [...new Set(executables.map(realPath))].map((file) => ({
    path: file,
    layout: layoutOf(file),
    version: statedVersion(file),
  }));
}

/** From the package's manifest, or a release folder's name. */
function statedVersion(executable: string): string | undefined {
  const folder = packageFolder(executable);
  const manifest = readTextFile(path.join(folder, 'codex-package.json'), 1).text ?? '';
  const releaseName = layoutOf(executable) === 'standalone' ? path.basename(folder) : '';
  return parseVersion(/"version"\s*:\s*"([^"]*)"/.exec(manifest)?.[1] ?? releaseName);
}
