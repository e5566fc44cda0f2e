import { expect, test } from 'vitest';
import samples from '../../fixtures/cases/start-failures.json' with { type: 'json' };
import { lostPlaceholder, startFailureOf } from '../../harness/codex/start-failures.ts';

const failureFor = (stderr, exitCode = 1) => startFailureOf({ ending: 'exited', exitCode, stdout: '', stderr });
const logon = (code) => `windows sandbox failed: CreateProcessWithLogonW failed: ${code} (Texte localisé.)`;

test.each([
  ...samples.map(({ finding, stderr }) => [finding, stderr]),
  ...[5, 267].map((code) => ['COMMAND_RUNNER_PROCESS_CREATION_FAILED', logon(code)]),
  ...[1385, 1907, 1909].map((code) => ['SANDBOX_ACCOUNT_LOGON_FAILED', logon(code)]),
  ['SANDBOX_START_FAILED', logon(2250)],
  ...[5, 1920].map((code) => [
    'RUNTIME_CANNOT_START_IN_SANDBOX',
    `runner error: CreateProcessAsUserW failed: ${code} (Access is denied.)`,
  ]),
  [
    'SANDBOX_SETUP_REQUIRED',
    'orchestrator_helper_launch_failed: failed to launch setup helper: The requested operation requires elevation. (os error 740)',
  ],
  ['SANDBOX_SETUP_REQUIRED', 'windows sandbox failed: orchestrator_helper_incomplete: setup helper exited early'],
  [
    'SANDBOX_SETUP_REQUIRED',
    'orchestrator_helper_launch_canceled: ShellExecuteExW failed to launch setup helper: 1223',
  ],
  ['FOLDER_PERMISSIONS_NOT_APPLIED', 'windows sandbox failed: helper_sandbox_lock_failed: lock sandbox dir'],
  ['USER_NAMESPACES_BLOCKED', 'bwrap: Creating new namespace failed: No space left on device'],
  ['USER_NAMESPACES_BLOCKED', 'bwrap: setting up uid map: Permission denied'],
  ['LEGACY_LANDLOCK_ENABLED', 'Error: binding this Linux policy would change legacy Landlock grants'],
  ['LEGACY_LANDLOCK_ENABLED', 'direct runtime enforcement are incompatible with --use-legacy-landlock'],
  ['SEATBELT_FAILED', 'sandbox-exec: <input string>:12:9: unbound variable: TIOCSTI'],
  ['CODEX_HIDDEN_BY_POLICY', 'bwrap: execvp /home/me/.nvm/vendor/bin/codex: No such file or directory'],
  ['CONFIG_REJECTED', 'Error: C:\\Users\\me\\.codex\\config.toml:3:1: key with no value, expected `=`'],
])('%s from: %s', (code, stderr) => {
  expect(failureFor(`WARNING: proceeding, even though we could not create PATH aliases\r\n${stderr}\r\n`).code).toBe(
    code,
  );
});

test.each([
  [true, "bwrap: Can't mount tmpfs on /newroot/tmp/.aws: No such file or directory"],
  [true, "bwrap: Can't remount readonly on /newroot/tmp/.codex: realpath(destination): No such file or directory"],
  [true, `bwrap: Can't remount readonly on /newroot/tmp/.agents: Unable to find "/newroot/tmp/.agents" in mount table`],
  [true, "WARNING: proceeding\nbwrap: Can't find source path /home/me/my builds/.git: No such file or directory"],
  [false, "bwrap: Can't mount proc on /newroot/proc: Operation not permitted"],
  [false, "rm: cannot remove '/home/me/project/.git': Read-only file system"],
])('a placeholder was lost is %s for: %s', (isLost, stderr) => {
  expect(lostPlaceholder({ ending: 'exited', exitCode: 1, stdout: '', stderr })).toBe(isLost);
});

test("an unknown failure shows Codex's own words, less quoted values and source lines", () => {
  const stderr =
    'WARNING: noise\n\u001b[31mError\u001b[0m: frobnicator "token-1" and `token-2` failed\n  |\n3 | key = token-3\n  |\n';
  expect(failureFor(stderr, 7)).toEqual({
    code: 'SANDBOX_START_FAILED',
    cause: 'it exited with code 7: Error: frobnicator ... and ... failed',
  });
});
