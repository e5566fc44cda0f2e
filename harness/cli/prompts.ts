import { confirm, isCancel, select } from '@clack/prompts';
import { interrupt } from './interruption.ts';

const CTRL_C = 130;

// On stderr, so that --json keeps stdout to itself.
const output = process.stderr;

const answered = async <Answer>(answer: Answer | symbol): Promise<Answer> =>
  isCancel(answer) ? interrupt(CTRL_C) : (answer as Answer);

export const askYesOrNo = async (message: string): Promise<boolean> =>
  answered<boolean>(await confirm({ message, initialValue: false, output }));

export const askWhich = async (message: string, labels: string[]): Promise<number> =>
  answered<number>(await select({ message, options: labels.map((label, value) => ({ label, value })), output }));
