import { operand } from '../../facts/expressions.js';
import { folderOf, joinPath } from '../../facts/published.js';
import { type Decl, type Expr, isFunction, Space } from '../../facts/vocabulary.js';
import {
  external,
  instance,
  mapOptions,
  named,
  type Resolver,
  type Rules,
  type Type,
  typeArgumentsOf,
  UNKNOWN,
} from '../../resolve/api.js';
import { eloquentMember, eloquentResult, queryOrDeclared } from './libraries/eloquent.js';
import { facadeMember } from './libraries/facades.js';

function elementOf(resolver: Resolver, expr: Expr): Type {
  return mapOptions(resolver.valueFrom(operand(expr)), (type) => {
    const iterator = resolver.findMember(type, 'getIterator', Space.Callable, expr.unit);
    return typeArgumentsOf(iterator?.tag === 'named' ? resolver.resultOfNamed(iterator) : type).at(-1) ?? UNKNOWN;
  });
}

/** The method that `decl` overrides, whose types hold for it where it writes none. */
function overridden(resolver: Resolver, decl: Decl): Decl | undefined {
  const parents = decl.kind === 'method' && decl.parent ? resolver.supersOf(decl.parent) : [];
  return parents
    .map((parent) => resolver.findMember(parent, decl.name, Space.Callable, decl.unit))
    .flatMap((found) => (found?.tag === 'named' ? found.decls.filter(isFunction) : []))[0];
}

const operators = {
  query: queryOrDeclared,
  exactly: (resolver, expr) =>
    mapOptions(resolver.valueFrom(operand(expr)), (type) => (type.tag === 'instance' ? instance(type.decl) : type)),
} satisfies Rules['operators'];
export type Operator = keyof typeof operators;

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
    return base?.type ? resolver.typeOfDecl(base) : undefined;
  },
  undeclaredParam(resolver, owner, position) {
    const base = overridden(resolver, owner);
    return base?.params[position]?.type ? resolver.paramTypeOf(base, position) : undefined;
  },
  restOf: (resolver, element, owner) => resolver.builtin(owner.unit, 'PhpList', element),
  element: elementOf,
  operators,
  missingMember: (resolver, receiver, member) =>
    eloquentMember(resolver, receiver, member) ?? facadeMember(resolver, receiver, member),
  callResult(resolver, call, choice) {
    const { callee } = choice;
    const query = eloquentResult(resolver, call, choice);
    if (query) return query;
    if (callee.tag !== 'external') return undefined;
    if (/^(array_(pop|shift)|reset|end|current)$/.test(callee.origin))
      return mapOptions(resolver.valueFrom(operand(call, 1)), (list) => typeArgumentsOf(list).at(-1) ?? UNKNOWN);
    return /^array_(values|filter|reverse|slice|merge|unique)$|^iterator_to_array$/.test(callee.origin)
      ? resolver.valueFrom(operand(call, 1))
      : undefined;
  },
};
