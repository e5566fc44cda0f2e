import { z } from 'zod';
import { findingSchema } from './finding.ts';
import { copySchema, installationSchema } from './installation.ts';
import { rulesSchema } from './rules.ts';
import { settingsSchema } from './settings.ts';
import { verdictSchema } from './verdict.ts';

const evidence = z.object({ command: z.string(), recorded: z.string(), before: z.string(), after: z.string() });

const claim = z.object({
  id: z.string(),
  title: z.string(),
  verdict: verdictSchema,
  note: z.string().optional().describe("In the Canary's own words, with nothing of the user's"),
  custom: z.boolean().optional().describe('From a --suite file'),
  probe: z.object({ policy: z.string(), method: z.string(), column: z.string() }).optional(),
  evidence: evidence.optional(),
});

const boundary = z.object({
  verdict: verdictSchema,
  methods: z.array(z.object({ id: z.string(), required: z.boolean(), tested: z.boolean(), passed: z.boolean() })),
});

const environment = settingsSchema.extend({ ruleFiles: z.array(z.string()) });

const host = z.object({
  os: z.enum(['windows', 'macos', 'linux']),
  osVersion: z.string(),
  arch: z.string(),
  node: z.string(),
  elevation: z.enum(['standard', 'elevated', 'unknown']).optional(),
});

export const assessmentSchema = z
  .object({
    schemaVersion: z.literal(1),
    canaryVersion: z.string(),
    startedAt: z.iso.datetime(),
    exitCode: z.literal([0, 1, 2]),
    assessment: z.enum(['COMPLETE', 'PARTIAL']),
    options: z.object({ only: z.array(z.string()), allowElevated: z.boolean() }),
    host,
    environment: environment.optional(),
    activeCli: installationSchema,
    testedBundle: installationSchema.extend({ isActiveCli: z.boolean() }),
    otherCopies: z.array(copySchema),
    doctor: z.enum(['ok', 'not ok', 'unreadable']).optional(),
    boundary: z.object({ stock: boundary, yours: boundary }),
    rules: rulesSchema,
    claims: z.array(claim),
    findings: z.array(findingSchema),
    cleanup: z.object({ status: z.enum(['COMPLETED', 'FAILED']) }),
  })
  .meta({ title: 'Codex Safety Canary: detailed report' });

export type Evidence = z.infer<typeof evidence>;
export type Claim = z.infer<typeof claim>;
export type Boundary = z.infer<typeof boundary>;
export type Environment = z.infer<typeof environment>;
export type Assessment = z.infer<typeof assessmentSchema>;
