// Values are followed only where types leave a call's target open: where there is none, or it is that of a function.
import {
  CALL_MEMBER,
  type Decl,
  type Expr,
  INDEX_MEMBER,
  isFunction,
  isPrelude,
  Space,
  type Unit,
} from '../facts/vocabulary.js';
import { type Resolver, type Type, typeArgumentsOf } from '../resolve/api.js';

/** Containers of containers of functions. */
const DEEPEST_CONTAINER = 3;

/** Such as `string` or `void`. */
const isPlain = ({ kind, operands }: Expr): boolean =>
  kind === 'literal' || (kind === 'builtin' && operands.length === 0);

function holdsFunctions(resolver: Resolver, type: Type, from: Unit, depth: number): boolean {
  if (depth > DEEPEST_CONTAINER) return false;
  const anyOf = (types: readonly Type[]): boolean =>
    types.some((inner) => holdsFunctions(resolver, inner, from, depth + 1));
  const { functionTypes, callMember = CALL_MEMBER } = resolver.rules({ unit: from });
  switch (type.tag) {
    case 'named':
      return type.decls.some(isFunction);
    case 'union':
    case 'intersection':
      return anyOf(type.types);
    case 'tuple':
      return anyOf(type.items);
    case 'external':
      return functionTypes?.test(type.origin) || anyOf(typeArgumentsOf(type));
    case 'instance': {
      const decl = resolver.project.touch(type.decl);
      if (isPrelude(decl.unit) && (functionTypes?.test(decl.name) || anyOf(typeArgumentsOf(type)))) return true;
      if (decl.kind === 'class' && !isPrelude(decl.unit)) return false;
      if (resolver.project.members(decl, callMember).length > 0) return true;
      const entry = decl.kind === 'object' ? resolver.findMember(type, INDEX_MEMBER, Space.Any, from) : undefined;
      return entry !== undefined && anyOf([resolver.asValue(entry)]);
    }
    default:
      return false;
  }
}

/** Whether flow could tell more of a value than this type does. */
export function isOpenType(resolver: Resolver, type: Type, from: Unit): boolean {
  if (type.tag === 'union') return type.types.some((option) => isOpenType(resolver, option, from));
  return type.tag === 'unknown' || holdsFunctions(resolver, type, from, 0);
}

/** The same of a variable, or of a function's result. */
export function isOpenValue(resolver: Resolver, decl: Decl): boolean {
  const { type } = resolver.project.touch(decl);
  if (!type || isPlain(type)) return !type;
  return resolver.remember(decl, 'open', false, () => isOpenType(resolver, resolver.typeOfDecl(decl), decl.unit));
}

export function isOpenParam(resolver: Resolver, decl: Decl, position: number): boolean {
  const param = resolver.project.touch(decl).params[position];
  if (!param?.type) return param !== undefined;
  if (isPlain(param.type)) return false;
  return resolver.remember(decl, `open ${position}`, false, () =>
    isOpenType(resolver, resolver.paramTypeOf(decl, position), decl.unit),
  );
}
