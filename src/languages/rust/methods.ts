// Which function a call means: inherent before trait, the type before what it dereferences to.

import { bare, lambdaIn, operand } from '../../facts/expressions.js';
import { extensionKey } from '../../facts/published.js';
import { type Decl, DeclFlag, type Expr, isNamespace, isPrelude, Space, type Unit } from '../../facts/vocabulary.js';
import {
  type External,
  mapOptions,
  type Named,
  named,
  optionsOf,
  type Resolver,
  type Type,
  typeArgumentsOf,
  UNKNOWN,
} from '../../resolve/api.js';
import { ANY_TYPE, FOR_REFERENCE } from './keys.js';
import { isPinProjection } from './libraries/pin-project.js';
import { firstBehind, givenTo, instancesOf, settled } from './traits.js';

/** The trait that an `impl` is for, if it is declared in the project or in the prelude. */
export function traitOf(resolver: Resolver, impl: Decl | undefined): Decl | undefined {
  const [written] = impl?.kind === 'extension' ? resolver.project.touch(impl).supers : [];
  const trait = written && optionsOf(resolver.typeFrom(written))[0];
  return trait?.tag === 'instance' ? trait.decl : undefined;
}

/** A trait's methods can be called only where it is imported. */
function isInSight(resolver: Resolver, trait: Decl, at: Expr): boolean {
  if (isPrelude(trait.unit)) return true;
  const isIt = (type: Type | undefined): boolean =>
    optionsOf(type ?? UNKNOWN).some((option) => option.tag === 'named' && option.decls.includes(trait));
  if (isIt(resolver.nameIn(at.decl, trait.name, Space.Type)) || isIt(resolver.nameIn(at.decl, '_', Space.Type)))
    return true;
  for (let scope = at.decl; scope; scope = isNamespace(scope) ? undefined : scope.parent) {
    if (scope === trait || traitOf(resolver, scope) === trait) return true;
    const renamed = resolver.project
      .allMembers(scope)
      .filter((decl) => decl.kind === 'alias' && decl.value?.text === trait.name);
    if (isIt(resolver.meaningOf(renamed, Space.Type))) return true;
  }
  return false;
}

/** The `impl<T: Bound> Trait for T` that give a member of this name. */
function blanketsWith(resolver: Resolver, from: Unit, name: string): readonly Decl[] {
  const all = resolver.remember(undefined, 'rust blankets', [], () =>
    resolver.publishedUnder(from, extensionKey(ANY_TYPE)).flatMap((impl) => {
      const trait = traitOf(resolver, impl);
      return trait && !impl.has(FOR_REFERENCE) ? [{ impl, trait }] : [];
    }),
  );
  return resolver.remember(undefined, `rust blankets ${name}`, [], () =>
    all.filter(({ trait }) => resolver.project.members(trait, name).length > 0).map(({ impl }) => impl),
  );
}

/** Whether `type` has a bound: 1 if surely, 0 if it may, and -1 if not. */
function meets(resolver: Resolver, type: Type, bound: Type): number {
  if (bound.tag === 'instance' && resolver.upcast(type, bound.decl)) return 1;
  if (bound.tag === 'external') {
    const parents =
      type.tag === 'variable' ? resolver.boundsOf(type.decl) : type.tag === 'intersection' ? type.types : [type];
    const inherited = instancesOf(resolver, type).flatMap(({ decl }) => resolver.hierarchyOf(decl).rest);
    const isSame = (other: Type): boolean =>
      other.tag === 'external' && other.origin.split('.').at(-1) === bound.origin.split('.').at(-1);
    return Number([...parents, ...inherited].some(isSame) || /^(Send|Sync|Sized|Unpin)$/.test(bound.origin));
  }
  return bound.tag === 'instance' && !isPrelude(bound.decl.unit) ? -1 : 0;
}

function blanketMember(resolver: Resolver, type: Type, at: Expr, least: number): Type | undefined {
  for (const impl of blanketsWith(resolver, at.unit, at.text)) {
    const [owner, trait] = [resolver.ownerOf(impl), traitOf(resolver, impl)];
    if (owner.tag !== 'variable' || !trait) continue;
    const fit = Math.min(1, ...resolver.boundsOf(owner.decl).map((bound) => meets(resolver, type, bound)));
    if (fit < least || !isInSight(resolver, trait, at)) continue;
    if (fit < 1) resolver.markInferred('blanket-impl');
    const own = resolver.project.members(impl, at.text);
    const bindings = new Map([[owner.decl, type]]);
    return resolver.meaningOf(own.length > 0 ? own : resolver.project.members(trait, at.text), at.slot, bindings, type);
  }
  return undefined;
}

/** A member from one of the project's `impl`s for a type that is declared outside it. */
function foreignMember(resolver: Resolver, type: External, at: Expr): Type | undefined {
  if (type.isOpaque) return undefined;
  for (const impl of resolver.publishedUnder(at.unit, extensionKey(type.origin.split('.').at(-1) ?? ''))) {
    const [owner, trait] = [resolver.ownerOf(impl), traitOf(resolver, impl)];
    if (owner.tag !== 'external' || owner.origin !== type.origin || !trait || isPrelude(trait.unit)) continue;
    const own = resolver.project.members(impl, at.text);
    const decls = own.length > 0 ? own : resolver.project.members(trait, at.text);
    if (decls.length === 0 || !isInSight(resolver, trait, at)) continue;
    // The type may have an inherent method of the same name.
    resolver.markInferred('foreign-impl');
    return resolver.meaningOf(decls, at.slot, undefined, type);
  }
  return undefined;
}

/** A member of an associated item's type that none of its own `impl`s declares. */
export function suppliedMember(resolver: Resolver, type: Type, at: Expr): Type | undefined {
  return (
    (type.tag === 'external' ? foreignMember(resolver, type, at) : undefined) ?? blanketMember(resolver, type, at, 1)
  );
}

function ownMethod(resolver: Resolver, type: Type, at: Expr): Named | undefined {
  const found = resolver.findMember(type, at.text, Space.Callable, at.unit);
  if (found?.tag !== 'named') return undefined;
  const isConcrete = type.tag === 'instance' && type.decl.kind !== 'trait';
  const decls = found.decls.filter((decl) => {
    const trait = decl.parent?.kind === 'trait' ? decl.parent : traitOf(resolver, decl.parent);
    return !decl.has(DeclFlag.Static) && (!trait || !isConcrete || isInSight(resolver, trait, at));
  });
  return decls.length > 0 ? { ...found, decls } : undefined;
}

function methodOf(resolver: Resolver, receiver: Type, at: Expr): Type {
  let last = receiver;
  let forwarded: Type | undefined;
  const found = firstBehind(resolver, at.unit, receiver, (step) => {
    last = step;
    if (step.tag === 'unknown' || step.tag === 'nothing') return undefined;
    const own = ownMethod(resolver, step, at);
    const isPointer =
      step.tag === 'instance' && isPrelude(step.decl.unit) && givenTo(resolver, at.unit, step, 'Deref', 'Target');
    // An `impl` for a smart pointer only passes the call on.
    if (!isPointer || !own || own.decls.every((decl) => isPrelude(decl.unit)))
      return own ?? suppliedMember(resolver, step, at);
    forwarded ??= own;
    return undefined;
  });
  if (found || (forwarded && last.tag !== 'unknown')) return found ?? forwarded ?? UNKNOWN;
  // A projection has the signature of `clone`, on what is behind the `Pin`.
  const isProjection = isPinProjection(resolver, at);
  const common = resolver.findMember(
    resolver.builtin(at.unit, 'EveryType'),
    isProjection ? 'clone' : at.text,
    Space.Callable,
    at.unit,
  );
  if (last.tag === 'unknown' || last.tag === 'nothing') return UNKNOWN;
  if (common?.tag === 'named' && !(last.tag === 'external' && last.isOpaque))
    return { ...common, receiver: isProjection ? last : settled(receiver) };
  const likely = last.tag === 'external' ? undefined : blanketMember(resolver, last, at, 0);
  return likely ?? resolver.undeclaredMember(last, at.text);
}

function differs(wanted: Type, given: Type): boolean {
  if (wanted.tag === 'instance' && given.tag === 'instance' && wanted.decl === given.decl) {
    const others = typeArgumentsOf(given);
    return typeArgumentsOf(wanted).some((type, i) => differs(type, others[i] ?? UNKNOWN));
  }
  const nameOf = (type: Type): unknown =>
    type.tag === 'instance' ? type.decl : type.tag === 'external' && !type.isOpaque ? type.origin : undefined;
  return nameOf(wanted) !== undefined && nameOf(given) !== undefined && nameOf(wanted) !== nameOf(given);
}

/** Of functions of one name in several `impl`s, those that the call can mean. What remains are `cfg` variants. */
function narrow(resolver: Resolver, callee: Type, call: Expr): Type {
  if (callee.tag !== 'named' || callee.decls.length < 2 || !callee.decls.every(({ kind }) => kind === 'method'))
    return callee;
  let { decls } = callee;
  const keep = (test: (decl: Decl, impl: Decl) => boolean): void => {
    const kept =
      decls.length > 1 ? decls.filter((decl) => test(decl, resolver.project.touch(decl.parent as Decl))) : [];
    if (kept.length > 0) decls = kept;
  };
  const receiver = resolver.asType(callee.receiver ?? UNKNOWN);
  keep((_, impl) => !differs(resolver.ownerOf(impl), receiver));
  keep((_, impl) => impl.supers.length === 0);
  keep((_, impl) => !impl.has(FOR_REFERENCE));
  const args = call.operands.slice(1);
  keep(({ params }) =>
    params.every(({ type }, i) => {
      const arg = args[i + args.length - params.length];
      return !type || !arg || lambdaIn(arg) || !differs(resolver.typeFrom(type), resolver.valueFrom(arg));
    }),
  );
  const fitting = decls.length > 1 ? resolver.bestOverloads(callee, decls, call) : [];
  // Several `impl`s of a generic trait are rivals, not variants.
  if (decls.length > 1 && decls.every((decl) => decl.parent?.supers[0]?.kind === 'apply')) {
    resolver.markInferred('likely-overload');
    return args.every((arg) => resolver.valueFrom(arg).tag === 'instance') && fitting.length > 0
      ? { ...callee, decls: fitting }
      : UNKNOWN;
  }
  return { ...callee, decls };
}

/** `Trait::method(value)` runs the method of the value's type. */
function byFirstArgument(resolver: Resolver, callee: Type, call: Expr): Type {
  const method = callee.tag === 'named' ? callee.decls[0] : undefined;
  const [, first] = call.operands;
  const trait = method?.parent;
  if (!method || !first || trait?.kind !== 'trait' || method.has(DeclFlag.Static) || lambdaIn(first)) return callee;
  const implemented = firstBehind(resolver, call.unit, resolver.valueFrom(first), (step) => {
    if (step.tag !== 'instance' || isPrelude(step.decl.unit) || !resolver.upcast(step, trait)) return undefined;
    const found = resolver.findMember(step, method.name, Space.Callable, call.unit);
    const decls = found?.tag === 'named' ? found.decls.filter((decl) => traitOf(resolver, decl.parent) === trait) : [];
    return found?.tag === 'named' && decls.length > 0 ? named(decls, found.bindings, step) : callee;
  });
  return implemented ?? callee;
}

/** An imported macro may share its name with a function. */
function withoutMacros(resolver: Resolver, written: Expr): Type | undefined {
  const callee = resolver.evaluate(written);
  if (callee.tag !== 'named' || !callee.decls.some(({ kind }) => kind === 'macro')) return undefined;
  return { ...callee, decls: callee.decls.filter(({ kind }) => kind !== 'macro') };
}

export function calleeOf(resolver: Resolver, call: Expr): Type | undefined {
  const written = operand(call);
  const at = bare(written);
  if (at.kind === 'name' && !at.text.endsWith('!')) return withoutMacros(resolver, written);
  if (at.kind !== 'member') return undefined;
  if (at.slot !== Space.Callable)
    return mapOptions(resolver.evaluate(written), (callee) =>
      narrow(resolver, byFirstArgument(resolver, callee, call), call),
    );
  const typeArguments = written === at ? undefined : written.operands.slice(1).map((type) => resolver.typeFrom(type));
  return mapOptions(resolver.valueFrom(operand(at)), (receiver) => {
    const method = narrow(resolver, methodOf(resolver, receiver, at), call);
    return method.tag === 'named' && typeArguments ? { ...method, typeArguments } : method;
  });
}
