/** Whether a place lies in a string or a comment, as far as its own line tells. */
export class Quoting {
  private position = 0;
  private open: string | undefined;

  constructor(private readonly text: string) {}

  /** The open quote, `comment`, or undefined. Asking in the order of the text reads each line once. */
  at(place: number): string | undefined {
    const { text } = this;
    if (place < this.position) return this.open;
    const newline = text.slice(this.position, place).lastIndexOf('\n');
    if (newline >= 0) {
      this.position += newline + 1;
      this.open = undefined;
    }
    for (; this.position < place && this.open !== 'comment'; this.position++) {
      const at = this.position;
      const character = text.charAt(at);
      if (this.open) {
        if (character === '\\') this.position++;
        else if (character === this.open) this.open = undefined;
      } else if (character === '"' || character === '`') this.open = character;
      // Neither an apostrophe nor a lifetime opens a string.
      else if (character === "'" && !/[A-Za-z]{2}$|[&<]$/.test(text.slice(Math.max(0, at - 2), at)))
        this.open = character;
      else if ('#/*'.includes(character) && this.opensComment(at)) this.open = 'comment';
    }
    return this.open;
  }

  private opensComment(at: number): boolean {
    const before = this.text.slice(Math.max(0, at - 12), at);
    const mark = this.text.slice(at, at + 2);
    return mark === '* ' ? /\n +$/.test(before) : /^(?:# |\/\/)/.test(mark) && /(?:^|\s)$/.test(before);
  }
}
