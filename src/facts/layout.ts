// Where things stand in a file's text. Questions read it to class a name's occurrences and to cut excerpts.
import { ByteReader, ByteWriter } from './bytes.js';
import { hashText } from './keys.js';
import type { SourceText, Span } from './source-text.js';

/** First and last line. */
export type Lines = [first: number, last: number];

/** A condition, and the lines that run under it. */
export interface Guard {
  head: Lines;
  /** From this line on, they run when it does not hold. 0 if there is no such branch. */
  otherwise: number;
  last: number;
}

/** Every list is in order of position. Offsets are in UTF-16 units. */
export interface Layout {
  comments: Span[];
  /** Only their text: what is interpolated is code. */
  strings: Span[];
  /** What did not parse. */
  errors: Span[];
  /** Offsets of the names that are an argument's label or a literal's key. */
  keys: number[];
  /** The statements of several lines that are too short to be cut inside. */
  statements: Lines[];
  guards: Guard[];
  /** For each function, the `localHash` of the names that it binds. */
  locals: { lines: Lines; names: number[] }[];
}

/** A statement that runs longer, such as a call with a whole function in it, may be cut inside. */
const LONGEST_STATEMENT = 8;

/** Three bytes when stored. Two names of one function share a hash about once in 100,000 times. */
export const localHash = (name: string): number => hashText(name) >>> 11;

const byStart = (a: Span, b: Span): number => a.start - b.start || b.end - a.end;

/** Sorted, with those that overlap joined. */
function merged(spans: readonly Span[]): Span[] {
  const result: { start: number; end: number }[] = [];
  for (const { start, end } of [...spans].sort(byStart)) {
    const last = result.at(-1);
    if (last && start < last.end) last.end = Math.max(last.end, end);
    else result.push({ start, end });
  }
  return result;
}

/** Gathers one file's layout while it is parsed. */
export class LayoutBuilder {
  readonly strings: Span[] = [];
  readonly errors: Span[] = [];
  readonly keys: number[] = [];
  /** By the offset at which the assigned name ends: whether its old value is read too. */
  readonly writes = new Map<number, boolean>();
  private readonly statements: Span[] = [];
  private readonly guards: Guard[] = [];

  constructor(private readonly source: SourceText) {}

  statement({ start, end }: Span): void {
    const lineEnd = this.source.text.indexOf('\n', start);
    if (lineEnd < 0 || lineEnd >= end - 1) return;
    const [first, last] = [this.source.lineAt(start), this.source.lineAt(end - 1)];
    if (last - first <= LONGEST_STATEMENT) this.statements.push({ start: first, end: last + 1 });
  }

  /** `end` and `otherwise` are offsets. */
  guard(head: Span, end: number, otherwise?: number): void {
    const line = (offset: number): number => this.source.lineAt(offset);
    const [first, last] = [line(head.start), line(end - 1)];
    if (first === last) return;
    this.statement(head);
    const headEnd = Math.max(first, line(head.end - 1));
    this.guards.push({ head: [first, headEnd], otherwise: otherwise === undefined ? 0 : line(otherwise), last });
  }

  finish(locals: Layout['locals']): Uint8Array {
    const out = new ByteWriter();
    let previous = 0;
    const list = <T>(items: readonly T[], numbersOf: (item: T) => [number, ...number[]]): void => {
      previous = 0;
      out.list(items, (item) => {
        const numbers = numbersOf(item);
        out.number(numbers[0] - previous);
        previous = numbers[0];
        for (let at = 1; at < numbers.length; at++) out.number(numbers[at] as number);
      });
    };
    for (const spans of [this.source.comments, this.strings, this.errors, this.statements])
      list(merged(spans), ({ start, end }) => [start, end - start]);
    list(
      this.keys.sort((a, b) => a - b),
      (offset) => [offset],
    );
    list(
      this.guards.sort((a, b) => a.head[0] - b.head[0] || b.last - a.last),
      ({ head: [first, headEnd], otherwise, last }) => [
        first,
        headEnd - first,
        otherwise && otherwise - first + 1,
        last - first,
      ],
    );
    list(
      locals.sort((a, b) => a.lines[0] - b.lines[0]),
      ({ lines: [first, last], names }) => [first, last - first, names.length, ...names],
    );
    return out.finish();
  }
}

export function decodeLayout(bytes: Uint8Array): Layout {
  const input = new ByteReader(bytes);
  const list = <T>(read: (first: number) => T): T[] => {
    let first = 0;
    return input.list(() => {
      first += input.number();
      return read(first);
    });
  };
  const spans = (): Span[] => list((start) => ({ start, end: start + input.number() }));
  return {
    comments: spans(),
    strings: spans(),
    errors: spans(),
    statements: spans().map(({ start, end }) => [start, end - 1]),
    keys: list((offset) => offset),
    guards: list((first) => {
      const [headEnd, otherwise, last] = [input.number(), input.number(), input.number()];
      return { head: [first, first + headEnd], otherwise: otherwise && first + otherwise - 1, last: first + last };
    }),
    locals: list((first) => ({ lines: [first, first + input.number()], names: input.list(() => input.number()) })),
  };
}

/** Of a file that was not parsed: all of it may be code. */
export const NO_LAYOUT: Layout = {
  comments: [],
  strings: [],
  errors: [],
  keys: [],
  statements: [],
  guards: [],
  locals: [],
};

/** The span, of a sorted list without overlaps, that holds `offset`. */
export function spanAt(spans: readonly Span[], offset: number): Span | undefined {
  let [low, high] = [0, spans.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if ((spans[middle] as Span).end <= offset) low = middle + 1;
    else high = middle;
  }
  const span = spans[low];
  return span && span.start <= offset ? span : undefined;
}
