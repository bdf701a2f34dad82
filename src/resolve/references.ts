// From a reference to its edges, or to the reason why it has none.

import { bare, lastName, operand } from '../facts/expressions.js';
import type { EdgeKind, UnresolvedReason } from '../facts/graph.js';
import {
  type Decl,
  DeclFlag,
  type Expr,
  isClassLike,
  isFunction,
  isNamespace,
  isPrelude,
  isType,
  isVariable,
  type Reference,
  type Role,
} from '../facts/vocabulary.js';
import { calleeOf, choicesOf } from './calls.js';
import { linkHeld } from './dispatch.js';
import type { Engine } from './engine.js';
import { evaluate } from './evaluate.js';
import { linkKey, linkLabel } from './labels.js';
import type { FileLinks } from './links.js';
import { optionsOf, type Type } from './types.js';

const KINDS: Record<Role, EdgeKind> = {
  call: 'calls',
  render: 'renders',
  value: 'references',
  type: 'references',
  import: 'imports',
  extends: 'extends',
  implements: 'implements',
  store: 'references',
  label: 'references',
  implied: 'calls',
  key: 'references',
  table: 'references',
};

function ruleFor(expr: Expr, target: Decl): string {
  if (expr.kind === 'module') return 'module-path';
  if (expr.kind === 'super') return 'supertype';
  if (expr.kind === 'name' || expr.kind === 'decl')
    return target.unit === expr.unit ? 'scope' : target.parent?.kind === 'file' ? 'import' : 'visible-name';
  if (expr.kind !== 'member') return 'held-value';
  const { kind } = operand(expr);
  if (kind === 'self' || kind === 'super') return kind === 'self' ? 'own-member' : 'inherited-member';
  return !target.parent || isNamespace(target.parent) || target.has(DeclFlag.Static)
    ? 'qualified-name'
    : 'receiver-type';
}

const isUndecided = (type: Type): boolean =>
  type.tag === 'unknown' || type.tag === 'deferred' || (type.tag === 'external' && type.isOpaque);

function reasonFor(expr: Expr): UnresolvedReason {
  if (expr.kind === 'member') return 'unknown-receiver';
  if (expr.kind === 'name' || expr.kind === 'module') return 'unknown-name';
  return expr.kind === 'local' || expr.kind === 'param' ? 'function-value' : 'computed';
}

function nameOf(written: Expr): string {
  if (written.kind === 'labelled') return written.text;
  const expr = bare(written);
  return expr.kind === 'module'
    ? expr.text
    : expr.kind === 'param'
      ? (expr.decl?.params[expr.slot]?.name ?? '')
      : lastName(expr);
}

/** The symbol that a call leads to whatever its arguments and its type are, which spares working those out. */
function plainTarget(callee: Type, call: Expr): Decl | undefined {
  const decl =
    callee.tag === 'named' && callee.decls.length === 1 && call.kind === 'call' ? callee.decls[0] : undefined;
  return decl && decl.kind !== 'constructor' && decl.symbol >= 0 && (isFunction(decl) || isVariable(decl))
    ? decl
    : undefined;
}

function linkInheritedConstructor(resolver: Engine, call: Expr, links: FileLinks): void {
  if (!resolver.rules(call).callsInheritedConstructors) return;
  for (const { made, signature, targets } of choicesOf(resolver, call))
    if (made && signature && targets[0] === made.decl) links.add('calls', signature, 'inherited-constructor');
}

function linkImplied(resolver: Engine, reference: Reference, links: FileLinks): void {
  for (const { made, signature, callee } of choicesOf(resolver, reference.expr)) {
    const target = made && signature?.parent !== made.decl ? made.decl : signature;
    if (target) links.add(made ? 'instantiates' : 'calls', target, 'implied-call');
    else if (callee.tag === 'unknown') links.leaveOpen(reference);
  }
  if (links.count > 1) resolver.markInferred('one-of-several');
}

function linkCall(resolver: Engine, reference: Reference, kind: EdgeKind, links: FileLinks): void {
  const call = reference.expr;
  const written = bare(operand(call));
  const callee = calleeOf(resolver, call);
  const isIndirect =
    written.kind !== 'name' &&
    written.kind !== 'member' &&
    written.kind !== 'decl' &&
    written.kind !== 'super' &&
    written.kind !== 'self';
  links.noteOutside('call', callee);
  const plain = plainTarget(callee, call);
  if (plain) {
    if (!links.add(kind, plain, ruleFor(written, plain), undefined, isIndirect)) links.noteUnlinked('call', plain);
    return;
  }
  let reason: UnresolvedReason | undefined;
  for (const { targets, isAmbiguous, made, callee: runs } of choicesOf(resolver, call)) {
    const own = targets.filter((target) => !isPrelude(target.unit));
    if (targets[0] && own.length === 0) links.noteUnlinked('call', targets[0]);
    if (isAmbiguous && own.length > 0 && new Set(targets.map((target) => links.canonical(target))).size > 1) {
      reason = 'ambiguous';
      continue;
    }
    const delegates = written.kind === 'super' || (written.kind === 'self' && written.slot === 0);
    const edge = kind === 'calls' && (made || call.kind === 'construct') && !delegates ? 'instantiates' : kind;
    const linked = own.filter((target) => links.add(edge, target, ruleFor(written, target), undefined, isIndirect));
    const isInline = written.kind === 'decl';
    if (
      linked.length === 0 &&
      !isInline &&
      (isUndecided(runs) || own.length > 0 || (isIndirect && runs.tag !== 'external'))
    ) {
      reason ??= own.length > 0 && written.kind === 'member' ? 'function-value' : reasonFor(written);
    }
  }
  if (links.count > 1) resolver.markInferred('one-of-several');
  if (reason && links.count > 0) resolver.markInferred('one-of-several');
  // More may be put into a table than it starts with.
  if (isIndirect || (reason && reason !== 'ambiguous')) links.leaveOpen(reference);
  if (!reason) {
    linkInheritedConstructor(resolver, call, links);
    return;
  }
  links.miss(call.kind === 'construct' && kind === 'calls' ? 'instantiates' : kind, nameOf(operand(call)), reason);
}

/** Of declarations that share a name, those that a use in this role means. */
function meantBy(role: Role, decls: readonly Decl[]): readonly Decl[] {
  if (decls.length < 2 || role === 'import') return decls;
  const singleton = role === 'value' && decls.find((decl) => decl.has(DeclFlag.Singleton));
  if (singleton) return [singleton];
  // Of overloads, a bare name calls the one that needs no arguments.
  const called = role === 'value' && decls.every(isFunction) && decls.find((decl) => decl.has(DeclFlag.AutoCall));
  if (called) return [called];
  const fitting = decls.filter((decl) =>
    role === 'value' ? isVariable(decl) || isFunction(decl) || decl.kind === 'class' : isType(decl),
  );
  return fitting.length > 0 ? fitting : decls;
}

function linkUse(resolver: Engine, { role, expr }: Reference, links: FileLinks): void {
  const written = bare(expr);
  let isMissed = false;
  for (const option of optionsOf(evaluate(resolver, written))) {
    isMissed ||= isUndecided(option);
    links.noteOutside(role === 'import' ? role : 'use', option);
    if (option.tag !== 'named') continue;
    const arity = expr.kind === 'apply' ? expr.operands.length - 1 : 0;
    const meant = meantBy(role, option.decls);
    const sized = meant.every(isClassLike) ? meant.filter((decl) => decl.typeParameters.length === arity) : [];
    for (const target of sized.length > 0 ? sized : meant) {
      // A module's name before a dot is no use of its own.
      if (target.kind === 'file' && role !== 'import') continue;
      const isCall = role === 'value' && (option.isCalled || target.has(DeclFlag.AutoCall)) && isFunction(target);
      const makes = target.kind === 'constructor' && option.receiver?.tag === 'named';
      const kind = isCall ? (makes ? 'instantiates' : 'calls') : KINDS[role];
      if (!links.add(kind, target, ruleFor(written, target))) links.noteUnlinked('use', target);
      if (isCall) break;
    }
  }
  if (links.count > 1 && role !== 'import') resolver.markInferred('one-of-several');
  const name = isMissed && links.count === 0 ? nameOf(expr) : '';
  if (name) links.miss(KINDS[role], name, reasonFor(written));
}

export function linkReference(resolver: Engine, reference: Reference, links: FileLinks): void {
  const { role, expr } = reference;
  // Tables are known only when all files' fragments are joined.
  if (role === 'table') return;
  const isCall = role === 'call' || role === 'render';
  const isDone = links.at(reference, reference.from, () => {
    if (isCall) linkCall(resolver, reference, KINDS[role], links);
    else if (role === 'implied') linkImplied(resolver, reference, links);
    else if (role === 'label') linkLabel(resolver, operand(expr), expr.text, links);
    else if (role === 'key') linkKey(resolver, operand(expr), expr.text, links);
    else if (role !== 'store') linkUse(resolver, reference, links);
    else linkHeld(resolver, () => evaluate(resolver, operand(expr)), operand(expr, 1), links);
  });
  const written = isCall ? operand(expr) : expr;
  if (!isDone && role !== 'store' && role !== 'implied')
    links.miss(KINDS[role], nameOf(written), reasonFor(bare(written)));
}
