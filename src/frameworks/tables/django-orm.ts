import { baseNameOf } from '../../facts/published.js';
import type { Decl, Expr } from '../../facts/vocabulary.js';
import { heirOf, optionsOf, queriedBy } from '../../resolve/api.js';
import { Call, isCall } from '../core/call.js';
import type { FileView } from '../core/file-view.js';
import { each, type Framework } from '../core/framework.js';
import { type ActiveRecordStyle, readActiveRecords } from '../core/models.js';
import { mapModel, useTable } from '../core/tables.js';

const STYLE: ActiveRecordStyle = {
  rule: 'django-orm',
  base: /^django\w*\..*(Model|Abstract\w*User)$/,
  writes: /^a?(create|(get|update)_or_create|bulk_(create|update)|update|delete)$/,
  // The last four change the table between two models.
  inert: /^(none|a?(add|remove|set|clear))$/,
  reads: /^$/,
  saves: /^a?(save|delete)$/,
};
const MODEL_FORM = /^(django|rest_framework)\..*Model(Form|Serializer)$/;
const GENERIC_VIEW = /^(django\.(views|contrib\.admin)|rest_framework)\b.*(View|ViewSet|Mixin)$/;
const VIEW_RULE = 'django-generic-view';
const VIEW_CALLS = /^(list|retrieve|get_object|(perform_)?(create|update|destroy)|partial_update)$/;

function metaOption(file: FileView, owner: Decl, name: string): Expr | undefined {
  const [meta] = file.resolver.project.members(owner, 'Meta');
  return meta && file.resolver.project.members(meta, name)[0]?.value;
}

const manyToMany = ({ value }: Decl): Call | undefined =>
  value && isCall(value) && new Call(value).name === 'ManyToManyField' ? new Call(value) : undefined;

/** An application is named after its folder, unless its configuration gives it a label. */
function appLabel(file: FileView): string {
  const folder = file.homeWith('apps.py') ?? file.path.replace(/\/?(models\/.*|[^/]*)$/, '');
  const apps = file.resolver.project.file(`${folder}/apps.py`.replace(/^\//, ''));
  const configs = apps ? file.resolver.project.allMembers(apps).filter(({ kind }) => kind === 'class') : [];
  const label = configs.map((config) => file.memberOf(config, 'label')?.value).find(Boolean);
  return label ? file.text(label) : baseNameOf(folder);
}

function mapClass(file: FileView, model: Decl): void {
  const option = (name: string): string => file.text(metaOption(file, model, name));
  if ([option('abstract'), option('proxy')].some((value) => /^true$/i.test(value))) return;
  const table = option('db_table') || `${option('app_label') || appLabel(file)}_${model.name.toLowerCase()}`;
  mapModel(file, model, [table.replace(/^_/, '')], 'named');
  for (const field of file.resolver.project.allMembers(model)) {
    const relation = manyToMany(field);
    if (relation && !relation.option('through'))
      mapModel(file, field, [file.text(relation.option('db_table')) || `${table}_${field.name}`], 'named');
  }
}

/** The model of a generic view's `queryset` or `model`. */
function viewedBy(file: FileView, view: Decl | undefined): Decl | undefined {
  const source =
    view && file.inherits(view, GENERIC_VIEW)
      ? (file.memberOf(view, 'queryset') ?? file.memberOf(view, 'model'))
      : undefined;
  const type = source && file.resolver.typeOfDecl(source);
  const models = type
    ? optionsOf(type).map((option) => heirOf(file.resolver, queriedBy(option) ?? option, STYLE.base))
    : [];
  return models.find(Boolean);
}

export const djangoOrm: Framework = {
  families: ['python'],
  inTests: true,
  calls: {
    ...each(['get_object_or_404', 'get_list_or_404'], (call, file) => {
      const model = file.classNamedBy(call.args[0]);
      if (model && file.inherits(model, STYLE.base)) useTable(file, call, model, 'read', STYLE.rule);
    }),
    ...each(['add', 'remove', 'set', 'clear'], (call, file) => {
      for (const field of call.receiver?.kind === 'member' ? file.declsOf(call.receiver) : []) {
        const relation = manyToMany(field);
        if (relation) useTable(file, call, file.classNamedBy(relation.option('through')) ?? field, 'write', STYLE.rule);
      }
    }),
    // A form or a serializer saves the model that its `Meta` names.
    ...each(['save', 'create', 'update'], (call, file) => {
      const isSuper = call.receiver?.kind === 'super';
      const form = isSuper ? call.receiver?.decl : call.name === 'save' ? file.classOf(call.receiver) : undefined;
      const meta = form && file.inherits(form, MODEL_FORM) ? file.memberOf(form, 'Meta') : undefined;
      const model = meta && file.classNamedBy(file.memberOf(meta, 'model')?.value);
      if (model && !/^false$/i.test(file.text(call.option('commit'))))
        useTable(file, call, model, 'write', 'django-model-form');
    }),
  },
  file(file) {
    for (const { decl, line, column } of file.body.declared) {
      const place = { line, column };
      if (decl.kind !== 'class') continue;
      if (file.inherits(decl, STYLE.base)) mapClass(file, decl);
      const model = viewedBy(file, decl);
      if (model) useTable(file, { place, from: decl.symbol }, model, 'read', VIEW_RULE);
    }
    for (const call of file.calls) {
      const { kind, decl: view } = call.receiver ?? {};
      const model =
        (kind === 'self' || kind === 'super') && VIEW_CALLS.test(call.name) ? viewedBy(file, view) : undefined;
      if (model && !file.calleeOf(call.expr))
        useTable(file, call, model, /create|update|destroy/.test(call.name) ? 'write' : 'read', VIEW_RULE);
    }
    readActiveRecords(file, STYLE);
  },
};
