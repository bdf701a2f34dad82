/** A range of UTF-16 offsets. Syntax nodes are spans. */
export interface Span {
  readonly start: number;
  readonly end: number;
}

const LONGEST_SIGNATURE = 200;
const LONGEST_DOC = 300;
const COMMENT_MARKS = /^\s*(\/\*+!?|\/\/+!?|\*+(?!\/)|#+|--+(\[=*\[)?|\(\*+|\{)|(\*+[/)]|\]=*\])\s*$/gm;

function clipped(text: string, most: number): string {
  const line = text.replace(/\s+/g, ' ').trim();
  return line.length > most ? `${line.slice(0, most - 1).replace(/[\ud800-\udbff]$/, '')}…` : line;
}

/** The first paragraph of a doc, on one line. */
export function summarise(doc: string): string {
  const [paragraph = ''] = doc
    .slice(0, 4 * LONGEST_DOC)
    .trim()
    .split(/\n\s*(?:\n|@)/, 1);
  return clipped(paragraph, LONGEST_DOC);
}

/** A file's text, with its lines and its comments. */
export class SourceText {
  /** In order of position. */
  comments: readonly Span[] = [];
  private readonly lineStarts: number[] = [0];

  constructor(readonly text: string) {
    for (let at = text.indexOf('\n'); at >= 0; at = text.indexOf('\n', at + 1)) this.lineStarts.push(at + 1);
  }

  get lineCount(): number {
    return this.lineAt(Math.max(0, this.text.length - 1));
  }

  lineAt(offset: number): number {
    let low = 0;
    let high = this.lineStarts.length;
    while (high - low > 1) {
      const middle = (low + high) >> 1;
      if ((this.lineStarts[middle] ?? 0) <= offset) low = middle;
      else high = middle;
    }
    return low + 1;
  }

  columnAt(offset: number, line: number): number {
    return offset - (this.lineStarts[line - 1] ?? 0);
  }

  signature(start: number, end: number): string {
    const written = this.text.slice(start, Math.min(end, start + 4 * LONGEST_SIGNATURE));
    const tidy = written.replace(/\(\s+/g, '(').replace(/,?\s+\)/g, ')');
    return clipped(tidy, LONGEST_SIGNATURE).replace(/ ?(=>|[:;{=,])$/, '');
  }

  /** The comments that stand on their own lines directly above `offset`, as written. */
  commentAbove(offset: number): string {
    let [low, high] = [0, this.comments.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if ((this.comments[middle]?.end ?? 0) <= offset) low = middle + 1;
      else high = middle;
    }
    let [start, end] = [offset, -1];
    for (let at = low - 1; at >= 0; at--) {
      const comment = this.comments[at] as Span;
      if (start - comment.end > 200) break;
      const gap = this.text.slice(this.text[comment.end - 1] === '\n' ? comment.end - 1 : comment.end, start);
      if (!/^[ \t]*\n?[ \t]*$/.test(gap) || !this.beginsLine(comment.start)) break;
      if (end < 0) end = comment.end;
      start = comment.start;
    }
    return end < 0 ? '' : this.text.slice(start, end);
  }

  docAbove(offset: number): string {
    const comment = this.commentAbove(offset);
    return (
      comment &&
      summarise(
        comment
          .slice(0, 4 * LONGEST_DOC)
          .replace(/[ \t]+/g, ' ')
          .replace(COMMENT_MARKS, (mark) => mark.replace(/\S/g, '')),
      )
    );
  }

  private beginsLine(offset: number): boolean {
    let at = offset - 1;
    while (this.text[at] === ' ' || this.text[at] === '\t') at--;
    return at < 0 || this.text[at] === '\n';
  }
}
