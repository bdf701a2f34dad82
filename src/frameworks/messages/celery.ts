import { type Decl, isFunction } from '../../facts/vocabulary.js';
import type { Call } from '../core/call.js';
import type { FileView } from '../core/file-view.js';
import { each, type Framework } from '../core/framework.js';

const RULE = 'celery-job';
const DECORATORS = ['task', 'shared_task', 'periodic_task'];
const STARTERS =
  'delay apply_async apply delay_on_commit apply_async_on_commit s si signature subtask map starmap chunks'.split(' ');

const isCelery = (file: FileView, { callee }: Call): boolean => /^celery\b/.test(file.origin(callee));
const isTask = (file: FileView, decl: Decl): boolean =>
  isFunction(decl) && file.decoratorsOf(decl, ...DECORATORS).some((decorator) => isCelery(file, decorator));

function start(call: Call, file: FileView): void {
  const type = file.classOf(call.receiver);
  const task =
    type && file.inherits(type, /^celery\b.*Task$/)
      ? file.memberOf(type, 'run')
      : file.declsOf(call.receiver).find((decl) => isTask(file, decl));
  if (task) file.link(call, RULE, task);
  else if (call.name === 'signature') startNamed(call, file);
}

function startNamed(call: Call, file: FileView): void {
  if (isCelery(file, call)) file.send(call, `celery ${file.text(call.arg(0, 'name'))}`, RULE);
}

/** Unless it is given one, a task has the name by which it is imported, from whichever folder is the root. */
function namesOf(file: FileView, decorator: Call, task: Decl): string[] {
  if (decorator.option('name')) return [file.text(decorator.option('name'))];
  const modules = file.path.replace(/(\/__init__)?\.py$/, '').split('/');
  return modules.map((_, first) => [...modules.slice(first), task.name].join('.'));
}

export const celery: Framework = {
  families: ['python'],
  inTests: true,
  calls: { ...each(STARTERS, start), send_task: startNamed },
  decorators: each(DECORATORS, (decorator, task, file) => {
    if (isCelery(file, decorator))
      for (const name of namesOf(file, decorator, task)) file.receive(`celery ${name}`, task);
  }),
};
