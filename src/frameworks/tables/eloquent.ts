import { pascalCase, plural, singular, snakeCase } from '../../facts/inflection.js';
import { type Decl, enclosing } from '../../facts/vocabulary.js';
import { heirOf, queriedBy } from '../../resolve/api.js';
import { type Call, isCall } from '../core/call.js';
import type { FileView } from '../core/file-view.js';
import { each, type Framework } from '../core/framework.js';
import { type ActiveRecordStyle, modelsIn, readActiveRecords, useModels } from '../core/models.js';
import { declareTable, mapModel, useTable } from '../core/tables.js';

const STYLE: ActiveRecordStyle = {
  rule: 'eloquent',
  base: /^Illuminate\.(Database\.Eloquent\.(Model|Relations\.\w*Pivot)|Foundation\.Auth\.User)$/,
  writes:
    /^(create(Many|OrFirst)?|forceCreate|firstOrCreate|insert\w*|upsert|update(OrCreate|OrInsert)?|save(Many)?|(in|de)crement(Each)?|delete|forceDelete|destroy|restore|truncate|touch)(Quietly)?$/,
  inert: /^(make|newInstance|getModel|toSql|associate|dissociate|attach|detach|sync\w*|toggle|updateExistingPivot)$/,
  reads: /^(count|exists|doesntExist|pluck|value|sum|min|max|avg|chunk(ById)?)$/,
  saves: /^(save|update|delete|forceDelete|restore|touch|push|increment|decrement)(Quietly|OrFail)?$/,
};
const RELATIONS = 'hasOne hasMany hasOneThrough hasManyThrough belongsTo morphOne morphMany morphToMany morphedByMany';

function mapClass(file: FileView, model: Decl): void {
  const written = file.memberOf(model, 'table')?.value;
  const name = snakeCase(model.name);
  if (written) mapModel(file, model, [file.text(written)], 'named');
  else if (!/^(Base|Abstract)|^Model$/.test(model.name))
    mapModel(file, model, [plural(name), singular(name)], 'perhaps');
}

function migrate(file: FileView, call: Call, position: number, how: 'create' | 'drop'): void {
  const method = enclosing(call.expr.decl, ({ kind }) => kind === 'method');
  if (!/(^|\.)Schema\b/.test(file.origin(call.receiver)) || method?.name === 'down') return;
  const last = how === 'create' && file.calls.findLast(({ expr }) => expr.decl === call.args[1]?.decl)?.place.line;
  declareTable(file, file.text(call.args[position]), call.place, how, last ? last + 1 - call.place.line : 0);
}

const isDatabase = (file: FileView, call: Call): boolean =>
  /^(Illuminate\.(Support\.Facades\.DB|Database\.)|DB\b)/.test(file.origin(call.receiver));

export const eloquent: Framework = {
  families: ['php'],
  inTests: true,
  calls: {
    create: (call, file) => migrate(file, call, 0, 'create'),
    ...each(['drop', 'dropIfExists'], (call, file) => migrate(file, call, 0, 'drop')),
    rename(call, file) {
      migrate(file, call, 0, 'drop');
      migrate(file, call, 1, 'create');
    },
    table(call, file) {
      if (!isDatabase(file, call)) return;
      const write = file.chainedTo(call).find(({ name }) => STYLE.writes.test(name));
      useTable(file, write ?? call, file.text(call.args[0]), write ? 'write' : 'read', 'laravel-query');
    },
    ...each(['join', 'leftJoin', 'rightJoin', 'from'], (call, file) => {
      const isQuery = call.receiver && queriedBy(file.resolver.valueFrom(call.receiver));
      if ((isQuery || isDatabase(file, call)) && file.isText(call.args[0]))
        useTable(file, call, file.text(call.args[0]), 'read', 'laravel-query', false);
    }),
    ...each(RELATIONS.split(' '), (call, file) =>
      useModels(file, call, modelsIn(file, queriedBy(file.resolver.valueFrom(call.expr))), 'read', 'eloquent-relation'),
    ),
    belongsToMany(call, file) {
      const relation = enclosing(call.expr.decl, ({ kind }) => kind === 'method');
      const [owner, target] = [relation?.parent, file.classNamedBy(call.args[0])];
      if (!relation || !owner || !target || !file.inherits(target, STYLE.base)) return;
      useTable(file, call, target, 'read', 'eloquent-relation');
      const pivot =
        file.text(call.arg(1, 'table')) ||
        [owner, target]
          .map(({ name }) => snakeCase(name))
          .sort()
          .join('_');
      mapModel(file, relation, [pivot], 'perhaps');
    },
    ...each(['attach', 'detach', 'sync', 'syncWithoutDetaching', 'toggle', 'updateExistingPivot'], (call, file) => {
      const relation = call.receiver && isCall(call.receiver) ? file.calleeOf(call.receiver) : undefined;
      if (relation && queriedBy(file.resolver.typeOfDecl(relation)))
        useTable(file, call, relation, 'write', STYLE.rule);
    }),
    scopes(call, file) {
      const type = call.receiver && file.resolver.valueFrom(call.receiver);
      const model = type && heirOf(file.resolver, queriedBy(type) ?? type, STYLE.base);
      for (const name of model ? file.texts(call.args[0]) : [])
        file.link(call, 'eloquent-scope', model && file.memberOf(model, `scope${pascalCase(name)}`));
    },
  },
  file(file) {
    for (const { decl } of file.body.declared)
      if (decl.kind === 'class' && file.inherits(decl, STYLE.base)) mapClass(file, decl);
    readActiveRecords(file, STYLE);
  },
};
