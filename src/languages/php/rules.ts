import { operand } from '../../facts/expressions.js';
import { folderOf, joinPath } from '../../facts/published.js';
import { type Decl, type Expr, isFunction, Space } from '../../facts/vocabulary.js';
import { resultOfNamed } from '../../resolve/calls.js';
import { paramTypeOf, typeOfDecl } from '../../resolve/declarations.js';
import { builtin, typeFrom, valueFrom } from '../../resolve/evaluate.js';
import { supersOf } from '../../resolve/hierarchy.js';
import { findMember } from '../../resolve/members.js';
import { narrowed } from '../../resolve/narrowing.js';
import type { Resolver } from '../../resolve/resolver.js';
import type { Rules } from '../../resolve/rules.js';
import { external, instance, mapOptions, named, type Type, typeArgumentsOf, UNKNOWN } from '../../resolve/types.js';

function elementOf(resolver: Resolver, expr: Expr): Type {
  return mapOptions(valueFrom(resolver, operand(expr)), (type) => {
    const iterator = findMember(resolver, type, 'getIterator', Space.Callable, expr.unit);
    return typeArgumentsOf(iterator?.tag === 'named' ? resultOfNamed(resolver, iterator) : type).at(-1) ?? UNKNOWN;
  });
}

/** The method that `decl` overrides, whose types hold for it where it writes none. */
function overridden(resolver: Resolver, decl: Decl): Decl | undefined {
  const parents = decl.kind === 'method' && decl.parent ? supersOf(resolver, decl.parent) : [];
  return parents
    .map((parent) => findMember(resolver, parent, decl.name, Space.Callable, decl.unit))
    .flatMap((found) => (found?.tag === 'named' ? found.decls.filter(isFunction) : []))[0];
}

export const rules: Rules = {
  module(resolver, { unit, text }) {
    const file = [folderOf(unit.path), '']
      .map((folder) => resolver.project.file(joinPath(folder, text) ?? ''))
      .find(Boolean);
    return file ? named([file]) : external(text);
  },
  openPackages: [''],
  literalTypes: ['PhpString', 'PhpString'],
  callMember: '__invoke',
  indexMember: 'offsetGet',
  linksInheritedConstructors: true,
  undeclaredType(resolver, decl) {
    const base = overridden(resolver, decl);
    return base?.type ? typeOfDecl(resolver, base) : undefined;
  },
  undeclaredParam(resolver, owner, position) {
    const base = overridden(resolver, owner);
    return base?.params[position]?.type ? paramTypeOf(resolver, base, position) : undefined;
  },
  restOf: (resolver, element, owner) => builtin(resolver, owner.unit, 'PhpList', element),
  operators: {
    list: (resolver, expr) => builtin(resolver, expr.unit, 'PhpList', typeFrom(resolver, operand(expr))),
    element: elementOf,
    exactly: (resolver, expr) =>
      mapOptions(valueFrom(resolver, operand(expr)), (type) => (type.tag === 'instance' ? instance(type.decl) : type)),
    is: (resolver, expr) =>
      narrowed(resolver, valueFrom(resolver, operand(expr)), valueFrom(resolver, operand(expr, 1))),
  },
  callResult(resolver, call, { callee }) {
    if (callee.tag !== 'external') return undefined;
    if (/^(array_(pop|shift)|reset|end|current)$/.test(callee.origin))
      return mapOptions(valueFrom(resolver, operand(call, 1)), (list) => typeArgumentsOf(list).at(-1) ?? UNKNOWN);
    return /^array_(values|filter|reverse|slice|merge|unique)$|^iterator_to_array$/.test(callee.origin)
      ? valueFrom(resolver, operand(call, 1))
      : undefined;
  },
};
