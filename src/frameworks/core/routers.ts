// Which router a value is. Every file that comes upon a router derives the same id for it.
import { operand } from '../../facts/expressions.js';
import { type Router, UNKNOWN_PART } from '../../facts/fragments.js';
import { type Decl, type Expr, enclosing, isFunction, isVariable } from '../../facts/vocabulary.js';
import { Call, isCall } from './call.js';
import type { FileView, Handler } from './file-view.js';
import type { RouterStyle } from './framework.js';

/** Chains of calls that each give their receiver back. */
const LONGEST_CHAIN = 400;
/** Choices among choices. */
const DEEPEST = 3;

export function idOfDecl(decl: Decl): string {
  const names: string[] = [];
  for (let at: Decl | undefined = decl; at; at = at.parent) {
    // A lambda is known by the call that it is passed to.
    const passedTo = at.kind === 'lambda' && at.context?.kind === 'argument' ? operand(at.context) : undefined;
    if (passedTo) return [idOfCall(passedTo), at.context?.slot, ...names].join('.');
    if (at.name) names.unshift(at.name);
  }
  return `${decl.unit.path}#${names.join('.')}`;
}

/** The builder numbers the calls of one name within the nearest named scope. */
export function idOfCall(call: Expr): string {
  return `${call.unit.path}#${enclosing(call.decl, ({ name }) => name !== '')?.name ?? ''}:${new Call(call).name}${call.slot}`;
}

export const idOfParam = (owner: Decl, position: number): string => `${idOfDecl(owner)}(${position})`;
export const idOfResult = (owner: Decl): string => `${idOfDecl(owner)}()`;

/** The origin of a long chain is cut in the middle, and only its head says what it is. */
const wholeOrigin = (file: FileView, expr: Expr | undefined): string => file.origin(expr).replace(/\.?\w*\(?….*/, '');

/** A value that is one of several routers is mounted on each. A group at an unknown prefix yields to the others, as to a default. */
function idOfEither(file: FileView, options: readonly Expr[], style: RouterStyle, depth: number): string | undefined {
  const isUnknown = (option: Expr): boolean =>
    isCall(option) &&
    style.groups.includes(new Call(option).name) &&
    file.text(new Call(option).args[0]) === UNKNOWN_PART;
  const known = options.filter((option) => !isUnknown(option));
  const ids = new Set(
    (known.length > 0 ? known : options).flatMap((option) => idOfRouter(file, option, style, depth) ?? []),
  );
  const id = [...ids].join(' or ');
  const isMounted = file.fragments.some((fragment) => fragment.kind === 'mount' && fragment.child === id);
  const alone = options.some((option) => style.root.test(file.origin(option))) ? 'root' : 'unknown';
  if (ids.size > 1 && !isMounted) for (const parent of ids) mount(file, { id: parent, alone }, id, '');
  return id || undefined;
}

export function idOfRouter(file: FileView, expr: Expr, style: RouterStyle, depth = 0): string | undefined {
  let at = file.follow(expr);
  for (let steps = 0; steps < LONGEST_CHAIN && isCall(at); steps++) {
    const call = new Call(at);
    const maker = at.kind === 'call' ? file.calleeOf(at) : undefined;
    if (maker?.kind === 'constructor') return idOfCall(at);
    if (maker) return idOfResult(file.links.canonical(maker));
    const receiver = call.receiver && file.follow(call.receiver);
    // A receiver that is a module or a type is no router: the call makes one.
    const isOnRouter =
      receiver &&
      receiver.kind !== 'module' &&
      (!/^(name|member|apply)$/.test(receiver.kind) || file.declsOf(receiver).some(isVariable));
    if (!receiver || !isOnRouter || at.kind === 'construct' || style.groups.includes(call.name)) return idOfCall(at);
    at = receiver;
  }
  if (at.kind === 'either' && depth < DEEPEST) return idOfEither(file, at.operands, style, depth + 1);
  if (at.kind === 'param' && at.decl) return idOfParam(at.decl, at.slot);
  if (at.kind === 'self' && at.decl)
    return at.decl.owner && isFunction(at.decl) ? idOfParam(at.decl, -1) : `${at.decl.name} itself`;
  const holder = file.declsOf(at).find(isVariable);
  if (holder) return idOfDecl(holder);
  // A router's embedded part is that router.
  const isPart = at.kind === 'member' && depth < DEEPEST && style.origin.test(wholeOrigin(file, operand(at)));
  return isPart ? idOfRouter(file, operand(at), style, depth + 1) : undefined;
}

/** The router that `expr` is, if it is one of this style. */
export function routerOf(file: FileView, expr: Expr | undefined, style: RouterStyle): Router | undefined {
  const origin = [expr, expr && file.follow(expr)]
    .map((value) => wholeOrigin(file, value))
    .find((found) => style.origin.test(found));
  const id = expr && origin !== undefined ? idOfRouter(file, expr, style) : undefined;
  return id === undefined ? undefined : { id, alone: style.root.test(origin ?? '') ? 'root' : 'unknown' };
}

export function mount(
  file: FileView,
  parent: Router,
  child: string | undefined,
  prefix: string,
  middleware: readonly Handler[] = [],
  namespace?: string,
): void {
  if (child !== undefined)
    file.emit({ kind: 'mount', parent, child, prefix, middleware: file.addressesOf(middleware), namespace });
}

/** Mounts the router that a function receives: the lambda of a group, a plugin. */
export function mountParameter(file: FileView, parent: Router, code: Handler, prefix: string): void {
  const owner = file.codeOf(code);
  if (owner && isFunction(owner)) mount(file, parent, idOfParam(owner, 0), prefix);
}

/** The parameter that takes an argument, or the receiver (-1). An extension method may declare that as its first parameter. */
export function idOfArgument(file: FileView, callee: Decl, position: number): string {
  const siblings = callee.owner && callee.parent ? file.resolver.project.members(callee.parent, callee.name) : [];
  const isShifted = siblings.some((other) => other.symbol === callee.symbol && !other.owner);
  return idOfParam(file.links.canonical(callee), position + Number(isShifted));
}

/** A router that is passed to a function is that function's parameter, and one that is returned is its result. */
export function followRouters(file: FileView, style: RouterStyle): void {
  const mayBeRouter = ({ kind }: Expr): boolean => kind !== 'literal' && kind !== 'decl' && kind !== 'unknown';
  for (const call of file.calls) {
    const values = [call.receiver, ...call.all];
    const callee = values.some((value) => value && mayBeRouter(value)) ? file.calleeOf(call.expr) : undefined;
    if (!callee) continue;
    const positions = file.resolver.matchArguments(callee, call.expr);
    for (const [i, value] of values.entries()) {
      const router = value && mayBeRouter(value) && (i > 0 || callee.owner) ? routerOf(file, value, style) : undefined;
      if (router) mount(file, router, idOfArgument(file, callee, i === 0 ? -1 : (positions?.[i - 1] ?? i - 1)), '');
    }
  }
  for (const [owner, value] of file.body.returned) {
    for (const option of value.kind === 'either' ? value.operands : [value]) {
      const router = routerOf(file, option, style);
      const origin = file.follow(option);
      // What a function hands back to its caller is mounted already.
      if (!router || origin.kind === 'param' || router.id.startsWith(`${idOfDecl(owner)}(`)) continue;
      if (
        style.groups.includes(isCall(origin) ? new Call(origin).name : '') &&
        routerOf(file, new Call(origin).receiver, style)
      )
        mount(file, router, idOfResult(owner), '');
      else mount(file, { ...router, id: idOfResult(owner) }, router.id, '');
    }
  }
}
