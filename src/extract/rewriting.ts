// Edits that may lengthen a text, and the way back from positions in the result.
import type { Span } from '../facts/source-text.js';
import { byStart, movedTree } from './moving.js';
import { blank } from './respelling.js';
import type { SyntaxTree } from './syntax.js';

/** With `start`, it is copied from there. Otherwise it stands for all that it replaces. */
export interface Piece {
  text: string;
  start?: number;
}

/** A stretch of the result, from `at` on, and where it comes from. */
interface Segment extends Span {
  at: number;
  isCopy: boolean;
}

export class Rewriting {
  private readonly edits: (Span & { pieces: readonly Piece[] })[] = [];
  private segments: Segment[] = [];
  private movesText = false;

  constructor(readonly text: string) {}

  /** An edit that starts inside another is void. */
  replace(start: number, end: number, text: string | readonly Piece[] = ''): void {
    this.edits.push({ start, end, pieces: typeof text === 'string' ? [{ text }] : text });
  }

  insert(at: number, text: string): void {
    this.replace(at, at, text);
  }

  get isEmpty(): boolean {
    return this.edits.length === 0;
  }

  toString(): string {
    const parts: string[] = [];
    let [read, written] = [0, 0];
    this.segments = [];
    const put = (text: string, from: Span, isCopy: boolean): void => {
      if (!text) return;
      this.segments.push({ at: written, start: from.start, end: from.end, isCopy });
      this.movesText ||= isCopy && from.start !== written;
      parts.push(text);
      written += text.length;
    };
    const copy = (text: string, start: number): void => put(text, { start, end: start + text.length }, true);
    for (const edit of this.edits.sort(byStart)) {
      if (edit.start < read) continue;
      copy(this.text.slice(read, edit.start), read);
      const before = written;
      for (const { text, start } of edit.pieces) {
        if (start === undefined) put(text, edit, false);
        else copy(text, start);
      }
      put(blank(this.text.slice(edit.start + written - before, edit.end)), edit, false);
      read = edit.end;
    }
    copy(this.text.slice(read), read);
    this.movesText ||= written !== this.text.length;
    return parts.join('');
  }

  /** Where a span of the result was in the text. */
  readonly place = (span: Span): Span => {
    if (!this.movesText) return span;
    const [first, last] = [this.segmentAt(span.start), this.segmentAt(Math.max(span.start, span.end - 1))];
    const start = first.isCopy ? first.start + span.start - first.at : first.start;
    const end = last.isCopy ? last.start + span.end - last.at : last.end;
    return { start, end: Math.max(start, end) };
  };

  /** The tree of the result, at the positions of the text. */
  restore(tree: SyntaxTree): SyntaxTree {
    return this.movesText ? movedTree(tree, this.place) : tree;
  }

  private segmentAt(offset: number): Segment {
    let [low, high] = [0, this.segments.length];
    while (high - low > 1) {
      const middle = (low + high) >> 1;
      if ((this.segments[middle] as Segment).at <= offset) low = middle;
      else high = middle;
    }
    return this.segments[low] as Segment;
  }
}
