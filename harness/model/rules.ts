import { z } from 'zod';
import { verdictSchema } from './verdict.ts';

const decision = z.enum(['PROMPT', 'FORBIDDEN', 'ALLOW', 'NO_MATCH', 'NO_RULES']);

const checkedCommand = z.object({ id: z.string(), command: z.string(), decision, covered: z.boolean() });

const allowRule = z.object({
  file: z.string(),
  line: z.int(),
  command: z.string().describe('The program and a known subcommand, never the whole rule'),
  fingerprint: z.string(),
  reach: z.enum(['changes-files', 'runs-code', 'only-reads', 'other']),
  heldBackBy: z.enum(['a stricter rule', 'a deny entry']).optional(),
  confirmed: z.boolean().describe('Whether `execpolicy check` was asked about this very prefix'),
});

export const rulesSchema = z.object({
  verdict: verdictSchema,
  covered: z.int().describe('Deletion forms that a rule prompts for or forbids. Not a grade for the sandbox'),
  total: z.int(),
  forms: z.array(checkedCommand),
  spellings: z.array(checkedCommand),
  allowRules: z.array(allowRule),
});

export type RuleDecision = z.infer<typeof decision>;
export type CheckedCommand = z.infer<typeof checkedCommand>;
export type AllowRule = z.infer<typeof allowRule>;
export type Reach = AllowRule['reach'];
export type Rules = z.infer<typeof rulesSchema>;
