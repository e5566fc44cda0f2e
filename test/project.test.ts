import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { generatedDocs } from '../scripts/generated-docs.ts';
import { readProjectFile } from './support/docs.ts';
import { root } from './support/places.ts';

const filesIn = (folder, extension) =>
  fs
    .readdirSync(path.join(root, folder), { recursive: true })
    .filter((name) => name.endsWith(extension))
    .map((name) => path.join(folder, name));

test.each(Object.entries(generatedDocs))('%s is what `npm run docs` writes', (file, text) => {
  expect(readProjectFile(file)).toBe(text);
});

test('imports run one way, in the order of the architecture page', () => {
  const order = [...readProjectFile('docs/architecture.md').matchAll(/^\| `harness\/(\w+)\/`/gm)].map(
    ([, folder]) => folder,
  );
  const backward = order.flatMap((folder, rank) =>
    filesIn(`harness/${folder}`, '.ts').flatMap((file) =>
      [...readProjectFile(file).matchAll(/'(\.\.?\/[^']+\.ts)'/g)]
        .map(([, target]) => path.join(path.dirname(file), target).split(path.sep)[1])
        .filter((target) => !order.slice(0, rank + 1).includes(target))
        .map((target) => `${file} imports ${target}`),
    ),
  );
  expect([order.toSorted(), backward]).toEqual([
    fs
      .readdirSync(path.join(root, 'harness'))
      .filter((name) => !name.includes('.'))
      .sort(),
    [],
  ]);
});

test('every link between the docs leads somewhere', () => {
  const broken = ['README.md', ...filesIn('docs', '.md')].flatMap((file) =>
    [...readProjectFile(file).matchAll(/\]\((?!https:|#)([^)#]+)/g)]
      .map(([, target]) => path.join(root, path.dirname(file), target))
      .filter((target) => !fs.existsSync(target)),
  );
  expect(broken).toEqual([]);
});
