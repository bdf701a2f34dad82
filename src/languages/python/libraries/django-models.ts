// Django's models: managers and querysets, what a relation leads to, and the fields that a query's keywords name.
import type { FactsBuilder } from '../../../facts/builder.js';
import { lastName, operand } from '../../../facts/expressions.js';
import type { Access } from '../../../facts/graph.js';
import { nearest } from '../../../facts/published.js';
import { type Decl, type Expr, isVariable, Space, type Unit } from '../../../facts/vocabulary.js';
import {
  type Choice,
  heirOf,
  instance,
  intersection,
  optionsOf,
  ownInstance,
  queriedBy,
  queryFor,
  type Resolver,
  type Type,
  typeArgumentsOf,
  UNKNOWN,
} from '../../../resolve/api.js';

const RULE = 'django-model';
const MODEL = /^django\w*\..*(Model|Abstract\w*User)$/;
const QUERY = /^django\w*\..*(QuerySet|Manager)(\.from_queryset\(\))?$/;
const VIEW = /^(django\.views|rest_framework)\b/;
const RELATION = /^(ForeignKey|OneToOneField|ManyToManyField)$/;
const MANAGER = /^(\w+_)?objects$|^_(default|base)_manager$/;
const KEYWORD_ACCESS: readonly [RegExp, Access][] = [
  [/^a?(filter|exclude|get)$|^get_(object|list)_or_404$/, 'read'],
  [/^a?(update|create)$/, 'write'],
  [/^a?(get|update)_or_create$/, 'update'],
];

const modelKey = (name: string): string => `django model ${name}`;
const reverseKey = (name: string): string => `django reverse ${name}`;
const optionOf = (call: Expr, label: string): Expr | undefined =>
  call.operands.find(({ kind, text }) => kind === 'labelled' && text === label)?.operands[0];
/** `ForeignKey` for a field that is written as one, and so on; otherwise ''. */
const relationOf = ({ value }: Decl): string =>
  value?.kind === 'call' && RELATION.test(lastName(operand(value))) ? lastName(operand(value)) : '';

/** Other files find a model by the string that names it, and a relation by the name of its reverse. */
export function publishModels(facts: FactsBuilder): void {
  if (!/\bdjango\.(contrib\.gis\.)?db\b/.test(facts.source.text)) return;
  for (const model of facts.file.members.filter(({ kind, supers }) => kind === 'class' && supers.length > 0)) {
    facts.publish(modelKey(model.name), model);
    for (const field of model.members) {
      const relation = relationOf(field);
      const written = relation && field.value && optionOf(field.value, 'related_name')?.text;
      if (relation)
        facts.publish(
          reverseKey(written || model.name.toLowerCase() + (relation === 'OneToOneField' ? '' : '_set')),
          field,
        );
    }
  }
}

function targetOf(resolver: Resolver, field: Decl): Decl | undefined {
  const call = resolver.project.touch(field).value as Expr;
  const written = optionOf(call, 'to') ?? operand(call, 1);
  const value = resolver.valueFrom(written);
  if (value.tag !== 'instance' || value.constant === undefined) return heirOf(resolver, value, MODEL);
  if (value.constant === 'self') return field.parent;
  const [name = '', app] = value.constant.split('.').reverse();
  const models = resolver.publishedUnder(field.unit, modelKey(name));
  return nearest(
    models.filter(({ unit }) => !app || unit.path.split('/').includes(app)),
    field.unit,
  )[0];
}

/** A query for `model` that also has the methods of the project's own managers and querysets among `custom`. */
function managerOf(resolver: Resolver, from: Unit, model: Type, custom: readonly Expr[]): Type {
  const own = custom.flatMap((expr) => heirOf(resolver, resolver.valueFrom(expr), QUERY) ?? []);
  return intersection([...own.map((decl) => instance(decl)), queryFor(resolver, from, model)]);
}

/** The type of a model's relation or manager. */
export function modelFieldType(resolver: Resolver, decl: Decl): Type | undefined {
  const { value, parent, unit } = decl;
  if (value?.kind !== 'call' || parent?.kind !== 'class') return undefined;
  const [callee, relation] = [operand(value), relationOf(decl)];
  const maker = callee.kind === 'call' ? operand(callee) : callee;
  if (!heirOf(resolver, ownInstance(parent), MODEL)) return undefined;
  const isManager =
    /Manager$|^(as_manager|from_queryset)$/.test(lastName(maker)) ||
    heirOf(resolver, resolver.valueFrom(maker), QUERY) !== undefined;
  if (!relation && !isManager) return undefined;
  resolver.markInferred(RULE);
  // `Manager()`, `Books.as_manager()` or `Manager.from_queryset(Books)()`.
  if (isManager) return managerOf(resolver, unit, resolver.selfOf(parent), [maker, operand(maker), operand(callee, 1)]);
  const target = targetOf(resolver, decl);
  if (relation === 'ManyToManyField') return queryFor(resolver, unit, target ? instance(target) : UNKNOWN);
  return target && instance(target);
}

function reverseRelation(resolver: Resolver, model: Decl, name: string, from: Unit): Type | undefined {
  const { layers } = resolver.hierarchyOf(model);
  const field = resolver.publishedUnder(from, reverseKey(name)).find((candidate) => {
    const target = targetOf(resolver, candidate);
    return layers.some(({ type }) => type.decl === target);
  });
  if (!field?.parent) return undefined;
  return relationOf(field) === 'OneToOneField'
    ? instance(field.parent)
    : queryFor(resolver, from, instance(field.parent));
}

/** `QuerySet[Book]`, as an annotation writes it. */
export function annotatedQuery(resolver: Resolver, type: Type, from: Unit): Type | undefined {
  const [model] = type.tag === 'external' && QUERY.test(type.origin) ? typeArgumentsOf(type) : [];
  return model && queryFor(resolver, from, model);
}

function memberOf(resolver: Resolver, receiver: Type, { text, unit }: Expr): Type | undefined {
  const annotated = annotatedQuery(resolver, receiver, unit);
  if (annotated) return resolver.findMember(annotated, text, Space.Any, unit);
  const model = heirOf(resolver, receiver, MODEL);
  if (model && receiver.tag === 'named')
    return MANAGER.test(text) ? queryFor(resolver, unit, { ...instance(model), isSelf: receiver.isSelf }) : undefined;
  if (model) return reverseRelation(resolver, model, text, unit);
  // Inside a queryset of the project's own, `self.filter()` gives it back.
  if (receiver.tag !== 'instance' || !heirOf(resolver, receiver, QUERY)) return undefined;
  const found = resolver.findMember(queryFor(resolver, unit, UNKNOWN), text, Space.Any, unit);
  return found?.tag === 'named' ? { ...found, receiver } : undefined;
}

export function modelMember(resolver: Resolver, receiver: Type, member: Expr): Type | undefined {
  const found = memberOf(resolver, receiver, member);
  if (found) resolver.markInferred(RULE);
  return found;
}

const isShortcut = (callee: Type): boolean =>
  callee.tag === 'external' && /^(django|rest_framework)\..*\.get_(object|list)_or_404$/.test(callee.origin);

function modelIn(resolver: Resolver, source: Expr): Decl | undefined {
  const models = optionsOf(resolver.valueFrom(source)).map((type) =>
    heirOf(
      resolver,
      queriedBy(annotatedQuery(resolver, type, source.unit) ?? type) ?? (type.tag === 'named' ? type : undefined),
      MODEL,
    ),
  );
  return models.every((model) => model === models[0]) ? models[0] : undefined;
}

/** What a generic view's inherited `get_object` and `get_queryset` give, by its `queryset` or its `model`. */
function viewResult(resolver: Resolver, call: Expr): Type | undefined {
  const written = operand(call);
  const { kind, decl } = operand(written);
  if (!/^get_(object|queryset)$/.test(written.text) || !decl || (kind !== 'self' && kind !== 'super')) return undefined;
  const view = ownInstance(decl);
  const source =
    heirOf(resolver, view, VIEW) &&
    ['queryset', 'model'].map((name) => resolver.findMember(view, name, Space.Any, call.unit)).find(Boolean);
  const type = source && resolver.asValue(source);
  const model =
    type &&
    optionsOf(type)
      .map((option) => heirOf(resolver, queriedBy(option) ?? option, MODEL))
      .find(Boolean);
  if (!model) return undefined;
  resolver.markInferred(RULE);
  return written.text === 'get_object' ? instance(model) : queryFor(resolver, call.unit, instance(model));
}

export function shortcutResult(resolver: Resolver, call: Expr, { callee }: Choice): Type | undefined {
  if (callee.tag !== 'external') return undefined;
  const model =
    isShortcut(callee) && lastName(operand(call)).includes('object') ? modelIn(resolver, operand(call, 1)) : undefined;
  if (model) resolver.markInferred(RULE);
  return model ? instance(model) : viewResult(resolver, call);
}

/** The fields in a keyword such as `author__name__startswith`. */
export function fieldsOfKeyword(
  resolver: Resolver,
  call: Expr,
  label: string,
): { fields: Decl[]; access: Access } | undefined {
  const callee = operand(call);
  const access = KEYWORD_ACCESS.find(([names]) => names.test(lastName(callee)))?.[1];
  if (!access) return undefined;
  let model = modelIn(resolver, isShortcut(resolver.evaluate(callee)) ? operand(call, 1) : operand(callee));
  const fields: Decl[] = [];
  for (const name of label.split('__')) {
    if (!model) break;
    const owner: Decl = model;
    const field = [name, name.replace(/_id$/, '')]
      .map((spelling) => resolver.findMember(instance(owner), spelling, Space.Any, call.unit))
      .flatMap((found) => (found?.tag === 'named' ? found.decls.filter(isVariable) : []))[0];
    const reverse = field ? undefined : reverseRelation(resolver, owner, name, call.unit);
    if (field) fields.push(field);
    model =
      field && relationOf(field)
        ? targetOf(resolver, field)
        : heirOf(resolver, reverse && (queriedBy(reverse) ?? reverse), MODEL);
  }
  if (fields.length > 0) resolver.markInferred('django-field-lookup');
  return fields.length > 0 ? { fields, access } : undefined;
}
