import type { FactsBuilder, Site } from '../../facts/builder.js';
import { labelled } from '../../facts/expressions.js';
import { DeclFlag, type DeclKind, type Draft, type Expr, type Role } from '../../facts/vocabulary.js';
import type { Token } from './tokens.js';

/** Deeper code is generated. The limit bounds the parser's stack. */
const DEEPEST_NESTING = 200;

/** A place among a file's tokens, and what the parts of the parser share. They build facts as they read. */
export class Reader {
  position = 0;
  /** Where the implementation section starts. Nothing after it is seen from other units. */
  hiddenFrom = Number.POSITIVE_INFINITY;
  /** The used units whose names have dots. */
  readonly dottedUnits = new Map<string, Expr>();
  /** Routines that still lack a body, by container and name, with their docs. */
  readonly headings = new Map<Draft, Map<string, { decl: Draft; doc: string }[]>>();
  /** The classes and records of this file, by their dotted names and numbers of type parameters. */
  readonly types = new Map<string, Draft>();
  private readonly eof: Token;
  private depth = 0;

  constructor(
    readonly facts: FactsBuilder,
    private readonly tokens: Token[],
  ) {
    const { length } = facts.source.text;
    this.eof = { type: 'eof', word: '', start: length, end: length };
  }

  /** Where the last token that was taken ends. */
  get end(): number {
    return this.tokens[this.position - 1]?.end ?? 0;
  }

  peek(ahead = 0): Token {
    return this.tokens[this.position + ahead] ?? this.eof;
  }

  at(type: string, ahead = 0): boolean {
    return this.peek(ahead).type === type;
  }

  /** Whether a word that is not reserved stands here with its special meaning, rather than being declared. */
  atWord(word: string | ReadonlySet<string>): boolean {
    const token = this.peek();
    const matches = typeof word === 'string' ? token.word === word : word.has(token.word);
    return (
      token.type === 'name' && matches && !this.at(':', 1) && !this.at(',', 1) && !this.at('=', 1) && !this.at(':=', 1)
    );
  }

  next(): Token {
    const token = this.peek();
    if (token !== this.eof) this.position++;
    return token;
  }

  take(type: string): Token | undefined {
    return this.at(type) ? this.next() : undefined;
  }

  takeWord(word: string | ReadonlySet<string>): Token | undefined {
    return this.atWord(word) ? this.next() : undefined;
  }

  expect(type: string): Token | undefined {
    if (!this.at(type)) this.complain();
    return this.take(type);
  }

  /** Goes up to the next `type`, but not past the end of a declaration. */
  skipTo(type: string): void {
    while (!this.at(type) && !this.at(';') && !this.at('end') && !this.at('begin') && !this.at('eof')) this.next();
  }

  complain(what = 'syntax error'): void {
    this.facts.problem ??= `${what} at line ${this.facts.source.lineAt(this.peek().start)}`;
  }

  /** Runs `read` until `isDone`, passing over any token at which it gets nowhere. */
  repeat(isDone: () => boolean, read: () => void): void {
    while (!this.at('eof') && !isDone()) {
      const { position } = this;
      read();
      if (this.position > position) continue;
      this.complain();
      this.next();
    }
  }

  /** `read`, one level down; past the limit, `instead`. */
  nested<T>(instead: T, read: () => T): T {
    if (this.depth >= DEEPEST_NESTING) {
      this.complain(`nested deeper than the limit of ${DEEPEST_NESTING}`);
      return instead;
    }
    this.depth++;
    const result = read();
    this.depth--;
    return result;
  }

  spelling({ start, end }: Token): string {
    return this.facts.source.text.slice(start, end).replace('&', '');
  }

  /** Declares a symbol in the current scope. Its site may be completed afterwards. */
  declare(kind: DeclKind, name: Token, site: Site | undefined, flags = 0): Draft {
    const isHidden = this.facts.scope.kind === 'file' && name.start >= this.hiddenFrom;
    const decl = this.facts.declare(kind, name.word, { site, flags: flags | (isHidden ? DeclFlag.Hidden : 0) });
    this.facts.spellings.set(decl, this.spelling(name));
    return decl;
  }

  /** `expr` under the spelling by which it is reported if it stays unresolved. */
  spelled(expr: Expr, name: Token): Expr {
    return expr.kind === 'name' || expr.kind === 'member' ? labelled(this.spelling(name), expr) : expr;
  }

  use(role: Role, expr: Expr, name: Token): Expr {
    const isSymbol =
      expr.kind === 'decl'
        ? (expr.decl?.symbol ?? -1) >= 0 || expr.decl?.kind === 'alias'
        : !['local', 'param', 'self', 'typed', 'unknown'].includes(expr.kind);
    if (isSymbol) this.facts.use(role, this.spelled(expr, name), name);
    return expr;
  }
}
