// Calls, and the built-in functions that make modules and classes.

import { argument, declared, member, typed } from '../../facts/expressions.js';
import { type Expr, isVariable, UNKNOWN_EXPR } from '../../facts/vocabulary.js';
import { METATABLE, ModuleForm } from './keys.js';
import type { Lowering } from './lowering.js';
import type { Table } from './places.js';
import type { Operator } from './rules.js';
import { type CallNode, isGlobal, NO_NODE, type Node, stringIn, withoutCasts } from './tree.js';

const CHILD_FINDERS = new Set(['WaitForChild', 'FindFirstChild', 'GetService']);
const PASS_THROUGH = new Set(['assert', 'table.freeze', 'table.clone']);
const ITERATORS = new Set(['pairs', 'ipairs']);
/** Longer ways through the tree of instances are not written by hand. */
const LONGEST_PATH = 500;

/** The way to a Roblox instance, such as `@script/../Util` or `@game/ReplicatedStorage/Util`. */
export function instancePath(walk: Lowering, written: Node): string | undefined {
  const node = withoutCasts(written);
  const below = (parent: Node, step: string | undefined): string | undefined => {
    const path = step && instancePath(walk, parent);
    return path && path.length < LONGEST_PATH ? `${path}/${step}` : undefined;
  };
  if (isGlobal(node, 'script')) return '@script';
  if (isGlobal(node, 'game')) return '@game';
  if (node.kind === 'name') return walk.places.find(node)?.path;
  if (node.kind === 'field') return below(node.object, node.name.text === 'Parent' ? '..' : node.name.text);
  if (node.kind !== 'call' || node.callee.kind !== 'field') return undefined;
  const [method, name] = [node.callee.name.text, stringIn(node.args[0])?.text];
  if (method === 'FindFirstAncestor') return below(node.callee.object, name && `^${name}`);
  return CHILD_FINDERS.has(method) ? below(node.callee.object, name) : undefined;
}

/** The dotted name of a global function, also where a local stands for it. */
function builtinName(callee: Expr): string {
  if (callee.kind === 'name') return callee.text;
  const [object] = callee.operands;
  return callee.kind === 'member' && object?.kind === 'name' ? `${object.text}.${callee.text}` : '';
}

function required(walk: Lowering, node: CallNode, target: Node | undefined, isFile = false): Expr {
  const { facts } = walk;
  const text = stringIn(target);
  const path = target && !text ? instancePath(walk, target) : undefined;
  if (!text && !path) return UNKNOWN_EXPR;
  const form = path ? ModuleForm.Instance : isFile ? ModuleForm.File : ModuleForm.Text;
  return facts.operator<Operator>(
    'exports',
    facts.use('import', facts.module(path ?? text?.text ?? '', form), text ?? node.open),
  );
}

/** Inside a function, a table that is given a class's metatable is one of its instances. */
function adopt(table: Table, maker: Table): void {
  table.madeBy = maker;
  for (const [name, place] of table.fields) {
    if (!place.decl || !isVariable(place.decl)) continue;
    maker.decl.members.push(place.decl);
    if (!maker.fields.has(name)) maker.fields.set(name, place);
  }
}

function withMetatable(walk: Lowering, node: CallNode, [object, meta]: Expr[]): Expr {
  const { facts, places } = walk;
  const [objectNode = NO_NODE, metaNode = NO_NODE] = node.args;
  if (!object || !meta) return object ?? UNKNOWN_EXPR;
  const place = places.find(objectNode);
  let table = places.tableIn(objectNode) ?? (place && !place.isAlias ? places.open(place) : undefined);
  const isFresh = !table;
  if (!table) {
    table = places.object();
    table.decl.supers.push(facts.operator<Operator>('instance', object));
  }
  if (table === places.globals) return object;
  const metatable = places.tableIn(metaNode);
  const maker = metatable?.fields.get('__index')?.table ?? metatable;
  table.decl.supers.unshift(facts.operator<Operator>('prototype', meta));
  facts.declare('alias', METATABLE, { parent: table.decl }).value = meta;
  places.made.set(node, table);
  const isInstance = !places.isTopLevel && table.decl.kind === 'object';
  if (isInstance && !table.madeBy && maker?.decl.kind === 'class') {
    adopt(table, maker);
    if (facts.scope.type) maker.decl.context ??= typed(facts.scope.type);
  }
  const base =
    metaNode.kind === 'table' ? metaNode.entries.find(({ name }) => name?.text === '__index')?.value : metaNode;
  if (base?.kind === 'name' && table.decl.kind === 'class' && table.decl.symbol >= 0)
    facts.within(table.decl, () => facts.use('extends', walk.variable(base), base.name));
  // What `Base:new()` makes belongs to whichever class it was called on.
  const receiver = base && places.find(base)?.expr;
  if (!isInstance || receiver?.kind !== 'self') return isFresh ? declared(table.decl) : object;
  if (place?.expr.kind === 'local') place.expr.operands = [receiver];
  return typed(receiver, object);
}

/** `into` is the table that a constructor in the first argument of `setmetatable` fills. */
export function lowerCall(walk: Lowering, node: CallNode, into?: Table): Expr {
  const { facts } = walk;
  const written = node.callee;
  const isNamed = written.kind === 'name' || written.kind === 'field';
  const callee =
    written.kind === 'field'
      ? member(walk.value(written.object), written.name.text)
      : written.kind === 'name'
        ? walk.variable(written)
        : walk.value(written);
  const call = facts.use('call', facts.call(callee), isNamed ? written.name : node.open);
  const builtin = builtinName(callee);
  const args = node.args.map((arg, i) =>
    arg.kind === 'function' ? walk.lambda(arg, argument(call, i)) : walk.value(arg, i === 0 ? into : undefined),
  );
  call.operands = [callee, ...args];
  const [first = UNKNOWN_EXPR] = args;
  if (builtin === 'require' || builtin === 'dofile') return required(walk, node, node.args[0], builtin === 'dofile');
  if (builtin === 'setmetatable') return withMetatable(walk, node, args);
  if (ITERATORS.has(builtin)) return facts.operator<Operator>('pairs', first);
  if (PASS_THROUGH.has(builtin)) {
    const table = builtin === 'table.clone' ? undefined : walk.places.tableIn(node.args[0] ?? NO_NODE);
    if (table) walk.places.made.set(node, table);
    return first;
  }
  if (builtin !== 'pcall' && builtin !== 'xpcall') return call;
  if (builtinName(first) === 'require')
    return facts.operator<Operator>('protected', required(walk, node, node.args[1]));
  const inner = facts.call(first, args.slice(builtin === 'pcall' ? 1 : 2));
  const [run] = node.args;
  if (run?.kind === 'name' || run?.kind === 'field') facts.use('call', inner, run.name);
  return facts.operator<Operator>('protected', inner);
}

/** Whether `node` makes a new table: a constructor, perhaps frozen or given a metatable. */
export function makesTable(written: Node): boolean {
  const node = withoutCasts(written);
  if (node.kind === 'table') return node.entries.length === 0 || node.entries.some(({ name }) => name);
  if (node.kind !== 'call' || !node.args[0]) return false;
  const { callee } = node;
  const isKept =
    callee.kind === 'field'
      ? isGlobal(callee.object, 'table') && callee.name.text === 'freeze'
      : callee.kind === 'name' && callee.name.text === 'setmetatable';
  return isKept && makesTable(node.args[0]);
}
