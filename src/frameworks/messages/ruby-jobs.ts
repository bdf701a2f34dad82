// Sidekiq, Active Job and Action Mailer: a call on the class runs a method of an instance.
import type { Decl, Expr } from '../../facts/vocabulary.js';
import { Call, isCall } from '../core/call.js';
import type { FileView } from '../core/file-view.js';
import { each, type Framework } from '../core/framework.js';

const SIDEKIQ = /^Sidekiq\.(Job|Worker)$/;
const ACTIVE_JOB = /^(ActiveJob\.Base|ApplicationJob)$/;
const MAILER = /^(ActionMailer\.Base|ApplicationMailer|Devise\.Mailer)$/;

/** The class before any `set(…)` or `with(…)`. */
function classBefore(file: FileView, receiver: Expr | undefined, option: string): Decl | undefined {
  let at = receiver && file.follow(receiver);
  for (let steps = 0; at && isCall(at) && new Call(at).name === option && steps < 5; steps++)
    at = new Call(at).receiver;
  return at && !isCall(at) ? file.classNamedBy(at) : undefined;
}

function perform(file: FileView, call: Call, job: Decl | undefined): void {
  const rule = file.inherits(job, SIDEKIQ) ? 'sidekiq-job' : file.inherits(job, ACTIVE_JOB) ? 'active-job' : undefined;
  if (job && rule) file.link(call, rule, file.memberOf(job, 'perform'));
}

export const rubyJobs: Framework = {
  families: ['ruby'],
  inTests: true,
  calls: {
    ...each(
      ['async', 'in', 'at', 'bulk', 'inline', 'sync', 'later', 'now'].map((when) => `perform_${when}`),
      (call, file) => perform(file, call, classBefore(file, call.receiver, 'set') ?? file.classOf(call.receiver)),
    ),
    enqueue: (call, file) => perform(file, call, file.classOf(call.receiver) ?? file.classNamedBy(call.args[0])),
    perform_all_later(call, file) {
      for (const job of call.args.flatMap((arg) => file.items(arg))) perform(file, call, file.classOf(job));
    },
    ...each(['push', 'push_bulk'], (call, file) => {
      if (/^Sidekiq\.Client/.test(file.origin(call.receiver)))
        perform(file, call, file.classNamedBy(call.option('class')));
    }),
  },
};

export const actionMailer: Framework = {
  families: ['ruby'],
  inTests: true,
  file(file) {
    for (const call of file.calls) {
      const mailer =
        call.expr.kind === 'call' && call.receiver?.kind !== 'self'
          ? classBefore(file, call.receiver, 'with')
          : undefined;
      if (mailer && file.inherits(mailer, MAILER) && !file.calleeOf(call.expr))
        file.link(call, 'rails-mail', file.memberOf(mailer, call.name));
    }
  },
};
