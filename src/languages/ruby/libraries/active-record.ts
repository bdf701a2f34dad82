// What a model of Active Record, and a relation of it, have without declaring it.
import { operand } from '../../../facts/expressions.js';
import { stemOf } from '../../../facts/inflection.js';
import { nearest } from '../../../facts/published.js';
import { TABLE_NAME_MEMBER } from '../../../facts/tables.js';
import { type Decl, type Expr, isClassLike, Space } from '../../../facts/vocabulary.js';
import {
  heirOf,
  instance,
  mapOptions,
  named,
  queriedBy,
  queryFor,
  type Resolver,
  type Type,
  UNKNOWN,
} from '../../../resolve/api.js';

const MODEL = /^(ActiveRecord\.Base|ApplicationRecord)$/;
/** What is added to a column's name for its other methods. */
const AFFIXES =
  /^(saved_change_to|will_save_change_to)_|(=|\?|_changed\?|_previously_changed\?|_was|_before_last_save)$/g;

export const columnsKey = (name: string): string => `columns ${stemOf(name)}`;

function columnOf(resolver: Resolver, model: Decl, { text, unit }: Expr): Type | undefined {
  const { project } = resolver;
  for (const { type, holders } of resolver.hierarchyOf(model).layers) {
    if (type.decl.kind !== 'class') continue;
    const written = holders.flatMap((holder) => project.members(holder, TABLE_NAME_MEMBER))[0]?.value?.text;
    const names = written
      ? [written]
      : [`${type.decl.parent?.name ?? ''}${type.decl.name}`.replaceAll('.', ''), type.decl.name];
    const [table] = nearest(
      names.map((name) => resolver.publishedUnder(unit, columnsKey(name))).find(([one]) => one) ?? [],
      model.unit,
    );
    if (!table) continue;
    const [column] = project.members(table, text.replace(AFFIXES, ''));
    return column && named([column]);
  }
  return undefined;
}

/** `onClass` looks a name up on a class, with what its modules give it. */
export function modelMember(
  resolver: Resolver,
  receiver: Type,
  member: Expr,
  onClass: (receiver: Type) => Type | undefined,
): Type | undefined {
  const { text, unit } = member;
  const queried = queriedBy(receiver);
  const model = heirOf(resolver, queried ?? receiver, MODEL);
  if (!model) return undefined;
  let found: Type | undefined;
  if (receiver.tag === 'instance' && !queried) found = columnOf(resolver, model, member);
  else {
    const isSelf = receiver.tag === 'named' ? receiver.isSelf : undefined;
    const query = queried ? receiver : queryFor(resolver, unit, { ...instance(model), isSelf });
    found =
      (queried && onClass(named([model]))) ??
      resolver.findMember(
        query,
        /^find_by_\w+!?$/.test(text) && text !== 'find_by_sql' ? 'find_by' : text,
        Space.Any,
        unit,
      );
  }
  if (found) resolver.markInferred('active-record');
  return found;
}

/** What `new` on a relation makes. */
export function builtBy(resolver: Resolver, call: Expr): Type | undefined {
  return call.kind === 'construct' ? queriedBy(resolver.valueFrom(operand(call))) : undefined;
}

/** The class that an association names. A name that the project lacks was a wrong guess, and no library's. */
function associated(resolver: Resolver, expr: Expr): Type {
  resolver.markInferred('rails-association');
  const target = resolver.evaluate(operand(expr));
  return target.tag === 'named' && target.decls.some(isClassLike) ? target : UNKNOWN;
}

export const modelOperators = {
  associated,
  toOne: (resolver: Resolver, expr: Expr): Type => resolver.asType(associated(resolver, expr)),
  toMany: (resolver: Resolver, expr: Expr): Type =>
    queryFor(resolver, expr.unit, resolver.asType(associated(resolver, expr))),
  scope(resolver: Resolver, expr: Expr): Type {
    resolver.markInferred('rails-scope');
    return mapOptions(resolver.valueFrom(operand(expr)), (model) => queryFor(resolver, expr.unit, model));
  },
};
