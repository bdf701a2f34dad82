import { kindOf } from './secrets/file-kinds.js';
import { knownForms } from './secrets/known-forms.js';
import { namedValues } from './secrets/named-values.js';
import { environmentValues, placedValues } from './secrets/placed-values.js';
import { overwrite } from './secrets/spans.js';

/** A known form may be spread over several literals, so what joins them stays. */
const LETTERS_AND_DIGITS = /[A-Za-z\d]+/g;
/** A backslash that continues a line stays. */
const ALL_BUT_SPACE = /(?:[^\s\\]|\\(?!\n))+/g;

/**
 * Overwrites the secrets in the whole text of the file at `path`, whose name says how it writes values.
 * The result has the same length and lines, and parses alike.
 */
export function redactSecrets(source: string, path: string): string {
  const kind = kindOf(path);
  let text = overwrite(source, knownForms(source), LETTERS_AND_DIGITS);
  if (kind === 'environment') text = overwrite(text, environmentValues(text), ALL_BUT_SPACE);
  text = overwrite(text, namedValues(text, path, kind === 'environment' ? 'settings' : kind), ALL_BUT_SPACE);
  return overwrite(text, placedValues(text, path), ALL_BUT_SPACE);
}
