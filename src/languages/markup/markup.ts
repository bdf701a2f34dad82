// The elements of a component's markup. It is as forgiving as a browser, and never looks inside an expression.
import type { Span } from '../../facts/source-text.js';
import { closingBracket, indexOrEnd, matchAt } from '../embedded/scanning.js';

/**
 * `single`: one brace opens an expression, in attributes too. `double`: two do, in text only.
 * `blocks`: like `double`, with blocks such as `@if (…) { … }`.
 */
export type Braces = 'single' | 'double' | 'blocks';

export interface Attribute {
  name: string;
  start: number;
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
const BLOCK = /@(let(?=\s)|else if|[a-z]+(?=\s*[({]))\s*/y;
const NAME = /[^\s=>/"'{]+/y;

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

  private readonly singleBraces: boolean;

  constructor(
    private readonly text: string,
    braces: Braces,
    start: number,
  ) {
    this.singleBraces = braces === 'single';
    const next = braces === 'blocks' ? /[<{}@]/g : /[<{]/g;
    for (let mark = matchAt(next, text, start); mark; mark = matchAt(next, text, this.at)) {
      this.at = mark.index;
      if (braces === 'blocks' && mark[0] !== '<' && !matchAt(/\{\{(?!\{)/y, text, this.at)) this.readBlock();
      else if (mark[0] === '{') this.readBraces();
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

  /** A brace of its own, as in a plural, opens a block without a name. */
  private readBlock(): void {
    const { text, at: start } = this;
    const [written = text[start] ?? '', name = ''] = matchAt(BLOCK, text, start) ?? [];
    const element: Element = { tag: `@${name}`, start, attributes: [], children: [] };
    this.at += written.length;
    if (written === '}') this.open.length = this.innermostBlock() ?? this.open.length;
    else if (written === '{') this.add(element, true);
    else if (name === 'let') {
      element.text = { start: this.at, end: indexOrEnd(text, ';', this.at) };
      this.at = element.text.end;
      this.add(element);
    } else if (name) {
      if (text[this.at] === '(') element.text = { start: this.at + 1, end: closingBracket(text, this.at) };
      const brace = matchAt(/\)?\s*\{/y, text, element.text?.end ?? this.at);
      if (!brace) return;
      this.at = brace.index + brace[0].length;
      this.add(element, true);
    }
  }

  private innermostBlock(): number | undefined {
    const at = this.open.findLastIndex(({ tag }) => tag.startsWith('@'));
    return at < 0 ? undefined : at;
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
        const nameStart = this.at;
        this.at += name.length;
        const equals = matchAt(/\s*=\s*/y, text, this.at)?.[0];
        this.at += equals?.length ?? 0;
        element.attributes.push({ name, start: nameStart, value: equals ? this.readValue(element) : undefined });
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

/** All that are inside `element`, in order of their start. */
export function elementsIn(element: Element): Element[] {
  return element.children.flatMap((child) => ('tag' in child ? [child, ...elementsIn(child)] : []));
}

export function readMarkup(text: string, braces: Braces, { start, end } = { start: 0, end: text.length }): Element {
  return new MarkupReader(text.slice(0, end), braces, start).root;
}
