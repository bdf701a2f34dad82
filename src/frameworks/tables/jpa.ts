// JPA's entities and entity manager, and the repositories of Spring Data.
import type { Access } from '../../facts/graph.js';
import { snakeCase } from '../../facts/inflection.js';
import { type Decl, DeclFlag, isFunction } from '../../facts/vocabulary.js';
import { ownInstance } from '../../resolve/api.js';
import type { FileView } from '../core/file-view.js';
import { each, type Framework } from '../core/framework.js';
import { followRepositories, modelsOfHolder, modelsOfValue, useModels } from '../core/models.js';
import { mapModel } from '../core/tables.js';

const PERSISTENCE = /^(ja(karta|vax)\.persistence|org\.hibernate)\b/;
/** After a wildcard import, a type's origin is its plain name. */
const REPOSITORY =
  /^(org\.springframework\.data\..*Repository|(Jpa|(List|Reactive|Coroutine)?(Crud|PagingAndSorting))Repository)$/;
const MANAGER = /(^|\.)(EntityManager|Criteria(Query|Update|Delete))\b|^org\.hibernate\.\w*Session\b/;

/** What a repository's method does, by the verb that Spring Data reads from its name. */
const accessOf = (name: string): Access | undefined =>
  /^(save|delete|remove|update|insert)/.test(name)
    ? 'write'
    : /^(find|get|read|query|search|stream|count|exists)/.test(name)
      ? 'read'
      : undefined;

const isEntity = (file: FileView, decl: Decl): boolean => file.decoratorsOf(decl, 'Entity').length > 0;

export const jpa: Framework = {
  families: ['jvm'],
  inTests: true,
  decorators: {
    Entity(entity, model, file) {
      if (!PERSISTENCE.test(file.origin(entity.callee)) && !file.imports(PERSISTENCE)) return;
      const written = file.decoratorsOf(model, 'Table')[0]?.option('name');
      const parent = file.resolver
        .hierarchyOf(model)
        .layers.slice(1)
        .findLast(({ type }) => isEntity(file, type.decl))?.type.decl;
      const strategy = file.decoratorsOf(parent, 'Inheritance')[0]?.option('strategy')?.text ?? 'SINGLE_TABLE';
      if (written) mapModel(file, model, [file.text(written).replace(/[\\"`]/g, '')], 'named');
      else if (!parent || strategy !== 'SINGLE_TABLE')
        mapModel(file, model, [snakeCase(file.text(entity.option('name')) || model.name)], 'convention');
    },
  },
  calls: each(['persist', 'merge', 'remove', 'find', 'getReference', 'from'], (call, file) => {
    if (MANAGER.test(file.origin(call.receiver)))
      useModels(
        file,
        call,
        modelsOfValue(file, call.args[0]),
        /^(persist|merge|remove)$/.test(call.name) ? 'write' : 'read',
        'jpa',
      );
  }),
  file(file) {
    const { resolver } = file;
    for (const { decl, line, column } of file.body.declared) {
      const place = { line, column };
      const access = isFunction(decl) && decl.has(DeclFlag.Abstract) ? accessOf(decl.name) : undefined;
      // A written query says for itself what it uses.
      if (
        !access ||
        !decl.parent ||
        !file.inherits(decl.parent, REPOSITORY) ||
        file.decoratorsOf(decl, 'Query').length > 0
      )
        continue;
      useModels(
        file,
        { place, from: decl.symbol },
        modelsOfHolder(file, ownInstance(decl.parent), REPOSITORY),
        access,
        'spring-data',
      );
    }
    for (const call of file.calls) {
      const access = call.receiver && accessOf(call.name);
      const models = access && call.receiver ? modelsOfHolder(file, resolver.valueFrom(call.receiver), REPOSITORY) : [];
      if (access && models.length > 0 && !file.calleeOf(call.expr))
        useModels(file, call, models, access, 'spring-data');
    }
    followRepositories(file, (decl) => isEntity(file, decl));
  },
};
