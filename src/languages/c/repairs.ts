// What only a macro can be given, or do, and a few forms that the grammars lack. These need no definition: where
// the parser has failed, they are written as the nearest code that it knows.
import { nearErrors } from '../../extract/mending.js';
import { Rewriting } from '../../extract/rewriting.js';
import type { Span } from '../../facts/source-text.js';
import { closingOf, isWord, type Placed, splitAtCommas, textOf, tokensOf } from './tokens.js';

const TYPE_WORD =
  /^(const|volatile|unsigned|signed|long|short|int|char|float|double|void|bool|struct|union|enum|class|typename|static|extern|inline|auto)$/;
const CONTROL_WORD =
  /^(if|else|for|while|switch|do|return|case|catch|sizeof|alignof|_Alignof|typeof|__typeof__|decltype|typeid|operator|new|delete|throw|goto|noexcept|requires|template|static_assert)$/;
const AFTER_PARAMETERS =
  /^(const|noexcept|override|final|volatile|try|throw|requires|mutable|__attribute__|__asm__|asm)$/;
const TYPE = /^[\w: ]+(<[\w:<>*, ]*>)?([*& ]|const)*(\[\])?$/;
const JUMP = /^(return|throw|break|continue|goto|if|for|while)$/;
const MACRO_NAME = /^_*[A-Z][A-Z\d_]+$/;
const ATTRIBUTE = /^(__attribute(__)?|__declspec|_Pragma|__pragma)$/;
const CONVENTION = /^(__(cdecl|stdcall|fastcall|extension__)|WINAPI|CALLBACK|APIENTRY|NTAPI)$/;

/** In tokens. */
const LONGEST_HEAD = 40;

const isString = (token: Placed | undefined): boolean => token?.text.startsWith('"') ?? false;

class Repairer {
  readonly edits: Rewriting;
  private readonly tokens: Placed[];
  /** For each open bracket, whether it is the body of a function or lies in one. */
  private readonly inBody: boolean[] = [];
  private statementStart = 0;
  private isInEnum = false;
  private hasInitialiser = false;

  constructor(private readonly code: string) {
    this.edits = new Rewriting(code);
    this.tokens = tokensOf(code);
  }

  run(isSuspect: (span: Span) => boolean): Rewriting {
    for (const [at, token] of this.tokens.entries()) {
      const close = isWord(token) && this.text(at + 1) === '(' ? closingOf(this.tokens, at + 1) : -1;
      if (isWord(token) && isSuspect({ start: token.start, end: this.tokens[close]?.end ?? token.end }))
        this.repair(at, close);
      if (token.text === '{') this.inBody.push(this.isInBody || this.opensBody(at));
      else if (token.text === '}') this.inBody.pop();
      this.hasInitialiser ||= token.text === '=';
      if (!/^[;{}]$/.test(token.text)) continue;
      this.isInEnum =
        token.text === '{' &&
        this.tokens.slice(this.statementStart, at).some(({ text }) => text === 'enum') &&
        !this.opensBody(at);
      this.hasInitialiser &&= token.text !== ';' && !this.isInBody && this.inBody.length > 0;
      this.statementStart = at + 1;
    }
    return this.edits;
  }

  private get isInBody(): boolean {
    return this.inBody.at(-1) ?? false;
  }

  private opensBody(at: number): boolean {
    return this.tokens.slice(this.statementStart, at).some(({ text }) => text === ')');
  }

  private text(at: number): string {
    return this.tokens[at]?.text ?? '';
  }

  private write(first: number, last: number, text = ''): void {
    this.edits.replace((this.tokens[first] as Placed).start, (this.tokens[last] as Placed).end, text);
  }

  /** `at` is a word, and `close` the end of its arguments if it has any. */
  private repair(at: number, close: number): void {
    const [word, last] = [this.text(at), Math.max(at, close)];
    const [before, after] = [this.tokens[at - 1], this.tokens[last + 1]];
    if (ATTRIBUTE.test(word)) this.write(at, last);
    else if (CONVENTION.test(word)) this.write(at, at);
    else if (word === 'new') this.dropPointerOfArray(at);
    else if (CONTROL_WORD.test(word) || TYPE_WORD.test(word)) this.bracketCondition(at);
    // `"at " STRINGIFY(LINE)`.
    else if (isString(before) || (isString(after) && after?.isSpaced && word !== 'extern')) this.write(at, last, '""');
    else if (MACRO_NAME.test(word) && this.followsDeclarator(at, last)) this.write(at, last);
    else if (MACRO_NAME.test(word) && (this.leadsDeclaration(at, last) || this.leadsName(at, last)))
      this.write(at, last);
    else if (at === this.statementStart && this.isSurplusWord(at)) this.write(at, at);
    else if (close >= 0) this.repairCall(at, close);
    else if (MACRO_NAME.test(word) && (this.isLoneLine(at) || this.leadsArgument(at))) this.write(at, at);
  }

  /** `new Item*[n]`. */
  private dropPointerOfArray(at: number): void {
    const star = this.tokens
      .slice(at, at + 10)
      .findIndex(({ text }, i) => text === '*' && this.text(at + i + 1) === '[');
    if (star > 0) this.write(at + star, at + star);
  }

  /** `if IS_ZERO(x) {`. */
  private bracketCondition(at: number): void {
    const close =
      /^(if|while)$/.test(this.text(at)) && MACRO_NAME.test(this.text(at + 1)) && this.text(at + 2) === '('
        ? closingOf(this.tokens, at + 2)
        : -1;
    if (close < 0) return;
    this.edits.insert((this.tokens[at] as Placed).end, '(');
    this.edits.insert((this.tokens[close] as Placed).end, ')');
  }

  /** `char *argv[] UNUSED)`, `int count ALIGNED(8);`. */
  private followsDeclarator(at: number, last: number): boolean {
    const [before, name] = [this.tokens[at - 2], this.tokens[at - 1]];
    const isName = isWord(name) && !TYPE_WORD.test(name?.text ?? '') && !CONTROL_WORD.test(name?.text ?? '');
    const hasType =
      (isWord(before) && !/^(const|static|struct|enum|union|extern|typedef)$/.test(before?.text ?? '')) ||
      before?.text === '*';
    return /^[;,=)]$/.test(this.text(last + 1)) && (name?.text === ']' || (isName && hasType));
  }

  /** `UNUSED size_t size;`, `EXPORT void (*hook)();`: a type and a name still follow. */
  private leadsDeclaration(at: number, last: number): boolean {
    const [type, next] = [this.tokens[last + 1], this.tokens[last + 2]];
    const isOnOneLine = !this.code.slice(this.tokens[at]?.start, type?.start).includes('\n');
    const isType =
      TYPE_WORD.test(type?.text ?? '') ||
      (isWord(type) && !CONTROL_WORD.test(type?.text ?? '') && (isWord(next) || next?.text === '*'));
    return isType && isOnOneLine && !MACRO_NAME.test(next?.text ?? '') && !MACRO_NAME.test(type?.text ?? '');
  }

  /** `char *FORMAT(3) describe(`: it stands between a function's result and its name. */
  private leadsName(at: number, last: number): boolean {
    if (this.isInBody || at - this.statementStart > LONGEST_HEAD) return false;
    const isType = (from: number): boolean =>
      this.text(from) === '*' || /^(void|int|char|long|bool|\w+_t)$/.test(this.text(from));
    let name = last + 1;
    while (this.text(name) === '*' || MACRO_NAME.test(this.text(name)))
      name = Math.max(name, this.text(name + 1) === '(' ? closingOf(this.tokens, name + 1) : name) + 1;
    const hasResult = this.tokens.slice(this.statementStart, at).some((_, i) => isType(this.statementStart + i));
    return hasResult && isWord(this.tokens[name]) && this.text(name + 1) === '(';
  }

  /** `local void f();`, `local const item all[];`. */
  private isSurplusWord(at: number): boolean {
    if (
      /^(using|namespace|typedef|register|virtual|explicit|friend|mutable|const\w+|thread_local|_[A-Z]\w+)$/.test(
        this.text(at),
      )
    )
      return false;
    if (this.text(at + 1) === 'const')
      return isWord(this.tokens[at + 2]) && (isWord(this.tokens[at + 3]) || this.text(at + 3) === '*');
    return /^(void|int|char|long|unsigned|struct)$/.test(this.text(at + 1));
  }

  /** `open(DEFAULT_LOOP_ path)`, or names of strings that stand side by side. */
  private leadsArgument(at: number): boolean {
    const isInList = /^[(,]$/.test(this.text(at - 1)) || MACRO_NAME.test(this.text(at - 1));
    return this.isInBody && isInList && /^\w/.test(this.text(at + 1));
  }

  private isLoneLine(at: number): boolean {
    const [before, token, after] = [this.tokens[at - 1], this.tokens[at] as Placed, this.tokens[at + 1]];
    const isApart = (from = 0, to = this.code.length): boolean => this.code.slice(from, to).includes('\n');
    const isOperand = /^[^\w{}@]/.test(after?.text ?? '') || /[^;{}):,\w]/.test(before?.text ?? '');
    return !isOperand && isApart(before?.end, token.start) && isApart(token.end, after?.start);
  }

  private repairCall(at: number, close: number): void {
    const [before, after] = [this.text(at - 1), this.tokens[close + 1]];
    const startsStatement = /^([;{}):]|else|do|)$/.test(before);
    const goesOn =
      after === undefined ||
      after.text === '{' ||
      after.text === '}' ||
      (isWord(after) && !AFTER_PARAMETERS.test(after.text));
    const isMacro = MACRO_NAME.test(this.text(at));
    if (this.isInBody) {
      if (startsStatement && goesOn) this.endStatement(at, close);
      const isDeclared = isWord(this.tokens[at - 1]) && !CONTROL_WORD.test(before);
      if (!isDeclared) this.repairArguments(at + 1, close);
    } else if (this.isInEnum && /^[,{]$/.test(before)) this.write(at, close + Number(after?.text === ','));
    else if (this.hasInitialiser || before === ',') this.repairArguments(at + 1, close);
    else if (startsStatement && before !== ')' && goesOn && after?.text !== '{')
      this.write(at, close, this.namesOne(close + 1) ? 'int' : '');
    else if (startsStatement && after?.text === ';' && (isMacro || this.inBody.length === 0)) this.write(at, close + 1);
    else if (/^(static|extern|typedef|const)$/.test(before) && this.namesOne(close + 1)) this.write(at, close, 'int');
  }

  /** After `LIST(int)`, the `items;` of a declaration whose type is the macro. */
  private namesOne(at: number): boolean {
    const name = this.text(at) === '*' ? at + 1 : at;
    return isWord(this.tokens[name]) && /^[;=,[]$/.test(this.text(name + 1));
  }

  /** A loop, or a statement that brings its own semicolon. */
  private endStatement(at: number, close: number): void {
    const { end } = this.tokens[close] as Placed;
    if (this.namesOne(close + 1) && this.code.slice(end, this.tokens[close + 1]?.start) === ' ')
      this.write(at, close, 'int');
    else if (this.text(close + 1) === '{') {
      this.edits.insert((this.tokens[at] as Placed).start, 'if(');
      this.edits.insert(end, ')');
    } else this.edits.insert(end, ';');
  }

  private repairArguments(open: number, close: number): void {
    const args = splitAtCommas(this.tokens.slice(open + 1, close));
    let comma = open;
    for (const arg of args) {
      const [first, last] = [comma + 1, comma + arg.length];
      const text = textOf(arg);
      if (arg.length === 0) {
        if (args.length > 1) this.edits.insert((this.tokens[comma] as Placed).end, '0');
      } else if (/^([^\w"']+|\d+[a-df-km-tv-z]\w*)$/.test(text) && !/^(\{ ?\}|\.\.\.|0[xb]\w+)$/.test(text))
        this.write(first, last, '0');
      else if (isStatement(arg)) {
        this.edits.insert((arg[0] as Placed).start, '({');
        this.edits.insert((arg.at(-1) as Placed).end, ';})');
      } else if (text.length < 200 && isType(arg, text)) {
        const name = arg.find((token) => isWord(token) && !TYPE_WORD.test(token.text));
        this.edits.replace((arg[0] as Placed).start, (arg.at(-1) as Placed).end, name ? [name] : '0');
      }
      comma = last + 1;
    }
  }
}

/** A block, a jump, or anything with a semicolon of its own. */
function isStatement(tokens: readonly Placed[]): boolean {
  const first = tokens[0]?.text ?? '';
  if (JUMP.test(first) || (first === '{' && tokens.some(({ text }) => text === ';'))) return true;
  for (let at = 0; at < tokens.length; at++) {
    if (tokens[at]?.text === ';') return true;
    if (/^[([{]$/.test(tokens[at]?.text ?? '')) at = Math.max(at, closingOf(tokens, at));
  }
  return false;
}

/** `char *`, `unsigned long`, `struct item`; but not a lone name, which may as well be a value. */
function isType(tokens: readonly Placed[], text: string): boolean {
  const isMarked = TYPE_WORD.test(tokens[0]?.text ?? '') || /[*&\]]$/.test(text);
  return isMarked && TYPE.test(text);
}

export function repairNear(code: string, errors: readonly Span[]): Rewriting {
  return new Repairer(code).run(nearErrors(code, errors));
}
