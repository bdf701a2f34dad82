import { lastName, operand } from '../../facts/expressions.js';
import { type Decl, type Expr, isVariable } from '../../facts/vocabulary.js';
import { type Call, isCall } from '../core/call.js';
import type { FileView, Handler } from '../core/file-view.js';
import { each, type Framework } from '../core/framework.js';
import { idOfDecl } from '../core/routers.js';

const RULE = 'django-signal-event';
const MODEL = /^django\..*(Model|Abstract\w*User)$/;
const SENT_BY_MODELS: Record<string, string> = {
  save: 'save',
  asave: 'save',
  create: 'save',
  get_or_create: 'save',
  update_or_create: 'save',
  delete: 'delete',
  adelete: 'delete',
};

/** A project's signal is known by the variable that holds it, and one of Django's by its name. */
function signalOf(file: FileView, expr: Expr | undefined): string | undefined {
  const origin = file.origin(expr);
  if (/^django\..*Signal\(\)$/.test(origin)) {
    const holder = file.declsOf(expr).find(isVariable);
    return holder && `signal ${idOfDecl(holder)}`;
  }
  const [, name] = /^django\.(?:.*signals|contrib\.auth)\.(\w+)$/.exec(origin) ?? [];
  return name && `signal ${name}`;
}

/** A model may be named by a string: "app.Model". */
function senderOf(file: FileView, sender: Expr | undefined): string | undefined {
  if (!sender) return undefined;
  if (file.isText(sender)) return file.text(sender).replace(/.*\./, '');
  const isClass = sender.kind === 'name' || sender.kind === 'member';
  return isClass && /^[A-Z][a-z]/.test(lastName(sender))
    ? (file.classNamedBy(sender)?.name ?? lastName(sender))
    : undefined;
}

function listen(file: FileView, signal: Expr | undefined, handler: Handler, sender: Expr | undefined): void {
  const channel = signalOf(file, signal);
  if (!channel) return;
  const from = sender ? [senderOf(file, sender), 'anyone'].filter(Boolean).map((name) => ` from ${name}`) : [''];
  for (const suffix of from) file.receive(channel + suffix, handler);
}

/** The model of `instance.save()` or of `Model.objects.create()`. */
function modelOf(file: FileView, { receiver, name }: Call): Decl | undefined {
  if (!receiver || receiver.kind === 'super') return undefined;
  const value = file.follow(receiver);
  const manager =
    isCall(value) && /^(get|create|first)$/.test(lastName(operand(value))) ? operand(operand(value)) : value;
  const type = lastName(manager) === 'objects' ? file.classNamedBy(operand(manager)) : undefined;
  const model = type ?? (name.includes('create') ? undefined : file.classOf(receiver));
  return file.inherits(model, MODEL) ? model : undefined;
}

export const djangoSignals: Framework = {
  families: ['python'],
  calls: {
    ...each(['send', 'send_robust', 'asend', 'asend_robust'], (call, file) => {
      const channel = signalOf(file, call.receiver);
      if (channel)
        file.send(call, [channel, `${channel} from ${senderOf(file, call.arg(0, 'sender')) ?? 'anyone'}`], RULE);
    }),
    connect: (call, file) => listen(file, call.receiver, call.arg(0, 'receiver'), call.arg(1, 'sender')),
    // A receiver that names no model hears every one, and would join everything to everything.
    ...each(Object.keys(SENT_BY_MODELS), (call, file) => {
      const model = modelOf(file, call);
      if (model)
        file.send(
          call,
          ['pre', 'post'].map((when) => `signal ${when}_${SENT_BY_MODELS[call.name]} from ${model.name}`),
          RULE,
        );
    }),
  },
  decorators: {
    receiver(decorator, handler, file) {
      if (!/^django\./.test(file.origin(decorator.callee))) return;
      for (const signal of file.items(decorator.arg(0, 'signal')))
        listen(file, signal, handler, decorator.option('sender'));
    },
  },
};
