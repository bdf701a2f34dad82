// Tells a Razor file's C# from its markup. Each may hold the other.
import type { Span } from '../../facts/source-text.js';
import { closingBracket, indexOrEnd, matchAt } from '../embedded/scanning.js';

/** C# as it is written, or code that stands for what the markup implies. */
export type Piece = Span | string;

export interface Tag {
  name: string;
  start: number;
  attributes: { name: string; start: number; value: Span | undefined }[];
}

const DIRECTIVE =
  /(using(?!\s*\()|model|inject|inherits|implements|namespace|page|layout|attribute|typeparam|rendermode|section|\w+TagHelper)(?:[ \t]+([^\n{]*?))?[ \t;]*(?=@\*|[\r\n{]|$)/y;
const STATEMENT = /(if|foreach|for|while|switch|using|lock|try|do)\s*(?=[({])/y;
const CONTINUATION = /\s*(else(\s+if)?|catch|finally|while)\s*(?=[({@])/y;
const IN_CODE =
  /@"(?:[^"]|"")*"|"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.){1,8}'|\/\/.*|\/\*[\s\S]*?(?:\*\/|$)|[{};:]|@[*:]?|<(?=[A-Za-z!])|[^\s{};:"'@</]+|\S/g;
const IN_MARKUP = /@|<(\/?)([A-Za-z][\w:.-]*)|\n/g;
const ATTRIBUTE = /([^\s=>/"']+)(\s*=\s*["']?)?/y;
const VOID = /^(area|base|br|col|embed|hr|img|input|link|meta|source|track|wbr)$/;
/** Attributes whose value is C# without an `@`. Any other parameter of a component may be a string. */
const CODE_ATTRIBUTE =
  /^(@(on\w+|bind[\w-]*(:(get|set|after))?|ref|key|attributes)|On[A-Z]\w*|\w+Changed|Model|Items)$/;
/** What shows a component's parameter to be C#: a lambda, or a name that no text would be: `order.Lines`, `_order`, `newOrder`. */
const LAMBDA = /(\([^()\n]*\)|\w+)\s*=>/y;
const VARIABLE = /!?(_\w+|[a-z]+[A-Z]\w*|[A-Za-z_]\w*(\??\.[A-Z]\w*)+)"/y;
const DEEPEST = 100;

export class RazorReader {
  readonly statements: Piece[] = [];
  readonly members: Piece[] = [];
  readonly directives: { name: string; value: Span }[] = [];
  readonly tags: Tag[] = [];
  readonly comments: Span[] = [];
  private out = this.statements;
  private at = 0;
  private depth = 0;

  constructor(private readonly text: string) {
    this.readMarkup('file');
  }

  private take(pattern: RegExp): RegExpExecArray | null {
    const found = matchAt(pattern, this.text, this.at);
    if (found) this.at = found.index + found[0].length;
    return found;
  }

  private expression(...pieces: Piece[]): void {
    this.out.push('if (', ...pieces, ') {}\n');
  }

  /** Up to the end of the file, of the line, or of the element that starts here. */
  private readMarkup(extent: 'file' | 'line' | 'element'): void {
    const open: string[] = [];
    for (let mark = this.take(IN_MARKUP); mark; mark = this.take(IN_MARKUP)) {
      const [written, closing, name] = mark;
      if (written === '@') this.readTransition();
      else if (written === '\n' && extent === 'line') return;
      else if (name && closing) open.length = Math.max(0, open.includes(name) ? open.lastIndexOf(name) : open.length);
      else if (name && this.readTag(name)) open.push(name);
      if (extent === 'element' && open.length === 0) {
        if (closing) this.take(/\s*>/y);
        return;
      }
    }
    this.at = this.text.length;
  }

  /** True if the tag leaves an element open. */
  private readTag(name: string): boolean {
    const { text } = this;
    const tag: Tag = { name, start: this.at - name.length, attributes: [] };
    this.tags.push(tag);
    while (this.at < text.length && text[this.at] !== '>') {
      const start = this.at;
      const isCode = text[start] === '@' && !matchAt(/@[\w:-]+\s*=|@on\w+:/y, text, start);
      const [, key, equals] = (!isCode && this.take(ATTRIBUTE)) || [];
      if (key)
        tag.attributes.push({ name: key, start, value: equals ? this.readValue(key, equals.at(-1)) : undefined });
      else this.at++;
      if (isCode) this.readTransition();
    }
    return text[this.at++ - 1] !== '/' && !VOID.test(name);
  }

  /** Gives the value if it is plain text. */
  private readValue(key: string, quote = ''): Span | undefined {
    const { text, at: start } = this;
    const isQuoted = quote === '"' || quote === "'";
    const isWritten = (pattern: RegExp): boolean => matchAt(pattern, text, start) !== null;
    const isParameterCode = /^[A-Z]/.test(key) && (isWritten(LAMBDA) || isWritten(VARIABLE));
    const isCode = text[start] !== '@' && (CODE_ATTRIBUTE.test(key) || isParameterCode);
    let isPlain = true;
    while (this.at < text.length && (isQuoted ? text[this.at] !== quote : !/[\s>]/.test(text[this.at] as string))) {
      const mark = text[this.at++];
      if (isCode && mark === '(') this.at = Math.min(text.length, closingBracket(text, this.at - 1) + 1);
      if (isCode || mark !== '@') continue;
      isPlain = false;
      this.readTransition();
    }
    const value = { start, end: this.at };
    if (isQuoted) this.at++;
    if (isCode && value.end > start) this.expression(value);
    else if (isPlain && /^(asp-(validation-)?for|for)$/.test(key) && /^[A-Z][\w.]*$/.test(text.slice(start, value.end)))
      if (key !== 'for' || this.tags.at(-1)?.name === 'partial') this.expression('Model.', value);
    return isPlain ? value : undefined;
  }

  /** After an `@`. */
  private readTransition(): void {
    const { text, at: start } = this;
    const isAddress = /[\p{L}\p{N}]/u.test(text[start - 2] ?? '') && !/[(*]/.test(text[start] ?? '');
    if (isAddress || this.take(/@/y) || this.depth > DEEPEST) return;
    this.depth++;
    const directive = /^\s*$/.test(text.slice(text.lastIndexOf('\n', start) + 1, start - 1))
      ? this.take(DIRECTIVE)
      : null;
    if (directive) {
      const [whole, name = '', value = ''] = directive;
      const from = start + whole.indexOf(value, name.length);
      this.directives.push({ name, value: { start: from, end: from + value.length } });
    } else if (this.take(/\*/y)) this.readComment();
    else if (this.take(/\{/y)) this.readCode();
    else if (this.take(/(code|functions)\s*\{/y)) {
      const { out } = this;
      this.out = this.members;
      this.readCode();
      this.out = out;
    } else if (this.take(STATEMENT)) this.readStatement(start);
    else this.readExpression();
    this.depth--;
  }

  private readComment(): void {
    const end = indexOrEnd(this.text, '*@', this.at);
    this.comments.push({ start: this.at, end });
    this.at = end + 2;
  }

  private skipBrackets(): void {
    this.at = Math.min(this.text.length, closingBracket(this.text, this.at) + 1);
  }

  private readExpression(): void {
    const { text, at: start } = this;
    if (text[start] === '(') this.skipBrackets();
    else if (this.take(/(await\s+)?[\p{L}_][\p{L}\p{N}_]*/uy)) {
      while (this.at < text.length) {
        if (this.take(/(\?(?=\[))?(?=[([])/y)) this.skipBrackets();
        else if (!this.take(/[?!]?\.[\p{L}_][\p{L}\p{N}_]*/uy)) break;
      }
    }
    if (this.at > start) this.expression({ start, end: this.at });
  }

  /** `if (…) { … } else { … }` and its kin, after the keyword. */
  private readStatement(keyword: number): void {
    let start = keyword;
    do {
      if (this.text[this.at] === '(') this.skipBrackets();
      this.out.push({ start, end: this.at });
      while (this.take(/\s*@\*/y)) this.readComment();
      const hasBlock = this.take(/\s*\{/y) !== null;
      this.out.push(hasBlock ? ' {\n' : ';\n');
      if (!hasBlock) return;
      this.readCode();
      this.out.push('}\n');
      start = this.at;
    } while (this.take(CONTINUATION));
  }

  /** Up to the brace that closes the block. Markup may stand wherever a statement can. */
  private readCode(): void {
    let [start, open, mayStart] = [this.at, 0, true];
    for (let token = this.take(IN_CODE); token; token = this.take(IN_CODE)) {
      const [written] = token;
      open += Number(written === '{') - Number(written === '}');
      const leaves = open < 0 || written === '@*' || (mayStart && /^(<|@:?)$/.test(written));
      if (!leaves) {
        if (!/^\/[/*]/.test(written)) mayStart = /^[{};:]$/.test(written);
        continue;
      }
      this.out.push({ start, end: token.index }, '\n');
      if (open < 0) return;
      if (written === '@*') this.readComment();
      else if (written === '@') this.readTransition();
      else if (written === '@:') this.readMarkup('line');
      else if (this.take(/!--/y)) this.at = indexOrEnd(this.text, '-->', this.at) + 3;
      else if (!this.take(/![^>]*>?/y)) {
        this.at = token.index;
        this.readMarkup('element');
      }
      start = this.at;
    }
    this.at = this.text.length;
    this.out.push({ start: Math.min(start, this.at), end: this.at });
  }
}
