import { type Layout, type Lines, NO_LAYOUT } from '../facts/layout.js';
import { redactSecrets } from '../project/redact.js';
import { readSource } from '../project/source.js';
import { layoutOf } from '../store/file-blobs.js';
import type { GraphReader } from '../store/graph-reader.js';

/** Characters of source that stay in memory between questions, and through updates. */
const CHARACTERS_KEPT = 16_000_000;

interface Text {
  hash: string;
  raw: string;
  rawLines?: string[];
  redacted?: string;
  lines?: string[];
  /** It can change while the text does not, as with a header's macros, so it holds for one state of the index. */
  layout?: { state: object; value: Layout };
}

/** The condition under which a line runs, as written. */
export interface Condition {
  line: number;
  text: string;
}

/** The text of indexed files, read from disk when it is to be searched or shown. */
export class Sources {
  /** Files whose text no longer matches the index. Nothing is quoted from them, since their lines have moved. */
  readonly drifted = new Set<string>();
  readonly #kept: { texts: Map<string, Text>; characters: number };
  readonly #state: object;

  constructor(
    private readonly root: string,
    private readonly reader: GraphReader,
  ) {
    this.#kept = reader.cache('sources', () => ({ texts: new Map(), characters: 0 }));
    this.#state = reader.memo('state', () => ({}));
  }

  /** Secrets are still in it: it spares redacting a file that turns out to be of no interest. */
  raw(path: string): string {
    return this.load(path)?.raw ?? '';
  }

  /** For weighing only: secrets are still in them. */
  rawLines(path: string): string[] {
    const text = this.load(path);
    if (!text) return [];
    text.rawLines ??= text.raw.split('\n');
    return text.rawLines;
  }

  /** The whole text, fit to search and to quote. */
  text(path: string): string {
    const text = this.load(path);
    if (!text) return '';
    text.redacted ??= redactSecrets(text.raw, path);
    return text.redacted;
  }

  lines(path: string): string[] {
    const text = this.load(path);
    if (!text) return [];
    text.lines ??= this.text(path).split('\n');
    return text.lines;
  }

  /** One line of code, trimmed. */
  line(path: string, line: number): string {
    return (this.lines(path)[line - 1] ?? '').trim();
  }

  layout(path: string): Layout {
    const [text, file] = [this.load(path), this.reader.fileAt(path)];
    if (!text || !file) return NO_LAYOUT;
    if (text.layout?.state !== this.#state) text.layout = { state: this.#state, value: layoutOf(this.reader, file) };
    return text.layout.value;
  }

  /** The lines of the statement that holds `line`; of a long one, that line alone. */
  statementAt(path: string, line: number): Lines {
    return this.layout(path).statements.find(([first, last]) => first <= line && line <= last) ?? [line, line];
  }

  /** Splits a range of lines into runs between which a cut leaves whole statements. */
  statementsIn(path: string, [first, last]: Lines): Lines[] {
    const ends = new Map(this.layout(path).statements);
    const runs: Lines[] = [];
    for (let line = first; line <= last; line = (runs.at(-1) as Lines)[1] + 1)
      runs.push([line, Math.min(last, ends.get(line) ?? line)]);
    return runs;
  }

  /** The nearest condition around `line` that begins no higher than `floor`. */
  conditionAt(path: string, line: number, floor: number): Condition | undefined {
    const guard = this.layout(path).guards.findLast(
      ({ head, last }) => head[0] >= floor && head[1] < line && line <= last,
    );
    if (!guard) return undefined;
    const { head, otherwise } = guard;
    const written = this.lines(path).slice(head[0] - 1, head[1]);
    const text = written
      .map((part) => part.trim())
      .join(' ')
      .replace(/^\}\s*|\s*[{:]$/g, '');
    return otherwise > 0 && line >= otherwise ? { line: otherwise, text: `else of ${text}` } : { line: head[0], text };
  }

  private load(path: string): Text | undefined {
    const kept = this.#kept;
    const file = this.reader.fileAt(path);
    // A file that could not be read as text has no lines.
    if (!file || file.lines === 0 || this.drifted.has(path)) return undefined;
    const known = kept.texts.get(path);
    if (known?.hash === file.hash) return known;
    kept.texts.delete(path);
    kept.characters -= known?.raw.length ?? 0;
    const source = readSource(this.root, path, Number.POSITIVE_INFINITY);
    if (!source || !('text' in source) || source.hash !== file.hash) {
      this.drifted.add(path);
      return undefined;
    }
    for (const [oldest, { raw }] of kept.texts) {
      if (kept.characters <= CHARACTERS_KEPT) break;
      kept.texts.delete(oldest);
      kept.characters -= raw.length;
    }
    const text = { hash: file.hash, raw: source.text };
    kept.texts.set(path, text);
    kept.characters += source.text.length;
    return text;
  }
}
