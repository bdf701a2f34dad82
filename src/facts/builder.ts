import { declared, either, labelled, lastName, mayHoldValues, tuple } from './expressions.js';
import { type Access, SymbolFlag, type SymbolKind, type SymbolRecord } from './graph.js';
import { hashText } from './keys.js';
import { type Layout, LayoutBuilder, localHash } from './layout.js';
import { Locals } from './locals.js';
import { extensionKey, memberKey, packageKey } from './published.js';
import { SourceText, type Span, summarise } from './source-text.js';
import { mentionExpr, type TableMention } from './tables.js';
import {
  type Body,
  DeclFlag,
  type DeclKind,
  Draft,
  Expr,
  enclosing,
  IN_HEADING,
  isFunction,
  type Placed,
  type Reference,
  type Role,
  Space,
} from './vocabulary.js';

/** Where a symbol is written. */
export interface Site {
  name: Span;
  /** The whole declaration, with its modifiers and decorators. The doc comment stands above it. */
  whole: Span;
  /** Where the signature, which starts at the name, ends: usually where the body starts. */
  headEnd?: number;
  /** For languages that do not keep it in a comment above. */
  doc?: string;
}

export interface Declaration {
  /** Without a site, the declaration can be looked up but is no symbol. */
  site?: Site;
  flags?: number;
  /** By default, the current scope. */
  parent?: Draft;
  /** Bound as a local rather than made a member. By default, whatever a function directly contains. */
  local?: boolean;
  /** The kind of its symbol, where that is not the declaration's own. */
  symbolKind?: SymbolKind;
}

/** The declaration that an expression of the file being walked names or stands in. For front ends only. */
export const draftOf = (expr: Expr | undefined): Draft | undefined => expr?.decl as Draft | undefined;

const visibleFlags = (decl: Draft): number =>
  decl.has(DeclFlag.Exported) ? decl.flags & ~DeclFlag.Hidden : decl.flags;

/** A local's value may hold the local itself, so a walk down it needs an end. */
const DEEPEST_NARROWING = 8;

const hasSlash = ({ kind, text, operands }: Expr, depth = 0): boolean =>
  kind === 'literal' ? text.includes('/') : depth < 6 && operands.some((part) => hasSlash(part, depth + 1));

/** A function that builds a URL keeps what it returns, although it declares its type. */
function buildsPath(type: Expr, values: readonly Expr[]): boolean {
  // A front end may lower every scalar type to a constant.
  const mayBeText = type.kind === 'literal' || /^(str|string|URL)$/i.test(lastName(type) || type.text);
  return mayBeText && values.some((value) => hasSlash(value));
}

/** Collects the facts of one file while its front end walks it. */
export class FactsBuilder {
  readonly source: SourceText;
  readonly file = new Draft('file', '', undefined);
  readonly layout: LayoutBuilder;
  readonly locals = new Locals((name, value) => this.noteLocal(name, value));
  readonly references: Reference[] = [];
  /** Declarations that other files find by a key. One without a declaration only says that the key exists. */
  readonly published: [key: string, decl: Draft | undefined][] = [];
  /** Where names match in any letter case: how declarations, whose names are folded, are written. */
  readonly spellings = new Map<Draft, string>();
  /** The declaration being walked: the scope of new names, and the parent of new declarations. */
  scope = this.file;
  /** Set where the text shows the file to be in another language of its family than its extension says. */
  language: string | undefined;
  /** Plain JSON that rules read as they do a manifest's, such as the aliases in a bundler's configuration. */
  data: unknown;
  /** Why the file is only partly understood. */
  problem: string | undefined;
  private readonly drafts: { decl: Draft; kind: SymbolKind; site: Site }[] = [];
  private readonly returned = new Map<Draft, Expr[]>();
  private readonly callCounts = new Map<number, number>();
  private readonly labels = new Map<Expr, Span>();
  /** By the position of the symbol that binds them. */
  private readonly localNames: (Set<string> | undefined)[] = [];
  private names = new Map<string, Expr>();
  private headed: Draft | undefined;
  private from = 0;

  constructor(
    readonly path: string,
    text: string,
  ) {
    this.source = new SourceText(text);
    this.layout = new LayoutBuilder(this.source);
    this.file.symbol = 0;
  }

  declare(kind: DeclKind, name: string, options: Declaration = {}): Draft {
    const parent = options.parent ?? this.scope;
    const decl = new Draft(kind, name, parent);
    decl.flags = options.flags ?? 0;
    if (options.site) this.makeSymbol(decl, options.site, options.symbolKind);
    if (options.local ?? (!options.parent && isFunction(parent))) this.locals.bind(name, declared(decl));
    else parent.members.push(decl);
    return decl;
  }

  /** A declaration that no name leads to: a lambda, an object literal, an anonymous class. */
  anonymous(kind: DeclKind): Draft {
    return new Draft(kind, '', this.scope);
  }

  typeParameter(owner: Draft, name: string): Draft {
    const decl = new Draft('typeParameter', name, owner);
    owner.typeParameters.push(decl);
    return decl;
  }

  alias(name: string, target: Expr, flags: number = DeclFlag.Hidden): Draft {
    const decl = new Draft('alias', name, this.scope);
    decl.flags = flags;
    decl.value = target;
    this.scope.members.push(decl);
    return decl;
  }

  /** A container for members of the type `owner`. Set `owner` on it afterwards if that needs its type parameters. */
  extension(owner: Expr | undefined, name = owner ? lastName(owner) : ''): Draft {
    const decl = new Draft('extension', name, this.scope);
    decl.owner = owner;
    this.publish(extensionKey(name), decl);
    return decl;
  }

  /** Opens the package of this whole, dotted name. Its members that are not hidden can be found from any file. */
  package(name: string): Draft {
    const decl = new Draft('package', name, this.scope);
    this.scope.members.push(decl);
    for (let end = name.length; end > 0; end = name.lastIndexOf('.', end - 1))
      this.publish(packageKey(name.slice(0, end)));
    return decl;
  }

  publish(key: string, decl?: Draft): void {
    this.published.push([key, decl]);
  }

  /** Makes `decl` a symbol or, if it is or shares one, moves that symbol here: from a prototype to the body. */
  makeSymbol(decl: Draft, site: Site, kind = decl.kind as SymbolKind): void {
    if (decl.symbol < 0) decl.symbol = this.drafts.length + 1;
    this.drafts[decl.symbol - 1] = { decl, kind, site };
  }

  /** Walks with `decl` as the scope, and with a new scope of locals. */
  within<T>(decl: Draft, walk: () => T): T {
    const { scope, from, names } = this;
    this.scope = decl;
    this.names = new Map();
    if (decl.symbol >= 0) this.from = decl.symbol;
    const result = this.locals.scoped(walk);
    this.scope = scope;
    this.from = from;
    this.names = names;
    return result;
  }

  /** Like `within`, for supertypes and owners: names see the type parameters of `decl`, but not its members. */
  heading<T>(decl: Draft, walk: () => T): T {
    const { headed } = this;
    this.headed = decl;
    const result = this.within(decl, walk);
    this.headed = headed;
    return result;
  }

  /** Notes something that a function returns: by default, the innermost one. */
  returns(value: Expr, owner = enclosing(this.scope, isFunction)): void {
    if (!owner) return;
    const values = this.returned.get(owner);
    if (values) values.push(value);
    else this.returned.set(owner, [value]);
  }

  /** What `owner` has been seen to return. */
  returnedBy(owner: Draft): readonly Expr[] {
    return this.returned.get(owner) ?? [];
  }

  /** The declarations that are symbols so far. */
  symbolDecls(): Draft[] {
    return this.drafts.map(({ decl }) => decl);
  }

  /** A local, if one of this name is in sight; otherwise a free name. */
  lookUp(name: string, space: number = Space.Any): Expr {
    return this.locals.find(name) ?? this.name(name, space);
  }

  name(name: string, space: number = Space.Any): Expr {
    const slot = this.scope === this.headed ? space | IN_HEADING : space;
    const known = this.names.get(name);
    if (known?.slot === slot) return known;
    const made = new Expr('name', name, [], this.scope, slot);
    this.names.set(name, made);
    return made;
  }

  /** A member that knows its scope, for languages in which extensions must be in sight. */
  scopedMember(object: Expr, name: string, space: number = Space.Any): Expr {
    return new Expr('member', name, [object], this.scope, space);
  }

  module(specifier: string, slot = 0): Expr {
    return new Expr('module', specifier, [], this.file, slot);
  }

  packageNamed(name: string): Expr {
    return new Expr('package', name, [], this.file, 0);
  }

  /** Arguments may be pushed to its operands afterwards, so that a lambda's `context` can name the call. */
  call(callee: Expr, args: Expr[] = []): Expr {
    return new Expr('call', '', [callee, ...args], this.scope, this.numberCall(callee));
  }

  construct(type: Expr, args: Expr[] = []): Expr {
    return new Expr('construct', '', [type, ...args], this.scope, this.numberCall(type));
  }

  /** With the names of its scope and its callee, the number tells a call from the file's others, and outlasts most edits. */
  private numberCall(callee: Expr): number {
    let scope = this.scope;
    while (!scope.name && scope.parent) scope = scope.parent;
    const key = hashText(lastName(callee), hashText(scope.name));
    const count = this.callCounts.get(key) ?? 0;
    this.callCounts.set(key, count + 1);
    return count;
  }

  /** `Name` is the language's `Operator`, so one that its rules do not evaluate cannot be written. */
  operator<Name extends string = never>(name: NoInfer<Name>, ...operands: Expr[]): Expr {
    return new Expr('operator', name, operands, this.scope, 0);
  }

  /** Records a use of `expr` whose name stands at `at`, and gives `expr` back. */
  use(role: Role, expr: Expr, at: Span): Expr {
    const isUpdate = role === 'value' || role === 'call' ? this.layout.writes.get(at.end) : undefined;
    this.refer(role, expr, at, this.from, isUpdate === undefined ? 'read' : isUpdate ? 'update' : 'write');
    return expr;
  }

  /** A use that fills a field where no assignment stands, as in a literal. */
  write(expr: Expr, at: Span): Expr {
    this.refer('value', expr, at, this.from, 'write');
    return expr;
  }

  /** A key of a literal, which fills a field if `expected` has one of that name. */
  key(name: string, expected: Expr, at: Span): void {
    this.refer('key', labelled(name, expected), at, this.from, 'write');
  }

  /** Records that `value` is put into `place`, unless it is plainly no function, object or container. */
  store(place: Expr, value: Expr, at: Span): void {
    if (place.kind !== 'unknown' && mayHoldValues(value)) this.use('store', tuple([place, value]), at);
  }

  /** An argument under the label that stands at `at`. Where the call makes an object, that names one of its fields. */
  labelled(label: string, value: Expr, at: Span | undefined): Expr {
    const expr = labelled(label, value);
    if (at) this.labels.set(expr, at);
    return expr;
  }

  /** Like `use` as a value, but passes over plain locals and parameters, which are no symbols. */
  read(expr: Expr, at: Span): Expr {
    const isNamed =
      expr.kind === 'name' || expr.kind === 'member' || (expr.kind === 'decl' && (expr.decl?.symbol ?? -1) >= 0);
    return isNamed ? this.use('value', expr, at) : expr;
  }

  /** Records a table's name in SQL, at `start`. It belongs to the innermost symbol that has been declared around it. */
  table(mention: TableMention, start: number, access: Access): void {
    const isAround = ({ decl, site: { whole } }: { decl: Draft; site: Site }): boolean =>
      whole.start <= start && start < whole.end && !(decl.parent && isFunction(decl.parent) && !isFunction(decl));
    this.refer('table', mentionExpr(mention), { start, end: start }, this.drafts.findLastIndex(isAround) + 1, access);
  }

  /** Settles what was gathered on the way, and lists the symbols. */
  finish(): { symbols: SymbolRecord[]; body: Body; layout: Uint8Array } {
    if (this.labels.size > 0) this.referToLabels();
    for (const [decl, values] of this.returned)
      if (!decl.type || buildsPath(decl.type, values)) decl.value = either(values);
    this.publishMembers(this.file);
    const symbols = [this.fileSymbol()];
    const placed: Placed[] = [];
    const counts = new Map<string, number>();
    for (const { decl, kind, site } of this.drafts) {
      const symbol = this.symbolOf(decl, kind, site);
      const count = (counts.get(symbol.key) ?? 0) + 1;
      counts.set(symbol.key, count);
      if (count > 1) symbol.key += `~${count}`;
      symbols.push(symbol);
      placed.push({ decl, line: symbol.line, column: symbol.column });
    }
    const mayBeMade = ({ kind, text }: Expr): boolean =>
      kind === 'call' ||
      kind === 'construct' ||
      kind === 'local' ||
      kind === 'name' ||
      kind === 'member' ||
      (kind === 'literal' && text !== '');
    const returned = [...this.returned].flatMap(([decl, values]) =>
      decl.symbol < 0
        ? []
        : values
            .filter(mayBeMade)
            .slice(0, 4)
            .map((value): [Draft, Expr] => [decl, value]),
    );
    return {
      symbols,
      body: { references: this.references, declared: placed, returned },
      layout: this.layout.finish(this.localsOf(symbols)),
    };
  }

  private refer(role: Role, expr: Expr, at: Span, from: number, access: Access): void {
    const line = this.source.lineAt(at.start);
    this.references.push({ role, expr, line, column: this.source.columnAt(at.start, line), from, access });
  }

  private referToLabels(): void {
    for (const { role, expr: call, from } of [...this.references]) {
      for (const argument of role === 'call' ? call.operands : []) {
        const at = this.labels.get(argument);
        if (at) this.refer('label', labelled(argument.text, call), at, from, 'write');
      }
    }
  }

  private noteLocal(name: string, value: Expr): void {
    // A narrowed field or global is bound like a local, and is none.
    let inner: Expr | undefined = value;
    for (let depth = 0; inner && depth < DEEPEST_NARROWING; depth++, inner = inner.operands[0])
      if (inner.kind === 'name' && inner.text === name) return;
    this.localNames[this.from] = (this.localNames[this.from] ?? new Set()).add(name);
  }

  private localsOf(symbols: readonly SymbolRecord[]): Layout['locals'] {
    return symbols.flatMap(({ startLine, endLine }, position) => {
      const names = this.localNames[position] ?? new Set();
      for (const { name } of this.drafts[position - 1]?.decl.params ?? []) names.add(name);
      return names.size > 0 ? [{ lines: [startLine, endLine], names: Array.from(names, localHash) }] : [];
    });
  }

  private publishMembers(container: Draft): void {
    for (const decl of container.members) {
      if (decl.kind === 'package') this.publishMembers(decl);
      else if (container.kind === 'package' && !decl.has(DeclFlag.Hidden))
        this.publish(memberKey(container.name, decl.name), decl);
    }
  }

  private fileSymbol(): SymbolRecord {
    const place = { line: 1, column: 0, startLine: 1, endLine: this.source.lineCount };
    return {
      key: '',
      kind: 'file',
      name: '',
      qualifiedName: '',
      parent: -1,
      ...place,
      signature: '',
      doc: '',
      flags: 0,
    };
  }

  private symbolOf(decl: Draft, kind: SymbolKind, site: Site): SymbolRecord {
    const { source } = this;
    const name = this.spellings.get(decl) ?? decl.name;
    let [qualifiedName, parent, inherited] = [name, -1, visibleFlags(decl)];
    let isLocal = false;
    for (let inner = decl, outer = decl.parent; outer; inner = outer, outer = outer.parent) {
      if (outer.name && (outer.symbol > 0 || outer.kind === 'extension'))
        qualifiedName = `${this.spellings.get(outer) ?? outer.name}.${qualifiedName}`;
      if (parent < 0 && outer.symbol !== decl.symbol) parent = outer.symbol;
      if (isFunction(outer) && !outer.members.includes(inner)) isLocal = true;
      inherited |= visibleFlags(outer);
    }
    const line = source.lineAt(site.name.start);
    return {
      key: qualifiedName || '~',
      kind,
      name,
      qualifiedName,
      parent,
      line,
      column: source.columnAt(site.name.start, line),
      startLine: Math.min(line, source.lineAt(site.whole.start)),
      endLine: Math.max(line, source.lineAt(Math.max(site.whole.start, site.whole.end - 1))),
      signature: source.signature(site.name.start, Math.max(site.name.end, site.headEnd ?? site.name.end)),
      doc: site.doc === undefined ? source.docAbove(site.whole.start) : summarise(site.doc),
      flags:
        (isLocal ? SymbolFlag.Local : inherited & (DeclFlag.Hidden | DeclFlag.Private) ? 0 : SymbolFlag.Public) |
        (inherited & DeclFlag.Test ? SymbolFlag.Test : 0) |
        (decl.has(DeclFlag.Static) ? SymbolFlag.Static : 0) |
        (decl.has(DeclFlag.Abstract) ? SymbolFlag.Abstract : 0),
    };
  }
}
