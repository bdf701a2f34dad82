import { plural, snakeCase } from '../../facts/inflection.js';
import type { Expr } from '../../facts/vocabulary.js';
import { Call, isCall } from '../core/call.js';
import type { FileView } from '../core/file-view.js';
import { each, type Framework } from '../core/framework.js';
import { modelsOfValue } from '../core/models.js';
import { ANY_MODEL, CALLERS_MODEL, mapModel, useTable } from '../core/tables.js';

const RULE = 'gorm';
const LIBRARY = /^(gorm\.io|github\.com\/jinzhu)\/gorm\b/;
/** These are given where to put their rows, or the rows to write. The others rest on `Model` or `Table`. */
const TAKING =
  'First Take Last Find FindInBatches FirstOrInit FirstOrCreate Create CreateInBatches Save Delete Updates'.split(' ');
const OTHERS = 'Count Pluck Scan Row Rows Update UpdateColumn UpdateColumns'.split(' ');
const WRITES = /Create|Save|Delete|Update/;
const LONGEST_CHAIN = 30;

/** The calls that built a query, the last first, through the locals that held it. */
function builders(file: FileView, { receiver }: Call): Call[] {
  const chain: Call[] = [];
  for (
    let at: Expr | undefined = receiver && file.follow(receiver);
    at && isCall(at) && chain.length < LONGEST_CHAIN;
  ) {
    const call: Call = new Call(at);
    chain.push(call);
    at = call.receiver && file.follow(call.receiver);
  }
  return chain;
}

export const gorm: Framework = {
  families: ['go'],
  inTests: true,
  calls: {
    AutoMigrate(call, file) {
      for (const arg of LIBRARY.test(file.origin(call.receiver)) ? call.args.flatMap((list) => file.items(list)) : [])
        for (const model of modelsOfValue(file, arg))
          if (model !== CALLERS_MODEL) mapModel(file, model, [plural(snakeCase(model.name))], 'convention', call.place);
    },
    ...each([...TAKING, ...OTHERS], (call, file) => {
      if (!LIBRARY.test(file.origin(call.receiver))) return;
      const chain = builders(file, call);
      const argumentOf = (name: string): Expr | undefined => chain.find((link) => link.name === name)?.args[0];
      if (argumentOf('Raw') || argumentOf('Association')) return;
      const [table, access] = [argumentOf('Table'), WRITES.test(call.name) ? 'write' : 'read'] as const;
      const models = table
        ? []
        : modelsOfValue(file, argumentOf('Model') ?? (TAKING.includes(call.name) ? call.args[0] : undefined));
      if (models.length === 0) useTable(file, call, table ? file.text(table) : ANY_MODEL, access, RULE);
      for (const model of models) {
        if (model !== CALLERS_MODEL) mapModel(file, model, [plural(snakeCase(model.name))], 'perhaps', call.place);
        useTable(file, call, model, access, RULE);
      }
    }),
  },
  file(file) {
    for (const [method, value] of file.body.returned) {
      const owner = method.name === 'TableName' && method.parent ? file.resolver.selfOf(method.parent) : undefined;
      if (owner?.tag === 'instance') mapModel(file, owner.decl, [file.text(value)], 'named', file.placeOf(method));
    }
  },
};
