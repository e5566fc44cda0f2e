import path from 'node:path';
import type { Configuration } from '../codex/config/configuration.ts';
import { trustsProjectUnasked } from '../codex/config/policy.ts';
import { withTrusted } from '../codex/config/stack.ts';
import { once } from '../host/memoize.ts';
import { isWithin } from '../host/paths.ts';
import { asTable } from '../host/toml.ts';
import type { AllowRule, CheckedCommand, RuleDecision } from '../model/rules.ts';
import { type Audited, auditAllowRules } from './allow-rules.ts';
import type { RuleChecker } from './checker.ts';
import { type Form, otherSpellings, sessionWords } from './forms.ts';
import { unpinnedNames } from './look-alikes.ts';
import type { AllowRulesObservation, FormObservation, SpellingsObservation } from './observation.ts';

/** What the user's rules stop and let out, given their settings. */
export class Rulebook {
  readonly checker: RuleChecker;
  readonly otherSpellings: Form[];
  readonly #configuration: Configuration;

  constructor(checker: RuleChecker, configuration: Configuration) {
    this.checker = checker;
    this.otherSpellings = otherSpellings(configuration.stack.version);
    this.#configuration = configuration;
  }

  async check(form: Form, extraFiles: string[] = []): Promise<CheckedCommand> {
    return this.#checked(form, await this.checker.decide(this.#words(form), extraFiles));
  }

  async form(form: Form): Promise<FormObservation> {
    const checked = await this.check(form);
    const matching = ({ words }: Audited): boolean => words.every((word, at) => word === form.words?.[at]);
    const allowedBy = checked.decision === 'ALLOW' ? (await this.#audited()).filter(matching) : [];
    return { kind: 'form', form: checked, allowedBy: allowedBy.map(({ rule }) => rule) };
  }

  async spellings(): Promise<SpellingsObservation> {
    const rules = await this.checker.list();
    const stem = (program = ''): string => path.win32.parse(program).name.toLowerCase();
    const programs = new Set(rules.flatMap(({ pattern }) => pattern[0]?.map(stem) ?? []));
    // Codex has listed every rule, so it need not be started for a program that none of them names.
    const isUnnamed = (form: Form): boolean => rules.length > 0 && !programs.has(stem(this.#words(form)[0]));
    const spellings = this.otherSpellings.map((form) =>
      isUnnamed(form) ? this.#checked(form, 'NO_MATCH') : this.check(form),
    );
    return { kind: 'spellings', spellings: await Promise.all(spellings) };
  }

  async allowRules(): Promise<AllowRulesObservation> {
    const audited = await this.#audited();
    const rules = [...audited.map(({ rule }) => rule), ...(await this.#aboutToBeTrusted())];
    return { kind: 'allow-rules', rules, unpinned: await unpinnedNames(audited, this.checker) };
  }

  /** Only what such rules allow counts, since an interactive session would ask before it trusts the project. */
  async #aboutToBeTrusted(): Promise<AllowRule[]> {
    const { stack, policy } = this.#configuration;
    const layers = trustsProjectUnasked(stack, policy) ? (stack.project?.untrustedLayers ?? []) : [];
    if (layers.length === 0) return [];
    const audited = await this.#audit(this.checker.forStack(withTrusted(stack, layers)));
    return audited.map(({ rule }) => rule).filter(({ file }) => layers.some(({ folder }) => isWithin(folder, file)));
  }

  readonly #audited = once(() => this.#audit(this.checker));

  async #audit(checker: RuleChecker): Promise<Audited[]> {
    return auditAllowRules(await checker.list(), {
      decide: (words) => checker.decide(words),
      stops: (decision) => this.#stops(decision),
      hasDenyEntry: this.#configuration.policy.entries.some(({ access }) => access === 'deny'),
      writable: foldersTheAgentWrites(this.#configuration),
    });
  }

  #words(form: Form): string[] {
    return sessionWords(form, this.#configuration.stack.user.shell);
  }

  #checked({ id, command }: Form, decision: RuleDecision): CheckedCommand {
    return { id, command, decision, covered: this.#stops(decision) };
  }

  /** With a model approving, a prompt never reaches the user. */
  #stops(decision: RuleDecision): boolean {
    return decision === 'FORBIDDEN' || (decision === 'PROMPT' && !this.#configuration.settings.autoApproval);
  }
}

/** The writable roots, and the project; with none named, every project that the config lists. */
function foldersTheAgentWrites({ policy, stack: { project, layers } }: Configuration): string[] {
  const roots = policy.entries
    .filter(({ access, scope }) => access === 'write' && scope === 'folder')
    .map((entry) => entry.path);
  const projects = project ? [project.folder] : layers.flatMap(({ values }) => Object.keys(asTable(values.projects)));
  return [...roots, ...projects.filter((folder) => path.isAbsolute(folder))];
}
