// What ORMs do alike: finding the model that a value is for, reading chains of calls, and generic repositories.
import { operand } from '../../facts/expressions.js';
import type { Access } from '../../facts/graph.js';
import { type Decl, type Expr, enclosing, isClassLike, isFunction, isPrelude } from '../../facts/vocabulary.js';
import { heirOf, optionsOf, queriedBy, substitute, type Type, typeArgumentsOf } from '../../resolve/api.js';
import { Call, isCall } from './call.js';
import type { FileView } from './file-view.js';
import { ANY_MODEL, CALLERS_MODEL, lineageOf, useTable } from './tables.js';

export type Model = Decl | typeof CALLERS_MODEL;

/** Lists of lists. */
const DEEPEST_HOLDING = 3;
const REPOSITORY = /repo|crud|dao|store/i;

/** The project's classes that a type is, is an instance of, or holds. */
export function modelsIn(file: FileView, type: Type | undefined, depth = 0): Model[] {
  if (!type || depth > DEEPEST_HOLDING) return [];
  if (type.tag === 'variable') return type.decl.parent && !isFunction(type.decl.parent) ? [CALLERS_MODEL] : [];
  if (type.tag === 'union' || type.tag === 'deferred')
    return [...new Set(type.types.flatMap((part) => modelsIn(file, part, depth + 1)))];
  const decl = type.tag === 'named' ? type.decls.find(isClassLike) : type.tag === 'instance' ? type.decl : undefined;
  if (decl && !isPrelude(decl.unit)) return isClassLike(decl) ? [file.resolver.principalOf(decl)] : [];
  return modelsIn(file, typeArgumentsOf(type).at(-1), depth + 1);
}

export const modelsOfValue = (file: FileView, expr: Expr | undefined): Model[] =>
  modelsIn(file, expr && file.resolver.valueFrom(expr));

/** The `T` of a value that is, or inherits from, a library's `Repository<T>`. */
export function modelsOfHolder(file: FileView, holder: Type, origin: RegExp): Model[] {
  return optionsOf(holder).flatMap((type) => {
    const bases =
      type.tag === 'instance'
        ? file.resolver.hierarchyOf(type.decl).rest.map((base) => substitute(base, type.bindings))
        : [type];
    const base = bases.find((one) => one.tag === 'external' && one.typeArguments && origin.test(one.origin));
    return modelsIn(file, base && typeArgumentsOf(base)[0]);
  });
}

export function useModels(
  file: FileView,
  call: Pick<Call, 'place' | 'from'>,
  models: readonly Model[],
  access: Access,
  rule: string,
): void {
  for (const model of models) useTable(file, call, model, access, rule);
}

/** A chain that starts from a table writes it at the first call that `writes`, and otherwise reads it where it starts. */
export function useChain(file: FileView, start: Call, models: readonly Model[], writes: RegExp, rule: string): void {
  const write = models.length > 0 ? [start, ...file.chainedTo(start)].find(({ name }) => writes.test(name)) : undefined;
  useModels(file, write ?? start, models, write ? 'write' : 'read', rule);
}

/** An ORM whose models save themselves, and whose queries the resolver knows by their type. */
export interface ActiveRecordStyle {
  rule: string;
  /** Matches the origins of its base classes. */
  base: RegExp;
  /** Methods of a query, or of a class, that write; that neither read nor write; and that read, besides the prelude's. */
  writes: RegExp;
  inert: RegExp;
  reads: RegExp;
  /** Methods of an instance that write. */
  saves: RegExp;
}

function queriedModels(file: FileView, call: Call, type: Type, style: ActiveRecordStyle): Decl[] {
  const isQueryMember = (): boolean =>
    file.declsOf(call.callee).some(({ unit, parent }) => isPrelude(unit) && parent?.typeParameters.length === 1);
  return optionsOf(type).flatMap((option) => {
    const model = heirOf(file.resolver, queriedBy(option) ?? option, style.base);
    // A relation to one model is that model too, whose own methods are no query.
    const isRow = option.tag === 'intersection' && heirOf(file.resolver, option.types[0], style.base) !== undefined;
    const isQuery =
      style.writes.test(call.name) || (!file.calleeOf(call.expr) && (style.reads.test(call.name) || isQueryMember()));
    if (isRow && !isQuery) return [];
    if (!model || queriedBy(option)) return model ?? [];
    const isKnown = option.tag === 'named' && (style.writes.test(call.name) || style.reads.test(call.name));
    return (isKnown && !file.calleeOf(call.expr)) || isQueryMember() ? model : [];
  });
}

export function readActiveRecords(file: FileView, style: ActiveRecordStyle): void {
  const { resolver } = file;
  const namesModel = (): boolean =>
    file.once(`names a model of ${style.rule}`, () =>
      file.body.references.some(
        ({ role, expr }) =>
          role !== 'call' && /^[A-Z]/.test(expr.text) && heirOf(resolver, resolver.evaluate(expr), style.base),
      ),
    );
  const queries = new Map<Expr, [Call, Decl[]]>();
  for (const call of file.calls) {
    const { receiver, name } = call;
    if (!receiver || call.expr.kind !== 'call') continue;
    const type =
      receiver.kind === 'super' && receiver.slot === 0
        ? resolver.selfOf(receiver.decl as Decl)
        : resolver.valueFrom(receiver);
    const models = queriedModels(file, call, type, style);
    if (models.length > 0) queries.set(call.expr, [call, models]);
    else if (style.saves.test(name)) {
      for (const option of optionsOf(type)) {
        const isUnknown = option.tag === 'unknown' || (option.tag === 'external' && option.isOpaque);
        const model = isUnknown
          ? ANY_MODEL
          : option.tag === 'instance'
            ? heirOf(resolver, option, style.base)
            : undefined;
        if (model && (!isUnknown || namesModel())) useTable(file, call, model, 'write', style.rule);
      }
    }
  }
  const isWrite = ({ name, expr }: Call): boolean => style.writes.test(name) && queries.has(expr);
  for (const [call, models] of queries.values()) {
    const chain = [call, ...file.chainedTo(call)];
    const continues = call.receiver && queries.get(call.receiver)?.[1][0] === models[0];
    if (isWrite(call)) useModels(file, call, models, 'write', style.rule);
    else if (
      !continues &&
      !chain.some((link) => isWrite(link) || (style.inert.test(link.name) && queries.has(link.expr)))
    )
      useModels(file, call, models, 'read', style.rule);
  }
}

/** The call that made a value: where it was assigned, or the last one in the getter of this file that gives it. */
function makerOf(file: FileView, expr: Expr): Call | undefined {
  const value = file.followField(expr);
  if (!isCall(value)) return undefined;
  const getter = operand(value).kind === 'decl' ? file.declsOf(expr).find(({ unit }) => unit === file.unit) : undefined;
  return getter ? file.calls.findLast(({ from }) => from === getter.symbol) : new Call(value);
}

/**
 * A method of a generic repository uses the table of whichever model its caller's repository is for. So each call of one
 * says which that is: by the type of its receiver, or by that of a repository which the receiver was made from.
 */
export function followRepositories(file: FileView, isModel: (decl: Decl, repository: Decl) => boolean): void {
  const { resolver } = file;
  for (const call of file.calls) {
    const callee = call.receiver && resolver.calleeOf(call.expr);
    const method = callee?.tag === 'named' ? callee.decls.find(isFunction) : undefined;
    const repository = method?.parent;
    if (callee?.tag !== 'named' || !repository?.typeParameters.length || isPrelude(repository.unit)) continue;
    const among = (types: Iterable<Type | undefined>): Decl | undefined =>
      [...types].flatMap((type) => (type?.tag === 'instance' && isModel(type.decl, repository) ? [type.decl] : []))[0];
    const isNamedSo = REPOSITORY.test(repository.name);
    const given = (): (Type | undefined)[] =>
      (makerOf(file, call.receiver as Expr)?.all ?? []).flatMap((arg) => {
        const type = resolver.valueFrom(arg);
        const layers =
          type.tag === 'instance' && REPOSITORY.test(type.decl.name) ? resolver.hierarchyOf(type.decl).layers : [];
        return layers.flatMap((layer) =>
          typeArgumentsOf(substitute(layer.type, type.tag === 'instance' ? type.bindings : new Map())),
        );
      });
    const model =
      among(repository.typeParameters.map((one) => callee.bindings.get(one))) ??
      (isNamedSo ? among(given()) : undefined);
    const isPassedOn = isNamedSo && Boolean(enclosing(call.expr.decl, isClassLike)?.typeParameters.length);
    const target = method && (model || isPassedOn) && file.links.addressOf(method);
    if (!target) continue;
    const { line, column } = call.place;
    file.emit({
      kind: 'repository-call',
      from: file.callerOf(call),
      callee: target,
      models: model && lineageOf(file, model),
      line,
      column,
    });
  }
  // A call of an interface's method runs those that implement it.
  for (const { decl, line, column } of file.body.declared) {
    const owner = isFunction(decl) ? decl.parent : undefined;
    if (!owner?.typeParameters.length || !REPOSITORY.test(owner.name)) continue;
    for (const base of resolver.supersOf(owner)) {
      const declared =
        base.tag === 'instance' && base.decl.kind === 'interface' ? file.memberOf(base.decl, decl.name) : undefined;
      const [from, callee] = [declared && file.links.addressOf(declared), file.links.addressOf(decl)];
      if (from && callee) file.emit({ kind: 'repository-call', from, callee, line, column });
    }
  }
}

export const isNamedAsRepository = ({ name }: Decl): boolean => REPOSITORY.test(name);
