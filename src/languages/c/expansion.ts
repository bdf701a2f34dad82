// Expands the macros that are a part of the syntax: attributes, qualifiers, headings, and what opens or closes a
// block. Any other stays the name or the call that it looks like, so that its uses are edges to it.
import { type Piece, Rewriting } from '../../extract/rewriting.js';
import type { Directive } from '../shared/preprocess.js';
import {
  type Definition,
  definedName,
  definitionOf,
  endOfUse,
  expanded,
  type LookUp,
  likelier,
} from './definitions.js';
import { closingOf, isWord, type Placed, splitAtCommas, type Token, textOf, tokensOf } from './tokens.js';

const ATTRIBUTE = /^(__attribute(__)?|__declspec|_Pragma|__pragma|_?[aA]lignas|__asm(__)?|asm|noexcept|throw)$/;
/** Qualifiers that say nothing of what a name means. */
const SILENT =
  /^(_*(inline|restrict|volatile|extension|forceinline|cdecl|stdcall|fastcall|vectorcall|thread)_*|_Atomic|_Noreturn|_Thread_local|thread_local|register|noexcept|constexpr|consteval|constinit|override|final|mutable|export|_N(onnull|ullable)|__(weak|strong|unused))$/;
const QUALIFIER = /^(static|extern|const|virtual|explicit|friend|typedef|typename)$/;
const STATEMENT_WORD = /^(if|else|for|while|switch|try|catch|case|default|return|do)$/;
const BEFORE_STATEMENT = /^([;{}):]|else|do|)$/;
const OPENS_SCOPE = /^(?!.*\benum\b).*\b(namespace|class|struct|union|extern)\b[^()=]*$/;
const PARAMETER = /^(void$|\w+[ *]+\w|\w+ ?\*)/;
/** What is written after a test's heading is its body, and the test keeps the name that it is given. */
const TEST_MACRO = /TEST|SCENARIO|BENCHMARK/;

enum Shape {
  /** A value or a call. */
  Plain,
  /** Nothing but attributes and qualifiers. */
  Decoration,
  /** It leaves a brace open, or closes one. */
  Block,
  /** Whole statements or declarations. */
  Statements,
  /** `struct { ... }`. */
  Record,
  /** The start of a statement, such as `try`; or an initialiser with its `=`. */
  Lead,
  /** Several values with commas between them, or after them. */
  List,
  /** A part of a declaration, where it stands in one. */
  Words,
}

function withoutAttributes(tokens: readonly Token[]): Token[] {
  const kept: Token[] = [];
  for (let at = 0; at < tokens.length; at++) {
    const [token, next] = [tokens[at] as Token, tokens[at + 1]?.text];
    if (ATTRIBUTE.test(token.text) && next === '(') at = Math.max(at, closingOf(tokens, at + 1));
    else if (token.text === '[' && next === '[') at = Math.max(at, closingOf(tokens, at));
    else if (token.text === 'extern' && next?.startsWith('"') && tokens[at + 2]?.text !== '{') at++;
    else if (!SILENT.test(token.text) || next === 'namespace') kept.push(token);
  }
  return kept;
}

const openBraces = (tokens: readonly Token[]): number =>
  tokens.reduce((sum, { text }) => sum + Number(text === '{') - Number(text === '}'), 0);

function shapeOf(tokens: readonly Token[], takesArguments: boolean): Shape {
  const [first = '', last = ''] = [tokens[0]?.text, tokens.at(-1)?.text];
  if (tokens.every(({ text }) => QUALIFIER.test(text))) return Shape.Decoration;
  if (openBraces(tokens) !== 0 || first === '}') return Shape.Block;
  if (first === '=' || first === 'catch') return Shape.Lead;
  if (last === '}' && /^(struct|union)$/.test(first)) return Shape.Record;
  if (last === ';' || last === '}') return Shape.Statements;
  if (STATEMENT_WORD.test(first)) return !takesArguments || first === 'case' ? Shape.Lead : Shape.Plain;
  if (last === ',' || (splitAtCommas(tokens).length > 1 && !tokens.some(({ text }) => text === '<'))) return Shape.List;
  return Shape.Words;
}

/** A macro's use: the positions of its first and last token. */
interface Use {
  first: number;
  last: number;
  definition: Definition;
}

class Expander {
  readonly edits: Rewriting;
  /** For each open brace, whether it holds declarations, rather than statements or values. */
  private readonly scopes: boolean[] = [];
  private hasStrayBrace = false;
  /** The code since the last `;` or brace, as it is after expansion. */
  private head: Token[] = [];
  private previous = '';
  /** The file's own definitions so far. They hide those of other files. */
  private readonly own = new Map<string, Definition | undefined>();
  private readonly undone = new Set<string>();
  private readonly shapes = new Map<string, Shape>();
  expandsBlocks = false;

  constructor(
    private readonly source: string,
    code: string,
    private readonly tokens: readonly Placed[],
    private readonly outside: LookUp,
    private readonly mayExpandBlocks: boolean,
  ) {
    this.edits = new Rewriting(code);
  }

  get isBalanced(): boolean {
    return this.scopes.length === 0 && !this.hasStrayBrace;
  }

  run(directives: readonly Directive[]): this {
    let next = 0;
    for (let at = 0; at < this.tokens.length; at++) {
      const token = this.tokens[at] as Placed;
      for (; (directives[next]?.start ?? token.start) < token.start; next++) this.obey(directives[next] as Directive);
      const mayBeMacro = token.text >= 'A' && this.previous !== '.' && this.previous !== '->';
      const definition = mayBeMacro ? this.lookUp(token.text) : undefined;
      const last = definition ? endOfUse(this.tokens, at, definition) : -1;
      const replacement = definition && last >= 0 ? this.replacementOf({ first: at, last, definition }) : undefined;
      if (!replacement) this.pass(token);
      else {
        this.edits.replace(token.start, (this.tokens[last] as Placed).end, this.piecesOf(replacement, last));
        for (const made of replacement) this.pass(made);
        at = last;
      }
    }
    return this;
  }

  private readonly lookUp: LookUp = (name) => (this.own.has(name) ? this.own.get(name) : this.outside(name));

  private obey(directive: Directive): void {
    if (directive.word !== 'define' && directive.word !== 'undef') return;
    const name = definedName(this.source, directive);
    const definition = directive.word === 'define' ? definitionOf(this.source, directive) : undefined;
    const isVariant = directive.word === 'define' && this.own.has(name) && !this.undone.delete(name);
    if (directive.word === 'undef') this.undone.add(name);
    this.own.set(name, isVariant ? likelier(this.own.get(name), definition) : definition);
    this.shapes.clear();
  }

  private pass(token: Token): void {
    const { text } = token;
    this.previous = text;
    if (text === '{') this.scopes.push(this.isAmongDeclarations && OPENS_SCOPE.test(this.headText()));
    else if (text === '}') this.hasStrayBrace = this.scopes.pop() === undefined || this.hasStrayBrace;
    if (text === '{' || text === '}' || text === ';') this.head = [];
    else if (this.isAmongDeclarations) this.head.push(token);
  }

  private get isAmongDeclarations(): boolean {
    return this.scopes.at(-1) ?? true;
  }

  /** Without a template's parameters, whose defaults are no initialiser. */
  private headText(): string {
    return textOf(this.head.slice(-200)).replace(/\btemplate ?<.*?(>(?= ?[a-zA-Z])|$)/g, '');
  }

  private piecesOf(tokens: readonly Token[], last: number): Piece[] {
    const pieces = tokens.flatMap(({ text, start, isSpaced }, at): Piece[] => {
      const isApart = at > 0 && (isSpaced || (/\w$/.test(tokens[at - 1]?.text ?? '') && /^\w/.test(text)));
      return isApart ? [{ text: ' ' }, { text, start }] : [{ text, start }];
    });
    return this.tokens[last + 1]?.isSpaced || pieces.length === 0 ? pieces : [...pieces, { text: ' ' }];
  }

  private expansionOf({ first, last }: Use): Token[] {
    return withoutAttributes(expanded(this.tokens.slice(first, last + 1), this.lookUp));
  }

  /** Told from the definition alone, so that most uses need no expansion. */
  private shapeOf({ first, definition: [, parameters] }: Use): Shape {
    const { text: name } = this.tokens[first] as Token;
    const known = this.shapes.get(name);
    if (known !== undefined) return known;
    const sample = tokensOf(parameters ? `${name}(${parameters.map(() => '$')})` : name);
    const shape = shapeOf(withoutAttributes(expanded(sample, this.lookUp)), parameters !== undefined);
    this.shapes.set(name, shape);
    return shape;
  }

  /** Undefined leaves the use as it is. */
  private replacementOf(use: Use): Token[] | undefined {
    if (this.declaresNamesake(use)) return undefined;
    const next = this.tokens[use.last + 1];
    const takesArguments = use.last > use.first;
    const isEnded = next !== undefined && /^[;,)]$/.test(next.text);
    const startsStatement = BEFORE_STATEMENT.test(this.previous);
    switch (this.shapeOf(use)) {
      case Shape.Decoration: {
        // `TRACE(f());` does nothing only in some builds.
        const followsName = /[\w\]]$/.test(this.previous) && !STATEMENT_WORD.test(this.previous);
        const isCall = takesArguments && !this.isAmongDeclarations && !followsName && !isWord(next);
        return isCall ? undefined : this.expansionOf(use);
      }
      case Shape.Block:
        this.expandsBlocks = true;
        return this.mayExpandBlocks ? this.expansionOf(use) : [];
      case Shape.Lead:
        return this.expansionOf(use);
      case Shape.Record:
        return next?.text === ';' ? [] : [{ text: 'int' }];
      case Shape.Statements:
        if (this.isAmongDeclarations) return this.headText().includes('=') || isEnded ? undefined : [];
        if (!startsStatement || isEnded || next?.text === '}') return undefined;
        return takesArguments ? undefined : [{ text: ';' }];
      case Shape.List:
        return this.asList(use);
      case Shape.Words:
        return this.isAmongDeclarations ? this.asPartOfDeclaration(use) : undefined;
      default:
        return undefined;
    }
  }

  /** `int clear(char *to) {`: a function that is a macro in other builds. */
  private declaresNamesake({ first, last }: Use): boolean {
    const isHeading = this.isAmongDeclarations && last > first && /^[{;]$/.test(this.tokens[last + 1]?.text ?? '');
    if (!isHeading || this.head.every(({ text }) => QUALIFIER.test(text)) || this.head.some(({ text }) => text === '('))
      return false;
    const args = splitAtCommas(this.tokens.slice(first + 2, last)).map(textOf);
    return args.some((arg) => PARAMETER.test(arg));
  }

  /** The values of a table's row go into their fields. */
  private asList(use: Use): Token[] | undefined {
    const expansion = this.expansionOf(use);
    if (expansion.at(-1)?.text === ',') return [];
    const isInRow = /^[{,]$/.test(this.previous) && /^[},]$/.test(this.tokens[use.last + 1]?.text ?? '');
    return isInRow || (this.isAmongDeclarations && /^[(,]$/.test(this.previous)) ? expansion : undefined;
  }

  private asPartOfDeclaration(use: Use): Token[] | undefined {
    if (/=|\[[^\]]*$|\) ?:(?!:)/.test(this.headText())) return undefined;
    const expansion = this.expansionOf(use);
    if (use.last === use.first) {
      // A plain other name for a type or a function stays, as the symbol that the code is written with.
      const isAlias = !expansion.some(({ text }) => QUALIFIER.test(text)) && this.previous !== 'struct';
      return isAlias ? undefined : expansion;
    }
    // A heading may come after its own prototype.
    const last = expansion.slice(expansion.findLastIndex(({ text }) => text === ';' || text === '}') + 1);
    const hasBody = this.tokens[use.last + 1]?.text === '{';
    if (hasBody && TEST_MACRO.test(this.tokens[use.first]?.text ?? '')) return undefined;
    if (last.length < expansion.length && !hasBody) return undefined;
    const isCall = isWord(last[0]) && last[1]?.text === '(' && closingOf(last, 1) === last.length - 1;
    const hasFixedName = use.definition[0].startsWith(last[0]?.text ?? '') && last[0]?.start === undefined;
    return isCall && (hasFixedName || this.head.length === 0) ? undefined : last;
  }
}

/** `code` is `source` without its directives. */
export function expandMacros(
  source: string,
  code: string,
  directives: readonly Directive[],
  outside: LookUp,
): Rewriting {
  const tokens = tokensOf(code);
  const whole = new Expander(source, code, tokens, outside, true).run(directives);
  // The macro that closes a block may be unknown, or be defined under another condition than the one that opens it.
  if (whole.isBalanced || !whole.expandsBlocks) return whole.edits;
  const plain = new Expander(source, code, tokens, outside, false).run(directives);
  return (plain.isBalanced ? plain : whole).edits;
}
