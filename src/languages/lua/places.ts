// Variables and fields, and the tables that they hold. A table gains its members by assignment, anywhere in a file.

import type { FactsBuilder, Site } from '../../facts/builder.js';
import { declared, either, local, MOST_OPTIONS, self } from '../../facts/expressions.js';
import {
  DeclFlag,
  type DeclKind,
  Draft,
  type Expr,
  isFunction,
  isVariable,
  UNKNOWN_EXPR,
} from '../../facts/vocabulary.js';
import { addedKey, HAS_METHODS } from './keys.js';
import type { Operator } from './rules.js';
import { isGlobal, type Local, type Node, withoutCasts } from './tree.js';

export interface Table {
  /** A `class` if it has a name outside any function, an `extension` if another file makes it, else an `object`. */
  decl: Draft;
  fields: Map<string, Place>;
  /** The class of which it is an instance. That learns its fields too, for the sake of `self`. */
  madeBy?: Table;
}

export interface Place {
  name: string;
  /** What uses of it share. It is changed in place as more becomes known. */
  expr: Expr;
  values: Expr[];
  /** Locals inside functions have none. */
  decl?: Draft;
  site?: Site;
  table?: Table;
  /** It is another name for something that stands elsewhere. */
  isAlias?: boolean;
  /** The `require` that it was given, through which types are named. */
  module?: Expr;
  /** The way to the Roblox instance that it holds. */
  path?: string;
}

export class Places {
  readonly locals = new Map<Local, Place>();
  readonly globals: Table;
  /** The tables that expressions which have been lowered give. */
  readonly made = new Map<Node, Table>();
  private readonly named: Place[] = [];
  private readonly foreign = new Map<string, Table>();

  constructor(private readonly facts: FactsBuilder) {
    this.globals = { decl: facts.package(''), fields: new Map() };
  }

  get isTopLevel(): boolean {
    return !isFunction(this.facts.scope);
  }

  find(written: Node): Place | undefined {
    const node = withoutCasts(written);
    if (node.kind === 'name') return node.local ? this.locals.get(node.local) : this.globals.fields.get(node.name.text);
    return node.kind === 'field' ? this.tableIn(node.object)?.fields.get(node.name.text) : undefined;
  }

  tableIn(node: Node): Table | undefined {
    return isGlobal(node, '_G') ? this.globals : (this.made.get(withoutCasts(node)) ?? this.find(node)?.table);
  }

  local(binding: Local, site?: Site): Place {
    const name = binding.name.text;
    const decl = site && new Draft('variable', name, this.facts.scope);
    const place: Place = { name, expr: decl ? declared(decl) : local(name), values: [], decl, site };
    if (decl) {
      decl.flags = DeclFlag.Hidden;
      this.named.push(place);
      this.facts.makeSymbol(decl, site);
    }
    this.locals.set(binding, place);
    return place;
  }

  /** Declares one more member of this name. */
  member(table: Table, kind: DeclKind, name: string, site?: Site): Draft {
    const decl = this.facts.declare(kind, name, { parent: table.decl, site });
    if (name.startsWith('_') && !name.startsWith('__')) decl.flags |= DeclFlag.Private;
    if (table.decl.kind === 'extension') this.facts.publish(addedKey(name), decl);
    return decl;
  }

  field(table: Table, name: string, site?: Site): Place {
    const known = table.fields.get(name) ?? table.madeBy?.fields.get(name);
    if (known?.decl && (isVariable(known.decl) || known.table?.decl === known.decl)) return known;
    const holder = table.madeBy ?? table;
    const isSymbol = holder === this.globals || holder.decl.kind === 'class';
    const decl = this.member(
      holder,
      holder === this.globals ? 'variable' : 'property',
      name,
      isSymbol ? site : undefined,
    );
    const place: Place = { name, expr: declared(decl), values: [], decl, site: isSymbol ? site : undefined };
    holder.fields.set(name, place);
    this.named.push(place);
    return place;
  }

  put(place: Place, value: Expr): void {
    if (place.values.length >= MOST_OPTIONS) return;
    place.values.push(value);
    const { decl, expr, table } = place;
    if (decl && decl === table?.decl) return;
    if (!decl) {
      if (expr.kind === 'local') expr.operands.push(value);
    } else if (isVariable(decl)) {
      decl.value = either(place.values);
      if (place.values.length > 1 || !this.isTopLevel) decl.flags |= DeclFlag.Flow;
    }
  }

  object(parent = this.facts.scope): Table {
    return { decl: new Draft('object', '', parent), fields: new Map() };
  }

  /** Gives `place` a table of its own, which inherits from whatever it held. */
  open(place: Place): Table {
    if (place.table) return place.table;
    const { decl, expr, values } = place;
    const isNamed = decl && (isFunction(decl) || (decl.symbol >= 0 && isVariable(decl) && this.isTopLevel));
    const table = isNamed ? { decl, fields: new Map() } : this.object(decl);
    place.table = table;
    if (decl && isFunction(decl)) return table;
    if (values.length > 0) table.decl.supers = [this.facts.operator<Operator>('instance', either(values))];
    if (isNamed) {
      if (decl.type) decl.supers.push(decl.type);
      Object.assign(decl, { kind: 'class', value: undefined, type: undefined });
      if (decl.parent === this.globals.decl) decl.flags |= DeclFlag.Partial;
    } else {
      place.values = [];
      if (expr.kind === 'local') expr.operands = [];
      this.put(place, declared(table.decl));
    }
    return table;
  }

  /** The table to which a member of `node`, whose value is `value`, is added. */
  tableFor(node: Node, value: Expr): Table {
    const known = this.tableIn(node);
    const place = this.find(node);
    if (known || (place && !place.isAlias)) return known ?? this.open(place as Place);
    const name = node.kind === 'name' || node.kind === 'field' ? node.name.text : '';
    const table = (value.kind === 'name' && this.foreign.get(name)) || this.object();
    if (table.decl.owner) return table;
    Object.assign(table.decl, { kind: 'extension', name, owner: value });
    if (value.kind === 'name') this.foreign.set(name, table);
    return table;
  }

  /** What `self` is in the methods of `table`. */
  receiver({ decl }: Table): Expr {
    return decl.kind === 'extension' ? (decl.owner ?? UNKNOWN_EXPR) : self(decl);
  }

  /** Whether a table is a class, a module or data shows only at the end. */
  finish(): void {
    for (const { decl, site } of this.named) {
      if (decl?.kind !== 'class' || !site) continue;
      const isModule = decl.members.some((member) => isFunction(member) || member.kind === 'alias');
      this.facts.makeSymbol(decl, site, decl.has(HAS_METHODS) ? 'class' : isModule ? 'module' : 'variable');
    }
  }
}
