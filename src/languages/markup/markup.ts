// The elements of a single-file component. It is as forgiving as a browser, and never looks inside an expression.
import type { Span } from '../../facts/source-text.js';

export interface Attribute {
  name: string;
  /** Without its quotes or braces. */
  value: Span | undefined;
}

export interface Element {
  /** Empty for the root; for a block such as `{#each}`, `#each`. */
  tag: string;
  start: number;
  attributes: Attribute[];
  /** What stands between braces in its text and its attributes, in order with its elements. */
  children: (Element | Span)[];
  /** What follows the tag of a block; the content of `script` and `style`. */
  text?: Span;
}

const VOID = new Set('area base br col embed hr img input link meta source track wbr'.split(' '));
/** Deeper elements are taken as siblings, which only widens what their variables are in scope for. */
const DEEPEST = 200;
const TAG = /<(\/?)([A-Za-z][\w:.-]*)/y;
const NAME = /[^\s=>/"'{]+/y;

function matchAt(pattern: RegExp, text: string, at: number): RegExpExecArray | null {
  pattern.lastIndex = at;
  return pattern.exec(text);
}

function after(text: string, mark: string, from: number): number {
  const at = text.indexOf(mark, from);
  return at < 0 ? text.length : at + mark.length;
}

const IN_BRACES = /[{}]|"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'|\/\/.*|\/\*[\s\S]*?(?:\*\/|$)/g;

/** The position of the brace that closes the one at `open`. */
function closingBrace(text: string, open: number): number {
  let depth = 0;
  for (let match = matchAt(IN_BRACES, text, open); match; match = IN_BRACES.exec(text)) {
    // The slashes of an address in a template string start no comment.
    if (match[0].startsWith('//') && !/\s/.test(text[match.index - 1] ?? '')) IN_BRACES.lastIndex = match.index + 2;
    depth += Number(match[0] === '{') - Number(match[0] === '}');
    if (depth === 0) return match.index;
  }
  return text.length;
}

class MarkupReader {
  private at = 0;
  readonly root: Element = { tag: '', start: 0, attributes: [], children: [] };
  private readonly open: Element[] = [];

  constructor(
    private readonly text: string,
    /** One brace opens an expression, in attributes too; otherwise two do, in text only. */
    private readonly singleBraces: boolean,
  ) {
    const next = /[<{]/g;
    for (let mark = next.exec(text); mark; mark = matchAt(next, text, this.at)) {
      this.at = mark.index;
      if (mark[0] === '{') this.readBraces();
      else if (text.startsWith('<!--', this.at)) this.at = after(text, '-->', this.at);
      else this.readTag();
    }
  }

  private add(child: Element | Span, opens = false): void {
    (this.open.at(-1) ?? this.root).children.push(child);
    if (opens && 'tag' in child && this.open.length < DEEPEST) this.open.push(child);
  }

  private close(tag: string): void {
    const at = this.open.findLastIndex((element) => element.tag === tag);
    if (at >= 0) this.open.length = at;
  }

  private braced(): Span {
    const span = { start: this.at + 1, end: closingBrace(this.text, this.at) };
    this.at = span.end + 1;
    return span;
  }

  private readBraces(): void {
    const { text, at: start } = this;
    if (!this.singleBraces) {
      this.at = text[start + 1] === '{' ? after(text, '}}', start) : start + 1;
      if (this.at > start + 4) this.add({ start: start + 2, end: this.at - 2 });
      return;
    }
    const span = this.braced();
    const [word = '', mark, name] = /^([#:/@])(\w+(?: if\b)?)/.exec(text.slice(span.start, span.start + 20)) ?? [];
    if (!mark) this.add(span);
    else if (mark === '/') this.close(`#${name}`);
    else
      this.add(
        { tag: word, start, attributes: [], children: [], text: { start: span.start + word.length, end: span.end } },
        mark === '#',
      );
  }

  private readValue(element: Element): Span | undefined {
    const { text } = this;
    const quote = text[this.at] ?? '';
    if (quote === '{' && this.singleBraces) {
      const span = this.braced();
      element.children.push(span);
      return span;
    }
    if (quote !== '"' && quote !== "'") {
      this.at += matchAt(/[^\s>]*/y, text, this.at)?.[0].length ?? 0;
      return undefined;
    }
    const start = ++this.at;
    while (this.at < text.length && text[this.at] !== quote) {
      if (this.singleBraces && text[this.at] === '{') element.children.push(this.braced());
      else this.at++;
    }
    return { start, end: Math.min(text.length, this.at++) };
  }

  private readTag(): void {
    const { text, at: start } = this;
    const [written = '<', closing, tag] = matchAt(TAG, text, start) ?? [];
    this.at += written.length;
    if (!tag) return;
    if (closing) {
      this.close(tag);
      return;
    }
    const element: Element = { tag, start: start + 1, attributes: [], children: [] };
    while (this.at < text.length && text[this.at] !== '>') {
      const name = matchAt(NAME, text, this.at)?.[0];
      if (name) {
        this.at += name.length;
        const equals = matchAt(/\s*=\s*/y, text, this.at)?.[0];
        this.at += equals?.length ?? 0;
        element.attributes.push({ name, value: equals ? this.readValue(element) : undefined });
      } else if (text[this.at] === '{' && this.singleBraces) element.children.push(this.braced());
      else this.at++;
    }
    const isEmpty = text[this.at++ - 1] === '/' || VOID.has(tag);
    const isRaw = !isEmpty && (tag === 'script' || tag === 'style');
    if (isRaw) {
      const end = text.indexOf(`</${tag}`, this.at);
      element.text = { start: this.at, end: end < 0 ? text.length : end };
      this.at = element.text.end;
    }
    this.add(element, !isEmpty && !isRaw);
  }
}

export function readMarkup(text: string, singleBraces: boolean): Element {
  return new MarkupReader(text, singleBraces).root;
}
