import fs from 'node:fs';
import path from 'node:path';
import { root } from './places.ts';

export const readProjectFile = (file) => fs.readFileSync(path.join(root, file), 'utf8');

/** The first fenced block of a language. */
export const exampleIn = (file, language) =>
  new RegExp(`\`\`\`${language}\\n([\\s\\S]*?)\`\`\``).exec(readProjectFile(file))[1];
