import { UserError } from '../errors.js';

/** In characters. */
export const LONGEST_NAME = 1000;
/** In characters: a long issue with its stack trace fits. */
export const LONGEST_QUESTION = 200_000;

export function refuseIfLonger(text: string, limit: number, what: string, remedy: string): void {
  if (text.length <= limit) return;
  throw new UserError('too-long', `The ${what} has ${text.length} characters, over the limit of ${limit}.`, remedy, 2);
}
