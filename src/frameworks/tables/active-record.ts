import { plural, snakeCase } from '../../facts/inflection.js';
import { NO_TABLE_MEMBER, TABLE_NAME_MEMBER } from '../../facts/tables.js';
import { type Decl, enclosing } from '../../facts/vocabulary.js';
import { queriedBy } from '../../resolve/api.js';
import type { Call } from '../core/call.js';
import type { FileView } from '../core/file-view.js';
import type { Framework } from '../core/framework.js';
import { type ActiveRecordStyle, modelsIn, readActiveRecords, useModels } from '../core/models.js';
import { declareTable, mapModel } from '../core/tables.js';

const STYLE: ActiveRecordStyle = {
  rule: 'active-record',
  base: /^(ActiveRecord\.Base|ApplicationRecord)$/,
  writes:
    /^(create|(find_or|first_or)_create(_by)?|create_or_find_by|insert(_all)?|upsert(_all)?|update(_all|_counters)?|(delete|destroy)(_all|_by)?|touch_all|(in|de)crement_counter|reset_counters)!?$/,
  inert: /^(new|build|none|table_name|arel_table|klass|model|to_sql|transaction)$/,
  reads: /^(pluck|pick|ids|exists\?|minimum|maximum|average|calculate|find_by_sql)$/,
  saves: /^((save|update(_attributes?|_columns?)?|destroy|delete|touch)!?|(increment|decrement|toggle)!)$/,
};

function mapClass(file: FileView, model: Decl): void {
  const { resolver } = file;
  const own = (decl: Decl, name: string): Decl | undefined =>
    resolver.partsOf(decl).flatMap((part) => resolver.project.members(part, name))[0];
  const isAbstract = (decl: Decl): boolean =>
    decl.name === 'ApplicationRecord' || own(decl, NO_TABLE_MEMBER) !== undefined;
  const written = own(model, TABLE_NAME_MEMBER)?.value;
  if (written) mapModel(file, model, [file.text(written)], 'named');
  // An heir of a model that has a table shares it.
  const sharesTable = resolver
    .supersOf(model)
    .some((base) => base.tag === 'instance' && file.inherits(base.decl, STYLE.base) && !isAbstract(base.decl));
  if (written || sharesTable || isAbstract(model)) return;
  const table = plural(snakeCase(model.name));
  const module = snakeCase(model.parent?.name.replaceAll('.', '_') ?? '');
  mapModel(file, model, module ? [table, `${module}_${table}`] : [table], 'convention');
}

function migrate(file: FileView, call: Call, position: number, how: 'create' | 'drop'): void {
  const method = enclosing(call.expr.decl, ({ kind }) => kind === 'method');
  if (!/(^|\/)db\//.test(file.path) || method?.name === 'down') return;
  const block = call.option('&')?.decl;
  const last = block && file.calls.findLast(({ expr }) => expr.decl === block)?.place.line;
  declareTable(file, file.text(call.args[position]), call.place, how, last ? last + 1 - call.place.line : 0);
}

export const activeRecord: Framework = {
  families: ['ruby'],
  inTests: true,
  calls: {
    create_table: (call, file) => migrate(file, call, 0, 'create'),
    drop_table: (call, file) => migrate(file, call, 0, 'drop'),
    rename_table(call, file) {
      migrate(file, call, 0, 'drop');
      migrate(file, call, 1, 'create');
    },
  },
  file(file) {
    const { resolver } = file;
    for (const { decl, line, column } of file.body.declared) {
      const place = { line, column };
      if (decl.kind === 'class' && resolver.principalOf(decl) === decl && file.inherits(decl, STYLE.base))
        mapClass(file, decl);
      if (decl.value?.kind !== 'operator' || !/^to(One|Many)$/.test(decl.value.text)) continue;
      const type = resolver.typeOfDecl(decl);
      useModels(
        file,
        { place, from: decl.symbol },
        modelsIn(file, queriedBy(type) ?? type),
        'read',
        'rails-association',
      );
    }
    readActiveRecords(file, STYLE);
  },
};
