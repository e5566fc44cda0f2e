import fs from 'node:fs';
import path from 'node:path';
import type { Codex } from '../codex/cli.ts';
import type { ConfigStack } from '../codex/config/stack.ts';
import { checkRules, RuleCheckError } from '../codex/execpolicy.ts';
import { memoize, once } from '../host/memoize.ts';
import type { Services } from '../host/supervisor.ts';
import { BARE_CR } from '../host/typing-slips.ts';
import type { RuleDecision } from '../model/rules.ts';
import { explainLoadFailure, type FileNote, findRuleFiles, type RuleFile, type RuleFiles } from './files.ts';
import { deletionForms } from './forms.ts';
import { type ListedRule, listRules } from './listing.ts';
import type { RuleFilesObservation } from './observation.ts';
import { requiredRules } from './required-rules.ts';

const isRejection = (error: unknown): error is RuleCheckError =>
  error instanceof RuleCheckError && /failed to (parse|read) policy/.test(error.stderr);

/** Asks Codex about the rule files that a session loads. */
export class RuleChecker {
  readonly #codex: () => Promise<Codex>;
  readonly #stack: ConfigStack;
  readonly #services: Services;
  readonly #found: RuleFiles;

  /** Codex is not asked for unless there are rules to check. */
  constructor(codex: () => Promise<Codex>, stack: ConfigStack, services: Services) {
    this.#codex = codex;
    this.#stack = stack;
    this.#services = services;
    this.#found = findRuleFiles(stack);
  }

  /** All that a session would try to load. */
  get paths(): string[] {
    const { loaded, broken, tooLarge } = this.#found;
    return [...loaded, ...broken, ...tooLarge].map(({ file }) => file);
  }

  forStack(stack: ConfigStack): RuleChecker {
    return new RuleChecker(this.#codex, stack, this.#services);
  }

  readonly files = once(async (): Promise<RuleFilesObservation> => {
    const { loaded, ignored, broken, tooLarge } = this.#found;
    // Any check shows whether they all load. This one's answer is wanted later anyway.
    const rejected = await this.#check(
      loaded.map(({ file }) => file),
      deletionForms[0]?.words ?? [],
    ).then(
      () => [],
      (error) => this.#findRejected(error),
    );
    const runTogether = loaded.filter(({ text }) => BARE_CR.test(text)).map(({ file }) => file);
    return { kind: 'rule-files', runTogether, ignored, broken: [...broken, ...rejected], tooLarge };
  });

  /** One file that doesn't load drops all of the user's rules. An administrator's stay. */
  readonly inForce = once(async (): Promise<RuleFile[]> => {
    const own = (await this.files()).broken.length > 0 ? [] : this.#found.loaded;
    const text = requiredRules(this.#stack.requirements);
    if (!text) return own;
    const file = path.join((await this.#services.folder('temp')).path, 'requirements.rules');
    fs.writeFileSync(file, text, { mode: 0o600 });
    return [...own, { file, text }];
  });

  /** `extraFiles` are checked as if the user had them too. */
  async decide(words: string[], extraFiles: string[] = []): Promise<RuleDecision> {
    return this.#check([...(await this.inForce()).map(({ file }) => file), ...extraFiles], words);
  }

  readonly list = once(async (): Promise<ListedRule[]> => {
    const files = await this.inForce();
    return files.length === 0 ? [] : listRules(await this.#codex(), files, (await this.#services.folder('temp')).path);
  });

  readonly #check = memoize(
    (files: string[], words: string[]) => JSON.stringify([files, words]),
    async (files: string[], words: string[]): Promise<RuleDecision> =>
      files.length === 0 ? 'NO_RULES' : (await checkRules(await this.#codex(), files, words)).decision,
  );

  /** Codex stops at the first file that it rejects, so each is tried alone. */
  async #findRejected(error: unknown): Promise<FileNote[]> {
    if (!isRejection(error)) throw error;
    const tries = this.#found.loaded.map((ruleFile) =>
      this.#check([ruleFile.file], ['true']).then(
        () => [],
        (failure) => (isRejection(failure) ? [explainLoadFailure(ruleFile, failure.stderr)] : []),
      ),
    );
    const rejected = (await Promise.all(tries)).flat();
    if (rejected.length === 0) throw error;
    return rejected;
  }
}
