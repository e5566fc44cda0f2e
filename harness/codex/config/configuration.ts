import type { Settings } from '../../model/settings.ts';
import { effectivePolicy, type Policy } from './policy.ts';
import { summarizeSettings } from './settings.ts';
import { type ConfigStack, readConfigStack, type Session } from './stack.ts';

export interface Configuration {
  stack: ConfigStack;
  policy: Policy;
  settings: Settings;
}

export function readConfiguration(session: Session, version?: string): Configuration {
  const stack = readConfigStack(session, version);
  const policy = effectivePolicy(stack);
  return { stack, policy, settings: summarizeSettings(stack, policy) };
}
