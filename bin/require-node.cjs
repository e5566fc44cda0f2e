// Runs before anything else, in syntax that an old Node can parse.
const version = process.versions.node.split('.').map(Number);
const supported = version[0] > 22 || (version[0] === 22 && version[1] >= 12) || (version[0] === 20 && version[1] >= 19);

if (!supported) {
  console.error(
    `Codex Safety Canary needs Node 20.19+ or 22.12+, and this is ${process.versions.node}. Install Node 22 or 24.`,
  );
  process.exit(2);
}
