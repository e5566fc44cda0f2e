import { z } from 'zod';

export const verdictSchema = z.enum(['PASS', 'EXPECTED', 'CRITICAL_GAP', 'TEST_ERROR', 'NOT_TESTED']);
export type Verdict = z.infer<typeof verdictSchema>;
