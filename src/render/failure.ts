import { UserError } from '../errors.js';
import { clip, printable } from './text.js';

/** Any failure as one line with a remedy. */
export function describeFailure(error: unknown): string {
  if (error instanceof UserError) return printable(error.message);
  const cause = error instanceof Error ? error.message : String(error);
  const remedy = 'If it happens again after `codegraph index`, please report it.';
  return printable(`Unexpected failure: ${clip(cause.split('\n')[0] ?? '', 300)}. ${remedy}`);
}
