import { operand } from '../../facts/expressions.js';
import { nearest } from '../../facts/published.js';
import { clientKey, SCHEMA_LANGUAGE } from '../../facts/tables.js';
import { nameOf } from '../core/call.js';
import { each, type Framework } from '../core/framework.js';
import { declareTable, mapModel, useTable } from '../core/tables.js';

const READING = 'findUnique findUniqueOrThrow findFirst findFirstOrThrow findMany count aggregate groupBy'.split(' ');
const WRITING =
  'create createMany createManyAndReturn update updateMany updateManyAndReturn upsert delete deleteMany'.split(' ');
/** The client is generated, and seldom committed, so its type is often unknown. */
const CLIENT_NAME = /prisma|^(db|tx|trx|transaction)$/i;

export const prisma: Framework = {
  families: ['javascript'],
  inTests: true,
  decorators: {
    Model({ args, place }, model, file) {
      if (file.unit.language !== SCHEMA_LANGUAGE) return;
      declareTable(file, file.text(args[0]), place, 'create', Number(args[1]?.text));
      mapModel(file, model, [file.text(args[0])], 'named');
    },
  },
  calls: each([...READING, ...WRITING], (call, file) => {
    const delegate = call.receiver;
    if (delegate?.kind !== 'member') return;
    const client = operand(delegate);
    if (!CLIENT_NAME.test(nameOf(client)) && !/prisma/i.test(file.origin(client))) return;
    for (const model of nearest(file.resolver.publishedUnder(file.unit, clientKey(delegate.text)), file.unit)) {
      file.recognise(call);
      useTable(file, call, model, WRITING.includes(call.name) ? 'write' : 'read', 'prisma');
    }
  }),
};
