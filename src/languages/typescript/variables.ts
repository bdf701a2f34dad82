import type { SyntaxNode } from '../../extract/syntax.js';
import { either, index, integer, local, member, typed } from '../../facts/expressions.js';
import { type Draft, type Expr, LiteralKind, UNKNOWN_EXPR } from '../../facts/vocabulary.js';
import { lowerClass } from './classes.js';
import { lowerExpression } from './expressions.js';
import { ANNOTATED } from './flags.js';
import { lowerFunction } from './functions.js';
import { docType } from './jsdoc.js';
import { selectorOf } from './libraries/stores.js';
import { lowerType } from './types.js';
import { functionIn, keyOf, outermost, siteOf, unwrapped, type Walk } from './walk.js';

/** Functions that, by convention, give back a function like the one that they are handed. */
const WRAPPERS =
  /callback|debounce|throttle|memoize|^(memo|forwardRef|once|useEvent|useEffectEvent)$|^(with|wrap)[A-Z]/i;
/** Enough of an initialiser to recognise it by. */
const SHOWN_VALUE = 60;

function wrapsFunction(node: SyntaxNode | undefined): boolean {
  const callee = node?.type === 'call_expression' ? node.get('function') : undefined;
  const first = node?.get('arguments')?.first;
  if (!callee || !WRAPPERS.test((callee.get('property') ?? callee).text.slice(0, 60))) return false;
  return functionIn(first) !== undefined || wrapsFunction(first);
}

/** `require('x')`, or a member of it. */
function isRequire(node: SyntaxNode | undefined): boolean {
  if (node?.type === 'member_expression') return isRequire(node.get('object'));
  const callee = node?.type === 'call_expression' ? node.get('function') : undefined;
  return callee?.type === 'identifier' && callee.text === 'require';
}

function isImport(node: SyntaxNode | undefined): boolean {
  const inner = unwrapped(node);
  return isRequire(inner) || (inner?.type === 'await_expression' && inner.first?.get('function')?.type === 'import');
}

type Binder = (name: SyntaxNode, value: Expr) => void;

/** Calls `bind` for each name of a pattern, with its part of `value`. */
export function destructure(walk: Walk, pattern: SyntaxNode | undefined, value: Expr, bind: Binder): void {
  if (!pattern) return;
  switch (pattern.type) {
    case 'identifier':
      bind(pattern, value);
      break;
    case 'shorthand_property_identifier_pattern':
      bind(pattern, member(value, pattern.text));
      break;
    case 'pair_pattern': {
      const key = pattern.get('key');
      if (key?.type === 'computed_property_name') lowerExpression(walk, key.first);
      const part = key ? member(value, keyOf(key)) : UNKNOWN_EXPR;
      const target = pattern.get('value');
      if (key && value !== UNKNOWN_EXPR) walk.facts.use('value', part, key);
      destructure(walk, target, part, bind);
      break;
    }
    case 'assignment_pattern':
    case 'object_assignment_pattern': {
      const fallback = lowerExpression(walk, pattern.get('right'));
      const isTelling = fallback.kind === 'construct' || fallback.kind === 'name';
      destructure(walk, pattern.get('left'), value, (name, part) =>
        bind(name, isTelling && part === value ? either([part, fallback]) : part),
      );
      break;
    }
    case 'array_pattern': {
      let [position, after] = [0, pattern.start];
      for (const item of pattern.children) {
        // Holes have no node, so the commas are counted.
        position += walk.facts.source.text.slice(after, item.start).split(',').length - 1;
        after = item.end;
        destructure(walk, item, item.type === 'rest_pattern' ? value : index(value, integer(position)), bind);
      }
      break;
    }
    case 'object_pattern':
    case 'rest_pattern':
      for (const child of pattern.children) destructure(walk, child, value, bind);
      break;
    default:
      lowerExpression(walk, pattern);
  }
}

function isField(name: SyntaxNode): boolean {
  return name.type === 'shorthand_property_identifier_pattern' || name.parent?.type === 'pair_pattern';
}

/** Fills in a local. One that is taken from an object, or from a module, only renames what it was taken from. */
function fill(walk: Walk, target: Expr, name: SyntaxNode, value: Expr, renames = isField(name)): void {
  target.operands.push(value);
  target.slot = Number(renames && target.operands.length === 1);
  if (name.type === 'shorthand_property_identifier_pattern') walk.facts.read(value, name);
}

/** Binds a parameter's or a loop's pattern as new locals. */
export function bindPattern(walk: Walk, pattern: SyntaxNode, value: Expr): void {
  destructure(walk, pattern, value, (name, part) => {
    const target = part.kind === 'param' ? part : local(name.text);
    if (target !== part) fill(walk, target, name, part);
    walk.facts.locals.bind(name.text, target);
  });
}

function namesIn(pattern: SyntaxNode): SyntaxNode[] {
  if (pattern.type === 'identifier' || pattern.type === 'shorthand_property_identifier_pattern') return [pattern];
  const only = pattern.get(pattern.type === 'pair_pattern' ? 'value' : 'left');
  return (only ? [only] : pattern.children).flatMap(namesIn);
}

/** Declares a variable before its block is walked, so that functions above it can use it. */
export function hoistVariable(walk: Walk, declarator: SyntaxNode, flags: number): void {
  const { facts, atTop } = walk;
  const [name, written] = [declarator.get('name'), declarator.get('value')];
  if (!name) return;
  const value = unwrapped(written);
  const code = functionIn(value) ?? (value?.type === 'class' ? value : undefined);
  const isWrapped = wrapsFunction(value);
  if (name.type === 'identifier' && (code || isWrapped || (atTop && !isImport(value)))) {
    const isConstant = declarator.parent?.get('kind')?.type === 'const';
    const kind = code ? (code.type === 'class' ? 'class' : 'function') : isConstant ? 'constant' : 'variable';
    const site = code
      ? siteOf(name, declarator, code)
      : { name, whole: outermost(declarator), headEnd: headEndOf(declarator, name) };
    walk.hoisted.set(
      declarator,
      facts.declare(kind, name.text, { site, flags, local: !atTop, symbolKind: isWrapped ? 'function' : kind }),
    );
  } else if (!atTop) {
    const depth = declarator.parent?.type === 'variable_declaration' ? walk.functionDepth : facts.locals.depth;
    for (const { text } of namesIn(name))
      if (facts.locals.find(text, depth)?.kind !== 'local') facts.locals.bind(text, local(text), depth);
  }
}

/** A variable's or a property's signature has its type, or else a short initialiser. */
export function headEndOf(declaration: SyntaxNode, name: SyntaxNode): number {
  const value = declaration.get('value');
  const isShort = value && value.end - value.start <= SHOWN_VALUE;
  return declaration.get('type')?.end ?? (isShort ? value.end : name.end);
}

export function isVacant(value: Expr | undefined): boolean {
  return !value || (value.kind === 'literal' && value.slot === LiteralKind.Null);
}

/** The type and the value of a variable, a field or a function that is declared as one. */
export function lowerInitialised(walk: Walk, decl: Draft, declaration: SyntaxNode): void {
  const { facts } = walk;
  const value = declaration.get('value');
  const type = facts.within(decl, () => writtenType(walk, declaration));
  const code = unwrapped(value);
  if (code && decl.kind === 'class') lowerClass(walk, decl, code);
  else if (code && (decl.kind === 'function' || decl.kind === 'method')) {
    if (type) decl.flags |= ANNOTATED;
    decl.context = type && typed(type);
    lowerFunction(walk, decl, code, decl.kind === 'method' ? walk.self : undefined);
  } else {
    decl.type = type;
    decl.value = value && facts.within(decl, () => lowerExpression(walk, value, type && typed(type)));
    if (!type && isVacant(decl.value)) walk.untyped.add(decl);
  }
}

function writtenType(walk: Walk, declaration: SyntaxNode): Expr | undefined {
  const written = declaration.get('type');
  return written ? lowerType(walk, written) : docType(walk, declaration, 'type');
}

function declareTopLevel(walk: Walk, declarator: SyntaxNode, name: SyntaxNode, value: Expr): void {
  const { facts } = walk;
  const whole = outermost(declarator);
  const flags = whole.type === 'export_statement' ? 0 : walk.unexported;
  const isImported = isImport(declarator.get('value'));
  if (isImported || (flags !== 0 && isField(name))) facts.alias(name.text, value, flags);
  else facts.declare('constant', name.text, { site: { name, whole }, flags }).value = value;
  if (name.type === 'shorthand_property_identifier_pattern' && value.kind === 'member')
    facts.use(isImported ? 'import' : 'value', value, name);
}

export function lowerVariable(walk: Walk, declarator: SyntaxNode): void {
  const { facts } = walk;
  const decl = walk.hoisted.get(declarator);
  if (decl) {
    lowerInitialised(walk, decl, declarator);
    return;
  }
  const written = declarator.get('value');
  const type = writtenType(walk, declarator);
  const initial = written && lowerExpression(walk, written, type && typed(type));
  const value = type ? typed(type, initial) : initial;
  destructure(walk, declarator.get('name'), value ?? UNKNOWN_EXPR, (name, part) => {
    if (walk.atTop) return declareTopLevel(walk, declarator, name, part);
    const hoisted = facts.locals.find(name.text, walk.functionDepth);
    const target = hoisted?.kind === 'local' ? hoisted : local(name.text);
    if (target !== hoisted) facts.locals.bind(name.text, target);
    if (isVacant(value)) walk.untyped.add(target);
    else fill(walk, target, name, part, isField(name) || isImport(written) || selectorOf(part) !== undefined);
  });
}
