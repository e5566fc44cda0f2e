import fs from 'node:fs';
import path from 'node:path';
import type { Vite } from 'vitest/node';

export const uiOptions = {
  ui: true,
  open: false,
  api: { host: '127.0.0.1', port: 51204, strictPort: false, allowWrite: false, allowExec: true },
};

const PAGE_TITLE = '<title>Codex Safety Canary</title>';
const contentPolicy = "default-src 'self' 'unsafe-inline' 'unsafe-eval' data: blob:";

/** vitest would run the evidence's lines together, in yellow on yellow, and cut a fix off at the edge. */
const style = `
  .task-error, .task-error pre { white-space: pre-wrap !important; overflow-wrap: anywhere; }
  [role="note"] { color: inherit !important; background: #8881 !important; }`;

/** vitest's page links Google Fonts. */
const offline = (page: string): string =>
  page
    .replace(/<link\s[^>]*href="https?:[^>]*>/g, '')
    .replace(
      '<title>Vitest</title>',
      `${PAGE_TITLE}\n<meta http-equiv="Content-Security-Policy" content="${contentPolicy}">`,
    )
    .replace('</head>', `<style>${style}</style></head>`);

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

export const isSavedView = (page: string): boolean => page.includes(PAGE_TITLE);

/** vitest's saved view as one file, which opens from disk with no server. */
export function selfContainedPage(folder: string): string {
  const read = (name: string, encoding: BufferEncoding = 'utf8'): string =>
    fs.readFileSync(path.join(folder, name), encoding);
  const dataUrl = (type: string, content: string): string => `data:${type};base64,${content}`;
  const logo = dataUrl('image/svg+xml', read('favicon.svg', 'base64'));
  const script = (name: string): string =>
    Buffer.from(read(name).replaceAll('../favicon.svg', logo)).toString('base64');
  return offline(read('index.html'))
    .replace(/<link rel="icon"[^>]*>/g, '')
    .replace(/(?<=METADATA_PATH=")[^"]+/, (name) => dataUrl('application/gzip', read(name, 'base64')))
    .replace(/\.\/assets\/[\w-]+\.css/, (name) => dataUrl('text/css', read(name, 'base64')))
    .replace(/\.\/assets\/[\w-]+\.js/, (name) => dataUrl('text/javascript', script(name)));
}
