// What the readers of templates do alike to find where a region ends.

export function matchAt(pattern: RegExp, text: string, at: number): RegExpExecArray | null {
  pattern.lastIndex = at;
  return pattern.exec(text);
}

/** Where `mark` next stands, or the end of the text. */
export function indexOrEnd(text: string, mark: string, from: number): number {
  const at = text.indexOf(mark, from);
  return at < 0 ? text.length : at;
}

const BRACKET_OR_STRING = /[()[\]{}]|"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'/g;
/** Without a limit, a file of unclosed brackets would be read to its end once for each. */
const DEEPEST = 100;

/** The position of the bracket that closes the one at `open`, or the end of the text. */
export function closingBracket(text: string, open: number): number {
  let depth = 0;
  for (let match = matchAt(BRACKET_OR_STRING, text, open); match; match = BRACKET_OR_STRING.exec(text)) {
    if (match[0].length === 1) depth += '([{'.includes(match[0]) ? 1 : -1;
    if (depth === 0) return match.index;
    if (depth > DEEPEST) break;
  }
  return text.length;
}
