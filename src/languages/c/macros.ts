// The macros that the project does not define: a library's, or those of the build's settings. Those that would break
// the parse are recognised by their spelling and their place, and blanked or respelled.

import { Respelling } from '../../extract/respelling.js';
import type { Span } from '../../facts/source-text.js';
import { COMMENT, QUOTED } from '../shared/preprocess.js';

/** `TEST_F(Suite, Case) { ... }`, respelled as a function. */
export interface MacroFunction extends Span {
  macro: string;
  args: string[];
}

interface Token extends Span {
  text: string;
}

const TOKEN = new RegExp(String.raw`${COMMENT}|${QUOTED}|\w+|::|\S`, 'g');
const IN_BODY = new RegExp(
  String.raw`${COMMENT}|${QUOTED}|[{}]|(?<=, ?)(?:struct|union)(?= \w+[,)])|\b\w*(?:each|EACH)\w*[ \t]*\(|\b__(?!attribute|asm|typeof|func|extension)[a-z_]+(?=[ \t]+[*\w]|[ \t]*\*+\w)`,
  'g',
);
const MACRO_LIKE = /^(_*[A-Z][A-Z\d_]+|__\w+|noinline\w*|_(In|Out|Inout)_\w*)$/;
const DECORATION =
  /^_[_A-Z][a-z]|^[a-z]|(API|EXPORT|EXTERN|IMPORT|INLINE|CALL|DECL|PUBLIC|UNUSED|DEPRECATED|NORETURN|CONSTEXPR|ATTR|VISIB|NODISCARD)/;
const QUALIFIERS = new Set(
  'static extern inline const volatile virtual explicit friend constexpr consteval constinit mutable register typedef typename thread_local restrict struct class union enum __inline __inline__ __restrict'.split(
    ' ',
  ),
);
const PRIMITIVE = /^(unsigned|signed|long|short|int|char|float|double|void|bool)$/;
const AFTER_PARAMETERS = new Set(['const', 'noexcept', 'override', 'final', 'volatile', '&']);
const UNDERSTOOD = /^__(attribute__|declspec|asm__|typeof__|extension__)$/;
const IN_BODY_ATTRIBUTE = /^__(maybe_unused|always_unused|unused|weak|strong|block)$/;
const NOT_DECLARATIONS = new Set([
  'using',
  'return',
  'operator',
  'namespace',
  'public',
  'private',
  'protected',
  'new',
  'sizeof',
]);

const isWord = (token: Token | undefined): boolean => token !== undefined && /^[A-Za-z_]\w*$/.test(token.text);
const isMacro = (token: Token | undefined): boolean =>
  token !== undefined && MACRO_LIKE.test(token.text) && !UNDERSTOOD.test(token.text) && !QUALIFIERS.has(token.text);

/** One declaration at file, namespace or class level, up to its `;` or its brace. */
class Head {
  constructor(
    private tokens: Token[],
    private readonly edits: Respelling,
  ) {}

  private text(at: number): string {
    return this.tokens[at]?.text ?? '';
  }

  /** The last token of the word at `at` with its arguments, if it has any. */
  private extent(at: number, [open, close] = '()'): number {
    if (this.text(at + 1) !== open) return at;
    for (let i = at + 1, depth = 0; i < this.tokens.length; i++) {
      depth += Number(this.text(i) === open) - Number(this.text(i) === close);
      if (depth === 0) return i;
    }
    return at;
  }

  private drop(first: number, last: number): void {
    this.edits.replace((this.tokens[first] as Token).start, (this.tokens[last] as Token).end);
    this.tokens.splice(first, last - first + 1);
  }

  /** Macros that are statements of their own, without a semicolon, and those with arguments that open a declaration. */
  dropLeading(): void {
    while (isMacro(this.tokens[0])) {
      const last = this.extent(0);
      if (this.wrapsDeclaration(last)) {
        this.drop(last, last);
        this.drop(0, 1);
        return;
      }
      const isSurplus = last > 0 ? this.isLeadingCall(last) : this.endsLine(0) && !this.isResultType();
      if (!isSurplus) return;
      this.drop(0, last);
    }
  }

  private endsLine(at: number): boolean {
    const [token, next] = [this.tokens[at] as Token, this.tokens[at + 1]];
    return next !== undefined && this.edits.text.slice(token.end, next.start).includes('\n');
  }

  /** `UNUSED(static int f(void))`, whose last bracket is at `last`. */
  private wrapsDeclaration(last: number): boolean {
    const opensWithTwoWords = isWord(this.tokens[2]) && /^[\w*]+$/.test(this.text(3));
    return last > 5 && opensWithTwoWords && this.text(last - 1) === ')';
  }

  /** `DEPRECATED("old") int f();`, but not `LIST(int) items;`, where the call is the type. */
  private isLeadingCall(last: number): boolean {
    const next = this.tokens[last + 1];
    const isDeclaredName = /^[(;=]$/.test(this.text(last + 2)) && !isMacro(next);
    return isWord(next) && (!isDeclaredName || this.endsLine(last));
  }

  /** `BOOL` on a line of its own, above `f(`, `*f(` or `Type::f(`. */
  private isResultType(): boolean {
    const opensDeclarator = this.text(1) === '*' || this.text(2) === '(' || this.text(2) === '::';
    return opensDeclarator && !isMacro(this.tokens[1]);
  }

  /** `class EXPORT Name : Base {`. True if this opens a type or a namespace. */
  dropFromType(ending: string): boolean {
    let at = this.text(0) === 'template' ? this.extent(0, '<>') + 1 : 0;
    while (at < this.tokens.length && !/^(class|struct|union|namespace|enum|\()$/.test(this.text(at))) at++;
    if (!isWord(this.tokens[at])) return this.text(0) === 'extern' && this.tokens.length === 3 && ending === '{';
    if (ending !== '{' && this.text(at) !== 'class') return false;
    const rest = this.tokens.slice(at + 1);
    if (rest.some(({ text }) => text === '=')) return false;
    const isName = (token: Token | undefined): boolean => isWord(token) && token?.text !== 'final';
    const opens = (from: number): boolean => /^([{:;<]|final|::)$/.test(this.text(from));
    while (isMacro(this.tokens[at + 1]) && isName(this.tokens[this.extent(at + 1) + 1])) {
      const last = this.extent(at + 1);
      if (!opens(last + 2) && !isMacro(this.tokens[last + 1])) return false;
      this.drop(at + 1, last);
    }
    const after = at + 1 + Number(this.text(at + 1) === 'class');
    return this.text(at) !== 'enum' && (opens(after) || opens(after + 1) || UNDERSTOOD.test(this.text(after)));
  }

  /** `void f() const REQUIRES(lock);`. */
  dropAfterParameters(): void {
    let at = this.tokens.findIndex(({ text }) => text === '(' || text === '=');
    if (at < 1 || this.text(at) === '=') return;
    for (at = this.extent(at - 1) + 1; at < this.tokens.length; ) {
      if (isMacro(this.tokens[at])) this.drop(at, this.extent(at));
      else if (AFTER_PARAMETERS.has(this.text(at))) at = this.extent(at) + 1;
      else if (this.text(at) === '(') at = this.extent(at - 1) + 1 + Number(this.extent(at - 1) === at - 1);
      else return;
    }
  }

  /** A declaration has a type and a name. Any further word that looks like a macro is one. */
  dropSurplusWords(): void {
    let words: Token[] = [];
    for (let at = 0; at < this.tokens.length; at++) {
      const token = this.tokens[at] as Token;
      if (token.text === '=') break;
      if (token.text === '<') at = Math.max(at, this.extent(at - 1, '<>'));
      else if (isWord(token)) {
        if (NOT_DECLARATIONS.has(token.text) || token.text === 'template' || UNDERSTOOD.test(token.text)) words = [];
        else if (this.followsName(at, words)) this.drop(at, this.extent(at--));
        else if (this.isOwnWord(at, words)) words.push(token);
      } else if (!/^(\*|&|::|~)$/.test(token.text)) {
        this.blankSurplus(words);
        words = [];
      }
    }
    this.blankSurplus(words);
  }

  /** The `GUARDED` of `int count GUARDED;`. `words` are those before it. */
  private followsName(at: number, words: readonly Token[]): boolean {
    const next = this.tokens[at + 1];
    const isNameAhead = (isWord(next) && !isMacro(next)) || next?.text === '*';
    return isMacro(this.tokens[at]) && words.length >= 2 && !isMacro(words.at(-1)) && !isNameAhead;
  }

  /** Not a qualifier, nor the second half of `std::string` or `unsigned int`. */
  private isOwnWord(at: number, words: readonly Token[]): boolean {
    const continuesPrimitive = PRIMITIVE.test(this.text(at)) && PRIMITIVE.test(words.at(-1)?.text ?? '');
    return !QUALIFIERS.has(this.text(at)) && this.text(at - 1) !== '::' && !continuesPrimitive;
  }

  private blankSurplus(words: readonly Token[]): void {
    const macros = words.slice(0, -1).filter(isMacro);
    const likeliest = macros.sort((a, b) => Number(DECORATION.test(b.text)) - Number(DECORATION.test(a.text)));
    for (const { start, end } of likeliest.slice(0, Math.max(0, words.length - 2))) this.edits.replace(start, end);
  }

  /** If this is a macro call in front of a body, respells it as a function. */
  asFunction(enclosingType: boolean): MacroFunction | undefined {
    const at = Number(this.text(0) === 'static');
    const [first, last] = [this.tokens[at], this.tokens.at(-2)];
    const isWholeHead = this.extent(at) > at && this.extent(at) === this.tokens.length - 2;
    if (enclosingType || !first || !last || !isMacro(first) || !isWholeHead) return undefined;
    const written = this.edits.text.slice(first.start, last.end);
    if (written.slice(0, 7).includes('\n') || written.length < 7) return undefined;
    this.edits.replace(first.start, last.end, 'int f()');
    const args = written
      .slice(written.indexOf('(') + 1, -1)
      .split(',')
      .map((arg) => arg.trim());
    return { start: first.start, end: last.end, macro: first.text, args };
  }
}

/** The position after the body that opens before `from`. A loop macro in it becomes a call. */
function passBody(edits: Respelling, from: number): number {
  const { text } = edits;
  IN_BODY.lastIndex = from;
  for (let depth = 1, match = IN_BODY.exec(text); match; match = IN_BODY.exec(text)) {
    const [found] = match;
    const end = match.index + found.length;
    depth += Number(found === '{') - Number(found === '}');
    if (depth === 0) return end;
    if (IN_BODY_ATTRIBUTE.test(found)) edits.replace(match.index, end);
    // A type as a macro's argument.
    if (found === 'struct' || found === 'union') edits.replace(match.index, end);
    if (!/^\w.*\($/.test(found)) continue;
    const [head] =
      /^(?:[^();{}]|\((?:[^();{}]|\([^();{}]*\))*\))*\)(?=\s+[{\w])/.exec(text.slice(end, end + 400)) ?? [];
    const after = end + (head?.length ?? 0);
    const gap = head === undefined ? -1 : text.slice(after, after + 3).search(/[ \t]/);
    if (gap >= 0 && text.slice(after, after + gap).trim() === '') edits.replace(after + gap, after + gap + 1, ';');
  }
  return text.length;
}

/** Heads are rewritten in place, so a longer one is left as it is. */
const LONGEST_HEAD = 600;

export function respellMacros(text: string): { code: string; functions: MacroFunction[] } {
  const edits = new Respelling(text);
  const functions: MacroFunction[] = [];
  const inType: boolean[] = [];
  let tokens: Token[] = [];
  TOKEN.lastIndex = 0;
  for (let match = TOKEN.exec(text); match; match = TOKEN.exec(text)) {
    const [found] = match;
    if (found.startsWith('//') || found.startsWith('/*')) continue;
    tokens.push({ text: found, start: match.index, end: TOKEN.lastIndex });
    const isLabel =
      found === ':' && /^(public|private|protected|signals|slots|Q_SLOTS|Q_SIGNALS)$/.test(tokens.at(-2)?.text ?? '');
    if (found !== ';' && found !== '{' && found !== '}' && !isLabel) continue;
    const head = new Head(tokens.length > LONGEST_HEAD ? [] : tokens, edits);
    head.dropLeading();
    const isScope = head.dropFromType(found);
    const made = found === '{' && !isScope ? head.asFunction(inType.at(-1) === true) : undefined;
    if (made) functions.push(made);
    else if (!isScope) {
      head.dropAfterParameters();
      head.dropSurplusWords();
    }
    if (found === '}') inType.pop();
    else if (found === '{' && isScope)
      inType.push(!tokens.some(({ text: word }) => word === 'namespace' || word === 'extern'));
    else if (found === '{') TOKEN.lastIndex = passBody(edits, TOKEN.lastIndex);
    tokens = [];
  }
  const rest = new Head(
    [...tokens.slice(0, LONGEST_HEAD), { text: 'end', start: text.length, end: text.length }],
    edits,
  );
  rest.dropLeading();
  return { code: edits.toString(), functions };
}
