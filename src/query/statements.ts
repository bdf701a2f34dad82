// The shape of source text, as far as indentation and brackets tell it in any language.

/** A statement that runs longer, such as a call with a whole function in it, may be cut inside. */
const LONGEST_STATEMENT = 8;

export function indentOf(line: string): number {
  let width = 0;
  for (const character of line) {
    if (character === ' ') width++;
    else if (character === '\t') width += 4;
    else break;
  }
  return width;
}

/** How many more round and square brackets a line opens than it closes. */
export function openBrackets(line: string): number {
  const code = line.replace(/"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|(?:\/\/|# ).*/g, '');
  return (code.match(/[([]/g)?.length ?? 0) - (code.match(/[)\]]/g)?.length ?? 0);
}

/** Splits lines into runs, as pairs of first and last offset, between which a cut leaves whole statements. */
export function statementsOf(lines: readonly string[]): [number, number][] {
  const runs: [number, number][] = [];
  for (let first = 0; first < lines.length; ) {
    let last = first;
    let open = openBrackets(lines[first] ?? '');
    const goesOn = (): boolean =>
      open > 0 ||
      /(?:[=+\\?]|&&|\|\|)$/.test(lines[last]?.trimEnd() ?? '') ||
      /^\s*(?:\??\.\w|[?:] |&&|\|\|)/.test(lines[last + 1] ?? '');
    while (last + 1 < lines.length && last - first < LONGEST_STATEMENT && goesOn())
      open += openBrackets(lines[++last] ?? '');
    if (open > 0) last = first;
    runs.push([first, last]);
    first = last + 1;
  }
  return runs;
}
