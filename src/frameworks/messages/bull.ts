// Bull and BullMQ, alone or through NestJS: jobs and workers meet on the name of a queue.
import { UNKNOWN_PART } from '../../facts/fragments.js';
import { type Decl, type Expr, isVariable } from '../../facts/vocabulary.js';
import { Call, isCall } from '../core/call.js';
import type { FileView } from '../core/file-view.js';
import { each, type Framework } from '../core/framework.js';
import { idOfCall } from '../core/routers.js';

const QUEUE = /^(bullmq\.Queue|bull(\.default)?(\.Queue)?)(\(\))?$/;

function queueOf(file: FileView, receiver: Expr | undefined): string | undefined {
  if (!receiver || !QUEUE.test(file.origin(receiver))) return undefined;
  const [injected] = file
    .declsOf(receiver)
    .filter(isVariable)
    .flatMap((decl) => file.decoratorsOf(decl, 'InjectQueue'));
  const made = file.followField(receiver);
  const naming = injected ?? (isCall(made) ? new Call(made) : undefined);
  const name = file.text(naming?.args[0]);
  if (name && !name.includes(UNKNOWN_PART)) return `bull ${name}`;
  return isCall(made) ? `bull ${idOfCall(made)}` : undefined;
}

function add(call: Call, file: FileView): void {
  const queue = queueOf(file, call.receiver);
  if (!queue) return;
  const names =
    call.name === 'addBulk' ? file.items(call.args[0]).map((job) => file.field(job, 'name')) : [call.args[0]];
  const named = names.flatMap((name) => (file.isText(name) ? [`${queue} ${file.text(name)}`] : []));
  file.send(call, [queue, ...named], 'bull-job');
}

/** A handler for jobs of one name, or for all. */
function channelOf(file: FileView, queue: string, name: Expr | undefined): string {
  return file.isText(name) && file.text(name) !== '*' ? `${queue} ${file.text(name)}` : queue;
}

function readProcessor(decorator: Call, type: Decl, file: FileView): void {
  if (!/^@nestjs\/bull/.test(file.origin(decorator.callee))) return;
  const nameIn = ({ args: [first] }: Call): Expr | undefined => file.field(first, 'name') ?? first;
  const queue = `bull ${file.text(nameIn(decorator))}`;
  for (const method of file.membersOf(type).values()) {
    const [process] = file.decoratorsOf(method, 'Process');
    if (process) file.receive(channelOf(file, queue, nameIn(process)), method);
    else if (method.name === 'process') file.receive(queue, method);
  }
}

export const bull: Framework = {
  families: ['javascript'],
  calls: {
    ...each(['add', 'addBulk', 'upsertJobScheduler'], add),
    process(call, file) {
      const queue = queueOf(file, call.receiver);
      if (queue) file.receive(channelOf(file, queue, call.args[0]), call.args.at(-1));
    },
    Worker({ callee, args: [name, processor] }, file) {
      if (file.origin(callee) === 'bullmq.Worker') file.receive(`bull ${file.text(name)}`, processor);
    },
  },
  decorators: { Processor: readProcessor },
};
