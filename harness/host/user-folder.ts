/** Where the command was typed. `npm run canary` moves to the checkout, and leaves that in INIT_CWD. */
export function userFolder(): string {
  const { INIT_CWD, npm_package_name } = process.env;
  return INIT_CWD && npm_package_name === 'codex-safety-canary' ? INIT_CWD : process.cwd();
}
