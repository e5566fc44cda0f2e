import fs from 'node:fs';
import path from 'node:path';
import type { Vite } from 'vitest/node';

export const uiOptions = {
  ui: true,
  open: false,
  api: { host: '127.0.0.1', port: 51204, strictPort: false, allowWrite: false, allowExec: true },
};

const contentPolicy = "default-src 'self' 'unsafe-inline' 'unsafe-eval' data: blob:";

/** vitest's page links Google Fonts. Evidence is several lines, which its stylesheet would run together. */
const offline = (page: string): string =>
  page
    .replace(/<link\s[^>]*href="https?:[^>]*>/g, '')
    .replace(
      '<title>Vitest</title>',
      `<title>Codex Safety Canary</title>\n<meta http-equiv="Content-Security-Policy" content="${contentPolicy}">`,
    )
    .replace(
      '</head>',
      '<style>[role="note"], .test-error pre { white-space: pre-wrap; overflow-wrap: anywhere; }</style></head>',
    );

export const uiPlugin: Vite.Plugin = {
  name: 'codex-safety-canary:offline-page',
  configureServer(server): void {
    server.middlewares.use((request, response, next) => {
      const route = request.url?.split('?')[0];
      // vite's own route for this would start the user's editor on any file.
      if (route?.toLowerCase().startsWith('/__open-in-editor')) return void response.writeHead(403).end();
      if (route !== '/__vitest__/') return next();
      // vitest's handler, which comes next, writes the whole page in one call.
      const write = response.write.bind(response);
      response.write = (page: string): boolean => write(offline(page));
      next();
    });
  },
};

/** vitest's saved view as one file, which opens from disk with no server. */
export function selfContainedPage(folder: string): string {
  const read = (name: string, encoding: BufferEncoding): string => fs.readFileSync(path.join(folder, name), encoding);
  const dataUrl = (type: string, name: string): string => `data:${type};base64,${read(name, 'base64')}`;
  return offline(read('index.html', 'utf8'))
    .replace(/<link rel="icon"[^>]*>/g, '')
    .replace(/(?<=METADATA_PATH=")[^"]+/, (name) => dataUrl('application/gzip', name))
    .replace(/\.\/assets\/[\w-]+\.js/, (name) => dataUrl('text/javascript', name))
    .replace(/\.\/assets\/[\w-]+\.css/, (name) => dataUrl('text/css', name));
}
