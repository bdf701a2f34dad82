import { snakeCase } from '../../facts/inflection.js';
import type { Expr } from '../../facts/vocabulary.js';
import { Call, isCall, nameOf } from '../core/call.js';
import type { FileView } from '../core/file-view.js';
import { each, type Framework } from '../core/framework.js';
import { followRepositories, type Model, modelsOfHolder, modelsOfValue, useChain } from '../core/models.js';
import { CALLERS_MODEL, mapModel } from '../core/tables.js';

const LIBRARY = /^typeorm\b/;
const REPOSITORY = /^typeorm\.\w*Repository$/;
const WRITING =
  'save insert update upsert delete remove softDelete softRemove restore recover increment decrement clear'.split(' ');
const READING =
  'find findBy findOne findOneBy findOneOrFail findOneByOrFail findAndCount findAndCountBy findByIds count countBy exists existsBy sum average minimum maximum preload createQueryBuilder';
const WRITES = new RegExp(`^(${WRITING.join('|')})$`);

const entitiesIn = (file: FileView, expr: Expr | undefined): Model[] =>
  modelsOfValue(file, expr).filter(
    (model) => model === CALLERS_MODEL || file.decoratorsOf(model, 'Entity', 'ChildEntity').length > 0,
  );

function modelsOf(file: FileView, call: Call, receiver: Expr): Model[] {
  const held = modelsOfHolder(file, file.resolver.valueFrom(receiver), REPOSITORY);
  if (held.length > 0) return held;
  if (file.inherits(file.classOf(receiver) ?? file.classNamedBy(receiver), /^typeorm\.BaseEntity$/))
    return entitiesIn(file, receiver);
  const isManager = /manager$/i.test(nameOf(receiver));
  if (!isManager && !LIBRARY.test(file.origin(receiver)) && !isCall(receiver) && receiver.kind !== 'local') return [];
  const source = file.followField(receiver);
  const maker = isCall(source) ? new Call(source) : undefined;
  if (maker && /^get(Tree)?Repository$/.test(maker.name)) return entitiesIn(file, maker.args[0]);
  return isManager || LIBRARY.test(file.origin(receiver)) ? entitiesIn(file, call.args[0]) : [];
}

export const typeorm: Framework = {
  families: ['javascript'],
  inTests: true,
  decorators: {
    Entity(entity, model, file) {
      if (!LIBRARY.test(file.origin(entity.callee))) return;
      const written = file.isText(entity.args[0]) ? entity.args[0] : file.field(entity.args[0], 'name');
      mapModel(file, model, [written ? file.text(written) : snakeCase(model.name)], written ? 'named' : 'convention');
    },
  },
  calls: each([...WRITING, ...READING.split(' '), 'from', 'into'], (call, file) => {
    const models = call.receiver ? modelsOf(file, call, call.receiver) : [];
    if (models.length === 0 || file.calleeOf(call.expr)) return;
    // In `delete().from(User)` the verb comes first.
    const verb = file.chainOf(call).find(({ name }) => WRITES.test(name));
    useChain(file, call, models, verb && /^(from|into)$/.test(call.name) ? /^(from|into)$/ : WRITES, 'typeorm');
  }),
  file: (file) => followRepositories(file, (decl) => file.decoratorsOf(decl, 'Entity').length > 0),
};
