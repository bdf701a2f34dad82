// SQLAlchemy, with Flask-SQLAlchemy and SQLModel.
import { operand } from '../../facts/expressions.js';
import type { Access } from '../../facts/graph.js';
import { snakeCase } from '../../facts/inflection.js';
import { TABLE_NAME_MEMBER } from '../../facts/tables.js';
import { type Decl, type Expr, enclosing, isClassLike } from '../../facts/vocabulary.js';
import { Call, isCall, nameOf } from '../core/call.js';
import type { FileView } from '../core/file-view.js';
import { each, type Framework } from '../core/framework.js';
import { followRepositories, type Model, modelsOfValue, useChain, useModels } from '../core/models.js';
import { ANY_MODEL, CALLERS_MODEL, declareTable, mapModel, useTable } from '../core/tables.js';

const RULE = 'sqlalchemy';
const LIBRARY = /^(sqlalchemy|flask_sqlalchemy|sqlmodel)\b/;
const BASE = /^(sqlalchemy\..*(DeclarativeBase\w*|declarative_base\(\))|flask_sqlalchemy\..*Model|sqlmodel\.SQLModel)$/;
const WRITES = /^(update|delete)$/;

/** The bounds of the type parameters of the class around `scope`, where they are models: a generic repository's. */
function boundsAround(file: FileView, scope: Decl | undefined): Decl[] {
  const owner = enclosing(scope, isClassLike);
  const bounds = owner?.typeParameters.flatMap((parameter) => file.resolver.boundsOf(parameter)) ?? [];
  return bounds.flatMap((bound) => (bound.tag === 'instance' && file.inherits(bound.decl, BASE) ? [bound.decl] : []));
}

/** The models that an argument is, holds, or is a column of. */
function modelsOf(file: FileView, expr: Expr | undefined, scope: Decl | undefined): Model[] {
  const own = (value: Expr | undefined): Model[] =>
    modelsOfValue(file, value).filter((model) => model === CALLERS_MODEL || file.inherits(model, BASE));
  const direct = own(expr);
  const found =
    direct.length === 0 && expr?.kind === 'member' && file.classNamedBy(operand(expr)) ? own(operand(expr)) : direct;
  return found.map((model) =>
    model !== CALLERS_MODEL && boundsAround(file, scope).includes(model) ? CALLERS_MODEL : model,
  );
}

/** The name in `Table("name", metadata)`, if that is what a value is. */
function tableOf(file: FileView, expr: Expr | undefined): string | undefined {
  const value = expr && file.follow(expr);
  const call = value && isCall(value) ? new Call(value) : undefined;
  return call?.name === 'Table' && LIBRARY.test(file.origin(call.callee)) ? file.text(call.args[0]) : undefined;
}

const isSession = (file: FileView, { receiver }: Call): boolean =>
  LIBRARY.test(file.origin(receiver)) || /(^|_)(session|db)$/.test(nameOf(receiver));
const isOurs = (file: FileView, call: Call): boolean =>
  (LIBRARY.test(file.origin(call.callee)) || isSession(file, call)) && !file.calleeOf(call.expr);

function useArguments(file: FileView, call: Call, args: readonly Expr[], access: Access): void {
  if (!isOurs(file, call)) return;
  for (const arg of args) {
    const [models, table] = [modelsOf(file, arg, call.expr.decl), tableOf(file, arg)];
    if (table) useTable(file, call, table, access, RULE);
    else if (call.name === 'query') useChain(file, call, models, WRITES, RULE);
    else if (models.length > 0) useModels(file, call, models, access, RULE);
    else if (access === 'write' && LIBRARY.test(file.origin(call.callee)))
      useTable(file, call, ANY_MODEL, access, RULE);
  }
}

function mapClass(file: FileView, model: Decl): void {
  const own = (name: string): Expr | undefined => file.resolver.project.members(model, name)[0]?.value;
  const written = own('__tablename__') ?? own(TABLE_NAME_MEMBER);
  const table = written ? file.text(written) : tableOf(file, own('__table__'));
  if (table) mapModel(file, model, [table], 'named');
  else if (!own('__abstract__') && file.inherits(model, /^flask_sqlalchemy/))
    mapModel(file, model, [snakeCase(model.name)], 'convention');
}

export const sqlalchemy: Framework = {
  families: ['python'],
  inTests: true,
  calls: {
    ...each(['select', 'query'], (call, file) => useArguments(file, call, call.args, 'read')),
    ...each(['get', 'get_one', 'get_or_404', 'select_from', 'join', 'outerjoin'], (call, file) =>
      useArguments(file, call, call.args.slice(0, 1), 'read'),
    ),
    ...each(
      [
        'add',
        'add_all',
        'merge',
        'insert',
        'update',
        'delete',
        'bulk_save_objects',
        'bulk_insert_mappings',
        'bulk_update_mappings',
      ],
      (call, file) => {
        const table = LIBRARY.test(file.origin(call.receiver)) ? tableOf(file, call.receiver) : undefined;
        if (table) useTable(file, call, table, 'write', RULE);
        else if (!isCall(call.receiver) || !WRITES.test(call.name))
          useArguments(file, call, call.args.slice(0, 1), 'write');
      },
    ),
    // What a generic repository commits is the rows that it has changed.
    commit(call, file) {
      if (boundsAround(file, call.expr.decl).length > 0 && isOurs(file, call))
        useTable(file, call, CALLERS_MODEL, 'write', RULE);
    },
    Table(call, file) {
      const table =
        call.from > 0 && call.expr.decl?.kind === 'file' && call.args.length > 2 ? tableOf(file, call.expr) : undefined;
      if (table) declareTable(file, table, call.place, 'create');
    },
  },
  file(file) {
    for (const { decl } of file.body.declared)
      if (decl.kind === 'class' && file.inherits(decl, BASE)) mapClass(file, decl);
    for (const call of file.calls) {
      const { receiver } = call;
      if (receiver?.kind === 'member' && receiver.text === 'query')
        useChain(file, call, modelsOf(file, operand(receiver), call.expr.decl), WRITES, RULE);
    }
    // A session writes a row whose field was assigned.
    for (const { role, access, expr, from, line, column } of file.body.references) {
      if (role !== 'value' || access === 'read' || expr.kind !== 'member' || operand(expr).kind === 'self') continue;
      const model = file.classOf(operand(expr));
      if (model && file.inherits(model, BASE) && file.memberOf(model, expr.text))
        useTable(file, { place: { line, column }, from }, model, 'write', 'sqlalchemy-assignment');
    }
    followRepositories(file, (decl) => file.inherits(decl, BASE));
  },
};
