// Laravel's jobs, events, mailables and notifications.
import { operand } from '../../facts/expressions.js';
import { type Decl, type Expr, isClassLike, Space } from '../../facts/vocabulary.js';
import { ownInstance } from '../../resolve/api.js';
import { Call, isCall } from '../core/call.js';
import type { FileView, Handler } from '../core/file-view.js';
import { each, type Framework } from '../core/framework.js';
import { channelsOfMessage, channelsOfType, receiveType, typeChannel } from '../core/message-types.js';

const BUS = 'laravel event';
const DISPATCHES_JOB = /^Illuminate\.Foundation\.(Bus\.Dispatchable|Queue\.Queueable)$/;
const DISPATCHES_EVENT = /^Illuminate\.Foundation\.Events\.Dispatchable$/;
const facade = (names: string): RegExp => new RegExp(`^(Illuminate\\.Support\\.Facades\\.)?(${names})\\b`);
const JOB_BUS = new RegExp(
  `${facade('Bus|Queue|Schedule').source}|^dispatch(_sync|_now)?$|^Illuminate\\.(.*\\.)?(Bus\\.Dispatche[sr]|Scheduling\\.Schedule)`,
);
const EVENT_BUS = new RegExp(
  `${facade('Event').source}|^(event|broadcast)$|^Illuminate\\.(Contracts\\.)?Events\\.Dispatcher`,
);

const entryOf = (file: FileView, type: Decl | undefined): Decl | undefined =>
  type && (file.memberOf(type, 'handle') ?? file.memberOf(type, '__invoke'));

function queue(file: FileView, call: Call, jobs: readonly Expr[]): void {
  for (const job of jobs.flatMap((arg) => file.items(arg))) {
    const made = file.follow(job);
    // `(new Job)->onQueue('mail')` is still the job.
    const [first] = isCall(made) ? file.chainOf(new Call(made)) : [];
    file.link(
      call,
      'laravel-job',
      entryOf(file, file.classOf(job) ?? file.classOf(first?.expr) ?? file.classNamedBy(job)),
    );
  }
}

function dispatch(call: Call, file: FileView): void {
  const [first] = call.args;
  const type = file.calleeOf(call.expr) ? undefined : file.classNamedBy(call.receiver);
  const origin = file.origin(call.callee);
  if (type && file.inherits(type, DISPATCHES_JOB)) {
    file.link(call, 'laravel-job', entryOf(file, type));
    if (call.name === 'withChain') queue(file, call, call.args);
  } else if (type && file.inherits(type, DISPATCHES_EVENT))
    file.send(call, channelsOfType(file, BUS, ownInstance(type)), 'laravel-event');
  else if (EVENT_BUS.test(origin))
    file.send(
      call,
      file.isText(first) ? `${BUS} ${file.text(first)}` : channelsOfMessage(file, BUS, first),
      'laravel-event',
    );
  else if (JOB_BUS.test(origin) || dispatchesJob(file, call)) queue(file, call, call.args);
}

/** A controller's own `dispatch`, or a project's wrapper that is given a job. */
function dispatchesJob(file: FileView, { name, receiver, args }: Call): boolean {
  if (!name.startsWith('dispatch')) return false;
  return (
    file.inherits(file.classOf(receiver), /\.DispatchesJobs$/) || file.inherits(file.classOf(args[0]), DISPATCHES_JOB)
  );
}

/** `Listener::class`, `[Listener::class, 'method']`, `Listener::class . '@method'`, or a closure. */
function listenerOf(file: FileView, written: Expr): Handler {
  const [first, second] = written.kind === 'concat' || written.kind === 'tuple' ? written.operands : [written];
  const type = file.classNamedBy(first) ?? file.classOf(first);
  if (!type) return written;
  return second ? file.memberOf(type, file.text(second).replace('@', '')) : entryOf(file, type);
}

function listen(call: Call, file: FileView): void {
  const [events, listener] = call.args;
  const isSubscriber = call.receiver?.kind === 'param' && call.receiver.decl?.name === 'subscribe';
  if (!events || !(isSubscriber || EVENT_BUS.test(file.origin(call.callee)))) return;
  if (!listener) {
    if (events.decl) receiveType(file, BUS, events.decl);
    return;
  }
  for (const event of file.items(events)) {
    const [channel] = file.isText(event)
      ? [`${BUS} ${file.text(event)}`]
      : channelsOfType(file, BUS, file.resolver.typeFrom(event));
    if (channel) file.receive(channel, listenerOf(file, listener));
  }
}

/** A key of `$listen` is a class's whole name, or an event's. */
function channelNamed(file: FileView, name: string): string {
  const words = name.split(/[.\\]+/).filter(Boolean);
  const found = file.resolver.packageMember(words.slice(0, -1).join('.'), words.at(-1) ?? '', Space.Type, file.unit);
  const type = found?.tag === 'named' ? found.decls.find(isClassLike) : undefined;
  return type ? typeChannel(BUS, type) : `${BUS} ${name}`;
}

function readDeclaration(file: FileView, decl: Decl): void {
  if (decl.name === 'listen' && file.inherits(decl.parent, /^Illuminate\..*EventServiceProvider$/)) {
    for (const entry of file.items(decl.value).filter(({ kind }) => kind === 'labelled'))
      file.receive(channelNamed(file, entry.text), ...file.items(operand(entry)).map((item) => listenerOf(file, item)));
  }
  // Laravel discovers these by the type of their parameter.
  const isDiscovered =
    decl.kind === 'method' && /^(handle|__invoke$)/.test(decl.name) && /(^|\/)Listeners\//.test(file.path);
  if (isDiscovered) receiveType(file, BUS, decl);
}

function mail(call: Call, file: FileView): void {
  if (
    call.name !== 'notify' &&
    call.name !== 'notifyNow' &&
    !facade('Mail|Notification').test(file.origin(call.callee))
  )
    return;
  for (const type of call.args.flatMap((arg) => file.classOf(arg) ?? [])) {
    const parts = file.inherits(type, /^Illuminate\.Mail\.Mailable$/) ? ['build', 'envelope', 'content'] : [];
    if (file.inherits(type, /^Illuminate\.Notifications\.Notification$/)) parts.push('toMail');
    file.link(call, 'laravel-mail', ...parts.map((name) => file.memberOf(type, name)));
  }
}

export const laravelMessages: Framework = {
  families: ['php'],
  inTests: true,
  calls: {
    ...each(
      ['', 'If', 'Unless', 'Sync', 'Now', 'AfterResponse', '_sync', '_now'].map((how) => `dispatch${how}`),
      dispatch,
    ),
    ...each(['event', 'broadcast', 'withChain', 'chain', 'batch', 'push', 'pushOn', 'job'], dispatch),
    ...each(['send', 'sendNow', 'queue', 'notify', 'notifyNow'], mail),
    later(call, file) {
      dispatch(call, file);
      mail(call, file);
    },
    listen,
  },
  file(file) {
    if (file.uses(/^Illuminate$/) || file.path.includes('app/Listeners/'))
      for (const { decl } of file.body.declared) readDeclaration(file, decl);
  },
};
