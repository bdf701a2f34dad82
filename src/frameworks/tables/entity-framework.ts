import { type Decl, type Expr, isVariable } from '../../facts/vocabulary.js';
import { Call, isCall } from '../core/call.js';
import type { FileView } from '../core/file-view.js';
import { each, type Framework } from '../core/framework.js';
import {
  followRepositories,
  isNamedAsRepository,
  type Model,
  modelsIn,
  modelsOfHolder,
  modelsOfValue,
  useChain,
  useModels,
} from '../core/models.js';
import { CALLERS_MODEL, mapModel } from '../core/tables.js';

const RULE = 'entity-framework';
const SET = /(^|\.)I?DbSet$/;
const CONTEXT = /(^|\.)\w*DbContext$/;
/** The repositories of Ardalis.Specification. */
const REPOSITORY = /(^|\.)I?(Read)?RepositoryBase$/;
const WRITES = /^((Add|Update|Remove|Delete)(Range)?|Execute(Update|Delete))(Async)?$/;

const setOf = (file: FileView, expr: Expr | undefined, origin = SET): Model[] =>
  expr ? modelsOfHolder(file, file.resolver.valueFrom(expr), origin) : [];
const typeArgumentOf = (file: FileView, { typeArguments: [type] }: Call): Model[] =>
  modelsIn(file, type && file.resolver.typeFrom(type));
const classes = (models: readonly Model[]): Decl[] => models.filter((model) => model !== CALLERS_MODEL);
const isContext = (file: FileView, expr: Expr | undefined): boolean => CONTEXT.test(file.origin(expr));

/** The entity that a builder configures: `Entity<T>()`, the parameter of its lambda, or an `EntityTypeBuilder<T>`. */
function configuredBy(file: FileView, call: Call): Model[] {
  const [first] = file.chainOf(call);
  const context = first?.receiver?.kind === 'param' ? first.receiver.decl?.context?.operands[0] : undefined;
  const entity = [...file.chainOf(call), ...(context && isCall(context) ? [new Call(context)] : [])].find(
    ({ name }) => name === 'Entity',
  );
  return entity ? typeArgumentOf(file, entity) : setOf(file, first?.receiver, /(^|\.)EntityTypeBuilder$/);
}

export const entityFramework: Framework = {
  families: ['dotnet'],
  inTests: true,
  decorators: {
    Table(attribute, model, file) {
      if (model.kind === 'class' && file.isText(attribute.args[0]))
        mapModel(file, model, [file.text(attribute.args[0])], 'named');
    },
  },
  calls: {
    ToTable(call, file) {
      for (const model of file.isText(call.args[0]) ? classes(configuredBy(file, call)) : [])
        mapModel(file, model, [file.text(call.args[0])], 'named', call.place);
    },
    Set(call, file) {
      if (isContext(file, call.receiver)) useChain(file, call, typeArgumentOf(file, call), WRITES, RULE);
    },
    ...each(
      ['Add', 'Update', 'Remove', 'Find'].flatMap((verb) => [
        verb,
        `${verb}Async`,
        `${verb}Range`,
        `${verb}RangeAsync`,
      ]),
      (call, file) => {
        if (!isContext(file, call.receiver) || file.calleeOf(call.expr)) return;
        const isWrite = WRITES.test(call.name);
        useModels(
          file,
          call,
          isWrite ? modelsOfValue(file, call.args[0]) : typeArgumentOf(file, call),
          isWrite ? 'write' : 'read',
          RULE,
        );
      },
    ),
  },
  file(file) {
    for (const { decl, line, column } of file.body.declared) {
      const place = { line, column };
      if (!isVariable(decl) || !decl.type || !file.inherits(decl.parent, CONTEXT)) continue;
      for (const model of classes(modelsOfHolder(file, file.resolver.typeOfDecl(decl), SET)))
        mapModel(file, model, [decl.name], 'convention', place);
    }
    const receivers = new Set<Expr | undefined>();
    for (const call of file.calls) {
      receivers.add(call.receiver);
      if (isCall(call.receiver)) continue;
      const held = setOf(file, call.receiver);
      const stored = held.length > 0 || call.name.startsWith('Save') ? [] : setOf(file, call.receiver, REPOSITORY);
      useChain(file, call, file.calleeOf(call.expr) ? held : [...held, ...stored], WRITES, RULE);
    }
    // A set that a query expression or a loop runs over.
    for (const { role, access, expr, from, line, column } of file.body.references)
      if (role === 'value' && access === 'read' && expr.kind === 'member' && !receivers.has(expr))
        useModels(file, { place: { line, column }, from }, setOf(file, expr), 'read', RULE);
    followRepositories(
      file,
      (decl, repository) => decl.kind === 'class' && decl.unit.path !== '' && isNamedAsRepository(repository),
    );
  },
};
