import { redactSecrets } from '../project/redact.js';
import { readSource } from '../project/source.js';
import type { GraphReader } from '../store/graph-reader.js';

/** Characters of source that stay in memory between questions. */
const CHARACTERS_KEPT = 8_000_000;

interface Text {
  raw: string;
  lines?: string[];
  redacted?: string[];
}

/** The text of indexed files, read from disk when it is to be shown. */
export class Sources {
  /** Files whose text no longer matches the index. Nothing is quoted from them, since their lines have moved. */
  readonly drifted = new Set<string>();
  readonly #kept: { texts: Map<string, Text>; characters: number };

  constructor(
    private readonly root: string,
    private readonly reader: GraphReader,
  ) {
    this.#kept = reader.memo('sources', () => ({ texts: new Map(), characters: 0 }));
  }

  /** For searching only: secrets are still in it. */
  raw(path: string): string {
    return this.text(path)?.raw ?? '';
  }

  /** For comparing only: secrets are still in them. */
  rawLines(path: string): string[] {
    const text = this.text(path);
    if (!text) return [];
    text.lines ??= text.raw.split('\n');
    return text.lines;
  }

  /** One line of code, trimmed and fit to quote. */
  line(path: string, line: number): string {
    return (this.lines(path)[line - 1] ?? '').trim();
  }

  /** All lines, fit to quote. */
  lines(path: string): string[] {
    const text = this.text(path);
    if (!text) return [];
    text.redacted ??= redactSecrets(text.raw, path).split('\n');
    return text.redacted;
  }

  private text(path: string): Text | undefined {
    const kept = this.#kept;
    const known = kept.texts.get(path);
    if (known || this.drifted.has(path)) return known;
    const file = this.reader.fileAt(path);
    if (!file || file.state === 'skipped') return undefined;
    const source = readSource(this.root, path, Number.POSITIVE_INFINITY);
    if (!source || !('text' in source) || source.hash !== file.hash) {
      this.drifted.add(path);
      return undefined;
    }
    if (kept.characters > CHARACTERS_KEPT) {
      kept.texts.clear();
      kept.characters = 0;
    }
    const text = { raw: source.text };
    kept.texts.set(path, text);
    kept.characters += source.text.length;
    return text;
  }
}
