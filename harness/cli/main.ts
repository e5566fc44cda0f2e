import { Command, CommanderError } from 'commander';
import { UsageError } from '../host/errors.ts';
import { canaryVersion } from '../host/package.ts';
import { exit } from './exit.ts';
import { type AssessOptions, addOptions, userPath } from './options.ts';

// Each subcommand is imported when it is used, so that the quick ones never load vitest.
const program = addOptions(new Command('codex-safety-canary'))
  .description(
    'Checks whether your Codex CLI sandbox keeps commands inside the workspace, and what your rules stop or let out.',
  )
  .version(canaryVersion)
  .exitOverride()
  .addHelpText('after', '\nExit code: 0 no gap, 1 a gap, 2 no conclusion.');

const options = (): AssessOptions => program.opts<AssessOptions>();

program.action(async () => exit((await (await import('./assess.ts')).assessCommand(options())).exitCode));

program
  .command('menu')
  .description('choose what to do from a menu')
  .action(async () => exit(await (await import('./menu.ts')).menu(options())));

program
  .command('open')
  .description('open the latest report')
  .option('--support', 'the one for sharing')
  .action(async ({ support }: { support?: boolean }) =>
    (await import('./open.ts')).openLatest(support ? 'support' : 'detailed', options().reportsDir),
  );

program
  .command('explain <code>')
  .description('say what a finding means, and what to do')
  .action(async (code: string) => (await import('./explain.ts')).explain(code));

program
  .command('suggest-rules')
  .description('print rules for the deletions that yours do not cover')
  .action(async () => exit(await (await import('./suggest-rules.ts')).suggestRules(options())));

program
  .command('diff')
  .description('say what changed between two runs')
  .argument('[earlier]', 'a detailed report (default: the one before the latest)', userPath)
  .argument('[later]', 'another (default: the latest)', userPath)
  .action(async (earlier?: string, later?: string) =>
    exit((await import('./diff.ts')).diff(earlier, later, options().reportsDir)),
  );

program
  .command('github-action', { hidden: true })
  .description("the action's step, which takes its inputs from the environment")
  .action(async () => exit(await (await import('./github-action.ts')).githubAction(options())));

/** Whatever goes wrong is "no conclusion". Node's own code for a crash, 1, would read as a gap. */
async function fail(error: unknown): Promise<never> {
  if (error instanceof CommanderError) return exit(error.exitCode === 0 ? 0 : 2);
  const { plain } = await import('../reports/text.ts');
  if (error instanceof UsageError) console.error(plain(error.message));
  else console.error('The Canary failed, with no conclusion. Please report this:\n', error);
  return exit(2);
}

process.on('uncaughtException', fail);
// A reader that has gone, such as `head`, changes nothing about the result.
for (const stream of [process.stdout, process.stderr]) stream.on('error', () => {});
program.parseAsync().catch(fail);
