import { UserError } from '../errors.js';
import type { Ambiguity } from '../query/select.js';
import { symbolRow } from './rows.js';
import { clip, some } from './text.js';
import type { View } from './view.js';

/** The likeliest come first, and the reader wants one. */
const BUDGET = 1600;

/** For output that cannot be a list of choices, such as a diagram or a page. */
export function ambiguityError({ ambiguous, matches }: Ambiguity): UserError {
  const choices = some(matches, 500, ({ symbol }) => `${symbol.qualifiedName} ${symbol.file}:${symbol.line}`);
  return new UserError(
    'ambiguous-symbol',
    `"${clip(ambiguous, 80)}" fits ${matches.length} symbols: ${choices}.`,
    'Ask again with a qualified name or file:line.',
  );
}

export function renderAmbiguity({ ambiguous, matches }: Ambiguity, view: View): string {
  return view.list({
    head: `"${clip(ambiguous, 80)}" fits ${matches.length} symbols; ask again with a qualified name or file:line`,
    rows: matches,
    show: (match) => symbolRow(view, match),
    noun: 'symbol',
    budget: BUDGET,
  });
}
