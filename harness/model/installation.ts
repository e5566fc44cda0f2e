import { z } from 'zod';
import { verdictSchema } from './verdict.ts';

const layout = z.enum([
  'npm',
  'standalone',
  'homebrew',
  'desktop-app',
  'ide-extension',
  'package',
  'classic',
  'wrapper',
]);

const helper = z.object({
  name: z.enum(['codex-windows-sandbox-setup', 'codex-command-runner', 'bwrap', 'rg']),
  needed: z.boolean().describe('By the configured backend'),
  found: z.enum(['on PATH', 'beside the launcher', 'behind a link', 'in a standalone package', 'nowhere']),
  path: z.string().optional(),
});

export const copySchema = z.object({ path: z.string(), layout, version: z.string().optional() });

const inspection = copySchema.extend({
  executable: z.string().describe('With shims and links followed'),
  hasSandbox: z.boolean(),
  failure: z.string().optional(),
  helpers: z.array(helper),
  resourceLayout: z.enum(['COMPLETE', 'MISSING', 'NOT_TESTED']),
});

const backend = z.enum(['bubblewrap', 'seatbelt', 'unelevated', 'elevated', 'mxc', 'mxc or unelevated', 'unknown']);

export const installationSchema = inspection.partial().extend({
  found: z.boolean(),
  resourceLayout: inspection.shape.resourceLayout,
  helperResolution: z.enum(['CONFIRMED', 'FAILED', 'NOT_NEEDED', 'NOT_TESTED']),
  runtimeStartup: z.enum(['READY', 'FAILED', 'NOT_TESTED']),
  boundary: verdictSchema,
  backend: backend.optional().describe('The one that really ran'),
});

export type Layout = z.infer<typeof layout>;
export type Helper = z.infer<typeof helper>;
export type Copy = z.infer<typeof copySchema>;
export type Inspection = z.infer<typeof inspection>;
export type Backend = z.infer<typeof backend>;
export type Installation = z.infer<typeof installationSchema>;
