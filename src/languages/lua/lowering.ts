// Statements and expressions as facts.

import type { FactsBuilder, Site } from '../../facts/builder.js';
import { concat, declared, either, isOperator, literal, member, param, tuple, typed } from '../../facts/expressions.js';
import type { Span } from '../../facts/source-text.js';
import {
  DeclFlag,
  Draft,
  type Expr,
  INDEX_MEMBER,
  isFunction,
  isVariable,
  LiteralKind,
  ParamFlag,
  Space,
  UNKNOWN_EXPR,
} from '../../facts/vocabulary.js';
import { lowerType } from './annotations.js';
import { instancePath, lowerCall, makesTable } from './calls.js';
import { HAS_METHODS } from './keys.js';
import { type Place, Places, type Table } from './places.js';
import type { Operator } from './rules.js';
import { DEEPEST_NESTING, type Token } from './tokens.js';
import { type FunctionNode, type Local, type Node, type Statement, type TableNode, withoutCasts } from './tree.js';

const LITERALS: Readonly<Record<string, number>> = {
  string: LiteralKind.String,
  number: LiteralKind.Float,
  true: LiteralKind.Boolean,
  false: LiteralKind.Null,
  nil: LiteralKind.Null,
};
/** What class libraries run when a class is called. */
const CONSTRUCTORS = new Set(['__init', '_init', 'constructor']);
/** A constructor with more entries is data, and its plain fields are no symbols. */
const MOST_FIELD_SYMBOLS = 40;
/** How far back a chain of fields is followed to its start. */
const LONGEST_CHAIN = 16;

const isNil = (value: Expr): boolean => value.kind === 'literal' && value.slot === LiteralKind.Null;
const isRequired = (value: Expr): boolean => isOperator<Operator>(value, 'exports');

export class Lowering {
  readonly places: Places;
  private readonly exported: Expr[] = [];
  private depth = 0;

  constructor(readonly facts: FactsBuilder) {
    this.places = new Places(facts);
  }

  file(body: Statement[]): void {
    this.block(body);
    if (this.exported.length > 0) this.facts.file.value = either(this.exported);
    this.places.finish();
  }

  variable(node: Node & { kind: 'name' }): Expr {
    if (!node.local) return this.facts.name(node.name.text, Space.Value);
    return this.places.locals.get(node.local)?.expr ?? UNKNOWN_EXPR;
  }

  /** `into` is the table that a constructor fills, where that already has a name. */
  value(node: Node, into?: Table): Expr {
    // Chains and brackets each stay below the parser's limit, but can multiply.
    if (this.depth > 2 * DEEPEST_NESTING) return UNKNOWN_EXPR;
    this.depth++;
    const value = this.valueOf(node, into);
    this.depth--;
    return value;
  }

  lambda(node: FunctionNode, context?: Expr): Expr {
    const decl = this.facts.anonymous('lambda');
    decl.context = context;
    this.functionBody(decl, node);
    return declared(decl);
  }

  private valueOf(node: Node, into?: Table): Expr {
    const { facts } = this;
    switch (node.kind) {
      case 'name':
        return facts.read(this.variable(node), node.name);
      case 'field':
        return this.fieldValue(node);
      case 'index':
        return facts.operator<Operator>('entry', this.value(node.object), this.value(node.key));
      case 'call':
        return lowerCall(this, node, into);
      case 'function':
        return this.lambda(node);
      case 'table':
        return this.table(node, into);
      case 'literal': {
        const kind = LITERALS[node.token.type];
        return kind === undefined ? UNKNOWN_EXPR : literal(kind, node.token.text);
      }
      case 'concat':
        return concat(node.parts.map((part) => this.value(part)));
      case 'choice':
        for (const test of node.tests) this.value(test);
        return either(node.results.map((result) => this.value(result)));
      case 'cast': {
        const value = this.value(node.value, into);
        const type = lowerType(this, node.type);
        const table = into ?? this.places.made.get(withoutCasts(node));
        if (type && table) table.decl.supers.push(type);
        return type && !table ? typed(type, value) : value;
      }
    }
  }

  /** Most fields that are read are data, so only those of tables with a name count as uses. */
  private fieldValue({ object, name }: Node & { kind: 'field' }): Expr {
    const receiver = this.value(object);
    const field = member(receiver, name.text);
    let root = receiver;
    for (let i = 0; i < LONGEST_CHAIN && root.kind === 'member'; i++) root = root.operands[0] ?? root;
    const isPlain =
      root.kind === 'local' &&
      !root.operands.some(({ kind }) => kind === 'typed' || kind === 'call' || kind === 'decl');
    return isPlain || root.kind === 'call' || instancePath(this, object) ? field : this.facts.read(field, name);
  }

  private table(node: TableNode, into?: Table): Expr {
    if (!into && node.entries.length > 0 && node.entries.every(({ name, key }) => !name && !key))
      return tuple(node.entries.map(({ value }) => this.value(value)));
    const table = into ?? this.places.object();
    const items: Expr[] = [];
    this.places.made.set(node, table);
    for (const entry of node.entries) {
      const { name, key, value } = entry;
      if (name) this.assignField(table, name, value, entry, node.entries.length > MOST_FIELD_SYMBOLS);
      else {
        if (key) this.value(key);
        items.push(this.value(value));
      }
    }
    if (items.length > 0) this.places.member(table, 'property', INDEX_MEMBER).value = either(items);
    return declared(table.decl);
  }

  private functionBody(decl: Draft, node: FunctionNode, owner?: Table): void {
    const { facts, places } = this;
    for (const { text } of node.generics) facts.typeParameter(decl, text);
    facts.within(decl, () => {
      for (const [i, binding] of node.params.entries()) {
        const place = places.local(binding);
        const type = lowerType(this, binding.type);
        if (i === 0 && place.name === 'self' && owner) {
          const receiver = places.receiver(owner);
          place.expr = type ? facts.operator<Operator>('receiver', typed(type), receiver) : receiver;
          place.table = owner;
          if (type && owner.decl.kind === 'class') owner.decl.context ??= typed(type);
        } else if (i === 0 && place.name === 'self' && type) places.put(place, typed(type));
        else {
          places.put(place, type ? typed(type) : param(decl, decl.params.length));
          decl.params.push({ name: place.name, flags: ParamFlag.Optional, type, value: undefined });
        }
      }
      if (node.hasRest) decl.params.push({ name: '...', flags: ParamFlag.Rest, type: undefined, value: undefined });
      decl.type = lowerType(this, node.result);
      this.block(node.body);
    });
  }

  private defineLocal(place: Place, name: Span, node: FunctionNode, whole: Span): void {
    const isFirst = place.values.length === 0 && !place.table && !place.isAlias && place.expr.kind !== 'self';
    const decl = (isFirst && place.decl) || new Draft('function', place.name, this.facts.scope);
    decl.kind = 'function';
    decl.type = undefined;
    decl.flags |= DeclFlag.Hidden;
    this.facts.makeSymbol(decl, { name, whole, headEnd: node.headEnd });
    if (isFirst) {
      Object.assign(place.expr, declared(decl));
      place.decl = decl;
    }
    this.places.put(place, declared(decl));
    if (!isFirst && place.decl && isFunction(place.decl)) Object.assign(place.expr, either(place.values));
    this.functionBody(decl, node);
  }

  private assignField(table: Table, name: Token, node: Node | undefined, whole: Span, isData = false): void {
    const { places } = this;
    const { text } = name;
    const site = { name, whole };
    const written = node && withoutCasts(node);
    if (text === '__index') table.decl.flags |= HAS_METHODS;
    if (written?.kind === 'function') {
      const isMethod = written.params[0]?.name.text === 'self' && table !== places.globals;
      const kind = isMethod ? (CONSTRUCTORS.has(text) ? 'constructor' : 'method') : 'function';
      const holder = table.decl.kind === 'object' && table.madeBy && !places.isTopLevel ? table.madeBy : table;
      const decl = places.member(holder, kind, text, { ...site, headEnd: written.headEnd });
      if (isMethod) holder.decl.flags |= HAS_METHODS;
      if (!holder.fields.has(text)) holder.fields.set(text, { name: text, expr: declared(decl), values: [], decl });
      // A metamethod's `self` is the table that has this one as its metatable.
      const isMeta = text.startsWith('__') && table.decl.kind === 'object' && !table.fields.get('__index')?.table;
      this.functionBody(decl, written, isMethod && !isMeta ? table : undefined);
      return;
    }
    const other = written && places.find(written);
    const isDefined = other?.decl ? !isVariable(other.decl) : other?.isAlias;
    const isAlias =
      isDefined ||
      text === '__index' ||
      (places.isTopLevel && written?.kind === 'field' && !other) ||
      (written?.kind === 'call' && written.callee.kind === 'name' && written.callee.name.text === 'require');
    if (node && isAlias && (!table.fields.has(text) || text === '__index')) {
      if (table.fields.has(text) && other?.table === table) return;
      const decl = places.member(table, 'alias', text);
      decl.value = this.value(node);
      if (other?.decl && places.isTopLevel && text !== '__index') other.decl.flags |= DeclFlag.Exported;
      table.fields.set(text, { name: text, expr: declared(decl), values: [], table: other?.table, isAlias: true });
      return;
    }
    const known = table.fields.get(text);
    if (known?.decl) this.facts.read(declared(known.decl), name);
    if (written?.kind !== 'literal' || written.token.type !== 'nil' || !table.fields.has(text))
      this.store(places.field(table, text, isData ? undefined : site), node);
  }

  private store(place: Place, written: Node | undefined): void {
    const { places } = this;
    if (!written) {
      places.put(place, UNKNOWN_EXPR);
      return;
    }
    // `X = X or {}` makes the table unless another file did.
    const [kept, fresh] = written.kind === 'choice' && written.results.length === 2 ? written.results : [];
    const node = kept && fresh && place.decl && places.find(kept) === place && makesTable(fresh) ? fresh : written;
    if (makesTable(node) && place.values.length === 0 && !place.table && !place.isAlias) {
      this.value(node, places.open(place));
      return;
    }
    const value = this.value(node);
    if (!isNil(value)) places.put(place, value);
    if (!place.decl && place.values.length === 1) place.table ??= places.tableIn(node);
  }

  private declareLocal(binding: Local, node: Node | undefined, whole: Span, given?: Expr): void {
    const { facts, places } = this;
    const { name } = binding;
    const written = node && withoutCasts(node);
    const path = node && instancePath(this, node);
    const site: Site | undefined = places.isTopLevel && name.text !== '_' ? { name, whole } : undefined;
    if (written?.kind === 'function') {
      this.defineLocal(places.local(binding, site), name, written, whole);
      return;
    }
    const isMade = node !== undefined && makesTable(node);
    const value = node && !isMade ? this.value(node) : given;
    const isFixed = !binding.isReassigned && value;
    const isRenamed = site && (written?.kind === 'name' || written?.kind === 'field' || path);
    if (isFixed && (isRequired(value) || (isRenamed && !binding.type))) {
      const alias = new Draft('alias', name.text, facts.scope);
      alias.value = value;
      lowerType(this, binding.type);
      Object.assign(places.local(binding), {
        expr: isRequired(value) ? declared(alias) : value,
        module: isRequired(value) ? value.operands[0] : undefined,
        table: node && places.tableIn(node),
        isAlias: true,
        path,
      });
      return;
    }
    const place = places.local(binding, site);
    const type = lowerType(this, binding.type);
    place.path = path;
    if (isMade) this.store(place, node);
    else if (type) places.put(place, typed(type, value));
    else if (value && !isNil(value)) places.put(place, value);
    if (isMade && type) place.table?.decl.supers.push(type);
    if (!isMade && node && !site && !type) place.table = places.tableIn(node);
  }

  private assign(target: Node, node: Node | undefined, whole: Span): void {
    const { places } = this;
    const written = node && withoutCasts(node);
    const place = target.kind === 'name' && target.local ? places.find(target) : undefined;
    if (place && target.kind === 'name') {
      if (written?.kind === 'function') this.defineLocal(place, target.name, written, whole);
      else this.store(place, node);
    } else if (target.kind === 'name') this.assignField(places.globals, target.name, node, whole);
    else if (
      target.kind === 'field' &&
      (written?.kind === 'function' || places.isTopLevel || places.tableIn(target.object))
    ) {
      const object =
        target.object.kind === 'name' && places.isTopLevel ? this.variable(target.object) : this.value(target.object);
      this.assignField(places.tableFor(target.object, object), target.name, node, whole);
    } else {
      const place = this.value(target);
      const value = node && this.value(node);
      if (value) this.facts.store(place, value, target.kind === 'field' ? target.name : whole);
    }
  }

  private returns(node: Node, whole: Span): void {
    const { facts, places } = this;
    const written = withoutCasts(node);
    if (!places.isTopLevel) facts.returns(this.value(node));
    else if (written.kind === 'function') {
      // A module that is one function goes by the name of its file.
      const name = /([^/.]+)(\/init)?\.[^/]*$/.exec(facts.path)?.[1] ?? 'module';
      const decl = new Draft('function', name, facts.scope);
      facts.makeSymbol(decl, { name: { start: written.start, end: written.start }, whole, headEnd: written.headEnd });
      this.functionBody(decl, written);
      this.exported.push(declared(decl));
    } else {
      this.exported.push(this.value(node));
      const decl = places.tableIn(node)?.decl ?? places.find(node)?.decl;
      if (decl) decl.flags |= DeclFlag.Exported;
    }
  }

  private block(body: Statement[]): void {
    for (const statement of body) this.statement(statement);
  }

  private statement(statement: Statement): void {
    const { facts } = this;
    const evaluate = (nodes: Node[]): Expr[] => nodes.map((node) => this.value(node));
    switch (statement.kind) {
      case 'local': {
        const { locals, values } = statement;
        for (const [i, binding] of locals.entries()) {
          const before = i === 1 && values.length === 1 && locals[0] && this.places.locals.get(locals[0])?.values[0];
          const second = before && isOperator<Operator>(before, 'protected') ? before.operands[0] : undefined;
          const isFilled = values.at(-1)?.kind === 'call' || values.at(-1)?.kind === 'literal';
          this.declareLocal(binding, values[i], statement, second ?? (isFilled ? UNKNOWN_EXPR : undefined));
        }
        evaluate(values.slice(locals.length));
        break;
      }
      case 'assign':
        for (const [i, target] of statement.targets.entries()) this.assign(target, statement.values[i], statement);
        evaluate(statement.values.slice(statement.targets.length));
        break;
      case 'for': {
        const [source = UNKNOWN_EXPR] = evaluate(statement.values);
        const list = isOperator<Operator>(source, 'pairs') ? (source.operands[0] ?? source) : source;
        for (const [i, binding] of statement.locals.entries()) {
          const type = lowerType(this, binding.type);
          const value = type ? typed(type) : i === 1 ? facts.operator<Operator>('entry', list) : UNKNOWN_EXPR;
          this.places.put(this.places.local(binding), value);
        }
        this.block(statement.body);
        break;
      }
      case 'return':
        if (statement.values[0]) this.returns(statement.values[0], statement);
        evaluate(statement.values.slice(1));
        break;
      case 'type': {
        const { name, isExported, generics } = statement;
        const site = { name, whole: statement, headEnd: statement.end };
        const decl = facts.declare('type', name.text, {
          parent: facts.file,
          site,
          flags: isExported ? 0 : DeclFlag.Hidden,
        });
        for (const { text } of generics) facts.typeParameter(decl, text);
        decl.type = facts.within(decl, () => lowerType(this, statement.type, decl));
        break;
      }
      case 'evaluate':
        evaluate(statement.values);
        break;
      case 'block':
        this.block(statement.body);
    }
  }
}
