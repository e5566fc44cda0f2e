// `npm run canary`. tsx rewrites every module that loads after it, which would double a short run,
// so the large libraries load first.
const isQuick = process.argv.some((word) => /^(-h|--help|-V|--version|explain|open|diff)$/.test(word));
if (!isQuick) await Promise.all([import('vitest/node'), import('execa')]);

await import('tsx');
await import('../harness/cli/main.ts');
