import fs from 'node:fs';
import path from 'node:path';
import type { Codex } from '../codex/cli.ts';
import type { Configuration } from '../codex/config/configuration.ts';
import { trustsProjectUnasked } from '../codex/config/policy.ts';
import { withTrusted } from '../codex/config/stack.ts';
import { checkRules, type Decision, RuleCheckError } from '../codex/execpolicy.ts';
import { memoize, once } from '../host/memoize.ts';
import { executableName } from '../host/platform.ts';
import type { Services } from '../host/supervisor.ts';
import type { AllowRule, CheckedCommand, RuleDecision } from '../model/rules.ts';
import { type Audited, auditAllowRules } from './allow-rules.ts';
import { explainLoadFailure, type FileNote, findRuleFiles, type RuleFiles } from './files.ts';
import { deletionForms, type Form, otherSpellings, sessionWords } from './forms.ts';
import { type ListedRule, listRules } from './listing.ts';
import type {
  AllowRulesObservation,
  FormObservation,
  RuleFilesObservation,
  SpellingsObservation,
} from './observation.ts';
import { isExit } from './reach.ts';
import { requiredRules } from './required-rules.ts';

const NAMES_TO_CHECK_FOR_PINS = 4;

/** The rules that the user's sessions load, and what Codex says they decide. */
export class Rulebook {
  readonly #codex: () => Promise<Codex>;
  readonly #configuration: Configuration;
  readonly #services: Services;
  readonly #found: RuleFiles;

  /** Codex is not asked for unless there are rules to check. */
  constructor(codex: () => Promise<Codex>, configuration: Configuration, services: Services) {
    this.#codex = codex;
    this.#configuration = configuration;
    this.#services = services;
    this.#found = findRuleFiles(configuration.stack);
  }

  readonly files = once(async (): Promise<RuleFilesObservation> => {
    const { loaded, ignored, broken, tooLarge } = this.#found;
    const files = loaded.map(({ file }) => file);
    // Any check shows whether they all load. This one's answer is wanted later anyway.
    const rejected = await this.#check(files, deletionForms[0]?.words ?? []).then(
      () => [],
      (error) => this.#findRejected(error),
    );
    return { kind: 'rule-files', files, ignored, broken: [...broken, ...rejected], tooLarge };
  });

  /** `extraFiles` are checked as if the user had them too. */
  async decide(words: string[], extraFiles: string[] = []): Promise<RuleDecision> {
    return this.#check([...(await this.#filesInForce()), ...extraFiles], words);
  }

  async check(form: Form, extraFiles: string[] = []): Promise<CheckedCommand> {
    const decision = await this.decide(this.#words(form), extraFiles);
    return { id: form.id, command: form.command, decision, covered: this.#stops(decision) };
  }

  async form(form: Form): Promise<FormObservation> {
    const checked = await this.check(form);
    const matching = ({ words }: Audited): boolean => words.every((word, at) => word === form.words?.[at]);
    const allowedBy =
      checked.decision === 'ALLOW' ? (await this.#audit()).filter(matching).map(({ rule }) => rule) : [];
    return { kind: 'form', form: checked, allowedBy };
  }

  async spellings(): Promise<SpellingsObservation> {
    const rules = await this.#list();
    const stem = (program = ''): string => path.win32.parse(program).name.toLowerCase();
    const programs = new Set(rules.flatMap(({ pattern }) => pattern[0]?.map(stem) ?? []));
    // Codex has listed every rule, so it need not be started for a program that none of them names.
    const judged = (form: Form): CheckedCommand | Promise<CheckedCommand> =>
      rules.length === 0 || programs.has(stem(this.#words(form)[0]))
        ? this.check(form)
        : { id: form.id, command: form.command, decision: 'NO_MATCH', covered: false };
    return { kind: 'spellings', spellings: await Promise.all(otherSpellings.map(judged)) };
  }

  async allowRules(): Promise<AllowRulesObservation> {
    const audited = await this.#audit();
    const mild = audited.filter(
      ({ rule, words }) => !rule.heldBackBy && !isExit(rule.reach) && rule.command.split(' ')[0] === words[0],
    );
    const byName = [...new Map(mild.map(({ words }) => [words[0] ?? '', words.slice(1)]))];
    const pinsAny = this.#found.loaded.some(({ text }) => text.includes('host_executable'));
    const matchesAnyPath = async ([name, args]: [string, string[]]): Promise<boolean> =>
      (await this.decide([path.resolve('/workspace', executableName(name.replace(/\.exe$/i, ''))), ...args])) ===
      'ALLOW';
    // With no pin in any file, Codex answers alike for every name.
    const answers = await Promise.all(
      byName.slice(0, pinsAny ? undefined : NAMES_TO_CHECK_FOR_PINS).map(matchesAnyPath),
    );
    const unpinned = byName.filter((_, at) => answers[at] ?? answers.includes(true)).map(([name]) => name);
    return {
      kind: 'allow-rules',
      rules: [...audited.map(({ rule }) => rule), ...(await this.#aboutToBeTrusted())],
      unpinned,
    };
  }

  /** Only what such rules allow counts, since an interactive session would ask before it trusts the project. */
  async #aboutToBeTrusted(): Promise<AllowRule[]> {
    const { stack, policy } = this.#configuration;
    const layers = trustsProjectUnasked(stack, policy) ? (stack.project?.untrustedLayers ?? []) : [];
    if (layers.length === 0) return [];
    const onceTrusted = new Rulebook(
      this.#codex,
      { ...this.#configuration, stack: withTrusted(stack, layers) },
      this.#services,
    );
    const known = new Set(this.#found.loaded.map(({ file }) => file));
    return (await onceTrusted.#audit()).map(({ rule }) => rule).filter(({ file }) => !known.has(file));
  }

  readonly #audit = once(async (): Promise<Audited[]> => {
    const { policy, stack } = this.#configuration;
    const writable = policy.entries
      .filter(({ access, scope }) => access === 'write' && scope === 'folder')
      .map((entry) => entry.path);
    return auditAllowRules(await this.#list(), {
      decide: async (words) => (await this.decide(words)) as Decision,
      stops: (decision) => this.#stops(decision),
      hasDenyEntry: policy.entries.some(({ access }) => access === 'deny'),
      writable: [...writable, ...projectFolders(stack)],
    });
  });

  readonly #list = once(async (): Promise<ListedRule[]> => {
    const inForce = await this.#filesInForce();
    const files = [...this.#found.loaded, ...(await this.#required())].filter(({ file }) => inForce.includes(file));
    return files.length === 0 ? [] : listRules(await this.#codex(), files, (await this.#services.folder('temp')).path);
  });

  /** One file that doesn't load drops all of the user's rules. An administrator's stay. */
  async #filesInForce(): Promise<string[]> {
    const { files, broken } = await this.files();
    return [...(broken.length > 0 ? [] : files), ...(await this.#required()).map(({ file }) => file)];
  }

  readonly #required = once(async () => {
    const text = requiredRules(this.#configuration.stack.requirements);
    if (!text) return [];
    const file = path.join((await this.#services.folder('temp')).path, 'requirements.rules');
    fs.writeFileSync(file, text, { mode: 0o600 });
    return [{ file, text }];
  });

  readonly #check = memoize(
    (files: string[], words: string[]) => JSON.stringify([files, words]),
    async (files: string[], words: string[]): Promise<RuleDecision> =>
      files.length === 0 ? 'NO_RULES' : (await checkRules(await this.#codex(), files, words)).decision,
  );

  /** Codex stops at the first file that it rejects, so each is tried alone. */
  async #findRejected(error: unknown): Promise<FileNote[]> {
    const isRejection = (each: unknown): each is RuleCheckError =>
      each instanceof RuleCheckError && /failed to (parse|read) policy/.test(each.stderr);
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

  #words(form: Form): string[] {
    return sessionWords(form, this.#configuration.stack.user.shell);
  }

  /** With a model approving, a prompt never reaches the user. */
  #stops(decision: RuleDecision): boolean {
    return decision === 'FORBIDDEN' || (decision === 'PROMPT' && !this.#configuration.settings.autoApproval);
  }
}

/** Where sessions work, and so where the agent can write a program. */
function projectFolders({ project, layers }: Configuration['stack']): string[] {
  return project
    ? [project.folder]
    : layers.flatMap(({ values }) => Object.keys(values.projects ?? {})).filter((folder) => path.isAbsolute(folder));
}
