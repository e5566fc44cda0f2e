import type { Acceptance } from '../codex/config/acceptance.ts';
import type { ConfigProblem } from '../codex/config/layers.ts';
import type { DoctorHint } from '../codex/doctor.ts';
import type { FindingData } from '../findings/catalogue.ts';
import type { Elevation } from '../host/elevation.ts';
import type { Copy, Inspection } from '../model/installation.ts';
import type { Settings } from '../model/settings.ts';
import type { Verdict } from '../model/verdict.ts';
import type { ProbeObservation, Role, StartupObservation } from '../probes/observation.ts';
import type {
  AllowRulesObservation,
  FormObservation,
  RuleFilesObservation,
  SpellingsObservation,
} from '../rules/observation.ts';

export interface ConfigObservation {
  kind: 'config';
  settings: Settings;
  ruleFiles: string[];
  problems: ConfigProblem[];
  missingProfile?: string;
  acceptance: Acceptance['state'];
}

export interface InstallationObservation {
  kind: 'found' | 'layout' | 'helpers';
  role: Role;
  inspection: Inspection;
}

/** The facts that a claim leaves behind. Plain data: it crosses from vitest's worker to the reporter. */
export type Observation =
  | ConfigObservation
  | InstallationObservation
  | StartupObservation
  | ProbeObservation
  | RuleFilesObservation
  | FormObservation
  | SpellingsObservation
  | AllowRulesObservation
  | { kind: 'policy'; settings: Settings }
  | { kind: 'copies'; copies: Copy[] }
  | { kind: 'elevation'; elevation: Elevation }
  | { kind: 'doctor'; hint: DoctorHint; sandboxFailed: boolean }
  | { kind: 'obstacle'; verdict: 'NOT_TESTED' | 'TEST_ERROR'; reason: string; finding?: FindingData };

export interface Judgement {
  verdict: Verdict;
  /** Holds nothing of the user's. */
  note?: string;
  findings: FindingData[];
}

/** What vitest reports of one claim. */
export interface Outcome {
  id: string;
  title: string;
  custom: boolean;
  state: 'passed' | 'assertion-failed' | 'threw' | 'skipped' | 'unfinished';
  message?: string;
  observations: Observation[];
  /** What it relied on, and was the first to: the config, the installation, the smoke test. */
  background: Observation[];
}
