// Protocols, which a class satisfies by having their members, and descriptors, which stand for what `__get__` gives.
import { type Decl, DeclFlag, type Expr, isFunction, isPrelude, ParamFlag, Space } from '../../facts/vocabulary.js';
import { Fit, type Instance, type Links, mapOptions, type Resolver, type Type } from '../../resolve/api.js';
import { ASSIGNED, PROTOCOLS_KEY, protocolKey } from './flags.js';

const isProtocol = (resolver: Resolver, decl: Decl): boolean =>
  !isPrelude(decl.unit) && resolver.project.touch(decl).has(DeclFlag.Structural);

function satisfies(resolver: Resolver, type: Type, protocol: Decl): boolean {
  return resolver
    .hierarchyOf(protocol)
    .layers.filter((layer) => isProtocol(resolver, layer.type.decl))
    .flatMap((layer) => resolver.project.allMembers(layer.type.decl))
    .every(({ name }) => resolver.findMember(type, name, Space.Any, protocol.unit));
}

/** Links to a method from that of each protocol which its class satisfies without naming it. */
export function linkProtocols(resolver: Resolver, method: Decl, links: Links): void {
  const owner = method.parent;
  if (method.kind !== 'method' || owner?.kind !== 'class' || isProtocol(resolver, owner)) return;
  if (resolver.project.publishers(method.unit, PROTOCOLS_KEY).length === 0) return;
  for (const wanted of resolver.publishedUnder(method.unit, protocolKey(method.name))) {
    const [self, protocol] = [resolver.selfOf(owner), wanted.parent as Decl];
    if (!resolver.upcast(self, protocol) && takesTheSame(method, wanted) && satisfies(resolver, self, protocol))
      links.add('dispatches', method, 'satisfies-protocol', wanted, true);
  }
}

/** Whether `method` can be given as many arguments as `wanted` must be, and needs no more than that can be. */
function takesTheSame(method: Decl, wanted: Decl): boolean {
  const least = ({ params }: Decl): number => params.filter(({ flags }) => flags === 0).length;
  const takesAny = ({ params }: Decl): boolean => params.some(({ flags }) => flags & ParamFlag.Rest);
  const accepts = (taker: Decl, giver: Decl): boolean => takesAny(taker) || taker.params.length >= least(giver);
  return accepts(method, wanted) && accepts(wanted, method);
}

export function protocolFit(resolver: Resolver, argument: Type, parameter: Type, _: Expr): number | undefined {
  if (parameter.tag !== 'instance' || !isProtocol(resolver, parameter.decl)) return undefined;
  const given = argument.tag === 'instance' ? argument.decl : argument.tag === 'named' ? argument.decls[0] : undefined;
  if (given?.kind !== 'class' || isPrelude(given.unit)) return undefined;
  if (satisfies(resolver, argument, parameter.decl)) return Fit.Converted;
  // A library's base class may supply what is missing.
  return resolver.hierarchyOf(given).rest.length > 0 ? Fit.Unknown : Fit.No;
}

function described(resolver: Resolver, descriptor: Instance): Type | undefined {
  if (isPrelude(descriptor.decl.unit)) return undefined;
  const getter = resolver.findMember(descriptor, '__get__', Space.Any, descriptor.decl.unit);
  if (getter?.tag !== 'named') return undefined;
  // The overload that takes `None` serves the class itself.
  const forInstances = getter.decls.find(
    (decl) => isFunction(decl) && decl.type && resolver.paramTypeOf(decl, 0).tag !== 'nothing',
  );
  return forInstances && resolver.resultOfNamed({ ...getter, decls: [forInstances] });
}

export function fieldValue(resolver: Resolver, field: Decl, value: Type): Type {
  if (field.kind !== 'property' || field.has(ASSIGNED)) return value;
  return mapOptions(value, (option) => (option.tag === 'instance' && described(resolver, option)) || option);
}
