/** As many spaces, with the line ends kept. */
export const blank = (text: string): string => text.replace(/[^\n]+/g, (line) => ' '.repeat(line.length));

/** Edits of a text that change no position. */
export class Respelling {
  private readonly edits: { start: number; end: number; text: string }[] = [];

  constructor(readonly text: string) {}

  /** Blanks a range, and writes `text` at its start. An edit that starts inside another is void. */
  replace(start: number, end: number, text = ''): void {
    this.edits.push({ start, end, text });
  }

  toString(): string {
    const parts: string[] = [];
    let at = 0;
    for (const { start, end, text } of this.edits.sort((a, b) => a.start - b.start || b.end - a.end)) {
      if (start < at) continue;
      parts.push(this.text.slice(at, start), text, blank(this.text.slice(start + text.length, end)));
      at = end;
    }
    return parts.join('') + this.text.slice(at);
  }
}
