export type Span = [start: number, end: number];

export const FILLER = 'REDACTED';
/** The start of the word would read as a value: `LANG=RE`. */
const SHORT_FILLER = 'x';

/** Overwrites the runs of `characters` in each span with as many letters. Spans come in the order of the text. */
export function overwrite(text: string, spans: Iterable<Span>, characters: RegExp): string {
  let result = '';
  let copied = 0;
  for (const [from, end] of spans) {
    const start = Math.max(from, copied);
    if (end <= start) continue;
    const secret = text.slice(start, end);
    // A number stays a number, so that the file still parses.
    const filler = /^\d+$/.test(secret) ? '0' : secret.length < FILLER.length ? SHORT_FILLER : FILLER;
    result += text.slice(copied, start) + secret.replace(characters, (run) => ''.padEnd(run.length, filler));
    copied = end;
  }
  return copied === 0 ? text : result + text.slice(copied);
}

/** The match of a sticky pattern at `at`. */
export function matchAt(pattern: RegExp, text: string, at: number): RegExpExecArray | null {
  pattern.lastIndex = at;
  return pattern.exec(text);
}

export function lineEnd(text: string, at: number): number {
  const end = text.indexOf('\n', at);
  return end < 0 ? text.length : end;
}

/** The lines after the one that holds `at`, as long as they are indented by more than `indent`. */
export function blockBelow(text: string, at: number, indent: number): Span {
  const start = lineEnd(text, at);
  let end = start;
  for (let next = start; next < text.length; ) {
    const depth = matchAt(/[ \t]*/y, text, next + 1)?.[0].length ?? 0;
    const last = lineEnd(text, next + 1);
    if (next + 1 + depth < last) {
      if (depth <= indent) break;
      end = last;
    }
    next = last;
  }
  return [start, end];
}
