// Spring's templates and listeners for RabbitMQ, Kafka, JMS and SQS, which meet on the name of a queue or a topic.
import { lastName } from '../../facts/expressions.js';
import { settingPart, UNKNOWN_PART } from '../../facts/fragments.js';
import { baseNameOf } from '../../facts/published.js';
import { type Decl, type Expr, isClassLike } from '../../facts/vocabulary.js';
import { Call, isCall } from '../core/call.js';
import type { FileView } from '../core/file-view.js';
import { each, type Framework } from '../core/framework.js';
import { idOfDecl } from '../core/routers.js';

/** Each listener's broker, and the attribute that names what it listens to. */
const LISTENERS: Record<string, readonly [broker: string, attribute: string]> = {
  RabbitListener: ['amqp', 'queues'],
  KafkaListener: ['kafka', 'topics'],
  JmsListener: ['jms', 'destination'],
  SqsListener: ['sqs', 'value'],
};
const NAMES_QUEUES = /queue|topic|exchange|rout|mq/i;

const constantKey = (type: Decl, constant: string, field: string): string =>
  `constant ${idOfDecl(type)}.${constant}.${field.replace(/^get/, '').toLowerCase()}`;
const exchangeChannel = (exchange: string, key = ''): string =>
  exchange ? `amqp exchange ${exchange} ${key}` : `amqp ${key}`;

/** A name may be a field of an enum's constant, or a property that `@Value` injects, which stands for itself. */
function nameOf(file: FileView, expr: Expr | undefined): string {
  const value = expr && file.follow(expr);
  const getter = value && isCall(value) ? new Call(value) : undefined;
  const constant = file.declsOf(getter?.receiver).find(({ kind }) => kind === 'enum_member');
  if (getter && constant?.parent) return settingPart(constantKey(constant.parent, constant.name, getter.name));
  const [injected] = file.declsOf(value).flatMap((decl) => file.decoratorsOf(decl, 'Value'));
  return file.text(injected ? injected.args[0] : expr);
}

function readConstants(file: FileView): void {
  for (const call of file.calls) {
    const type = call.callee.decl;
    if (call.expr.kind !== 'construct' || type?.kind !== 'enum' || !NAMES_QUEUES.test(type.name)) continue;
    const constant = file.body.declared.find(
      ({ decl, line }) => decl.kind === 'enum_member' && line === call.place.line,
    );
    const fields = file.calleeOf(call.expr)?.params ?? [];
    for (const [i, { name }] of fields.entries())
      file.emit({
        kind: 'setting',
        key: constantKey(type, constant?.decl.name ?? '', name),
        value: file.text(call.args[i]),
      });
  }
}

/** The calls that build a queue or an exchange: in place, or in the bean's method, which a parameter names. */
function builderOf(file: FileView, bean: Expr | undefined): Call[] {
  const value = bean && file.follow(bean);
  const name =
    value?.kind === 'param'
      ? value.decl?.params[value.slot]?.name
      : value && isCall(value)
        ? file.calleeOf(value)?.name
        : undefined;
  const made = name ? file.body.returned.find(([method]) => method.name === name)?.[1] : value;
  const built = made && file.follow(made);
  return built && isCall(built) ? file.chainOf(new Call(built)) : [];
}

const beanName = (file: FileView, bean: Expr | undefined): string =>
  nameOf(file, builderOf(file, bean)[0]?.args[0]) || UNKNOWN_PART;

function bind(call: Call, file: FileView): void {
  if (!call.receiver || lastName(call.receiver) !== 'BindingBuilder') return;
  const [to, key] = file.chainedTo(call);
  const onward = `amqp ${beanName(file, call.args[0])}`;
  file.emit({
    kind: 'relay',
    channel: exchangeChannel(beanName(file, to?.args[0]), nameOf(file, key?.args[0])),
    onward,
  });
  // What expires in a queue goes on to its dead-letter exchange.
  const builder = builderOf(file, call.args[0]);
  const [exchange, routingKey] = ['exchange', 'routing-key'].map((part) => {
    const setter = builder.find(({ name }) => name.toLowerCase() === `deadletter${part.replace('-', '')}`);
    return setter?.args[0] ?? builder.find(({ args }) => args[0]?.text === `x-dead-letter-${part}`)?.args[1];
  });
  if (exchange)
    file.emit({
      kind: 'relay',
      channel: onward,
      onward: exchangeChannel(nameOf(file, exchange), nameOf(file, routingKey)),
    });
}

function send(call: Call, file: FileView): void {
  const [, template] =
    /(Rabbit|Amqp|Kafka|Jms|Sqs)(Messaging)?(Template|Operations)$/.exec(file.origin(call.receiver)) ?? [];
  if (!template || call.args.length < 2) return;
  const [first = '', second] = call.args.slice(0, 2).map((arg) => nameOf(file, arg));
  const broker = /Rabbit|Amqp/.test(template) ? 'amqp' : template.toLowerCase();
  const hasExchange = broker === 'amqp' && call.args.length > 2 && second !== UNKNOWN_PART;
  const channels = hasExchange ? [exchangeChannel(first, second), exchangeChannel(first)] : `${broker} ${first}`;
  file.send(call, channels, 'spring-queue-job');
}

function listen(annotation: Call, decl: Decl, file: FileView): void {
  const [broker, attribute] = LISTENERS[annotation.name] ?? ['', ''];
  const members = isClassLike(decl) ? file.resolver.project.allMembers(decl) : undefined;
  const handlers = members?.filter(
    (member) => file.decoratorsOf(member, 'RabbitHandler', 'KafkaHandler').length > 0,
  ) ?? [decl];
  const nameIn = (inner: Expr | undefined): string =>
    nameOf(file, inner && isCall(inner) ? new Call(inner).arg(0, 'value', 'name') : inner);
  for (const queue of file.items(annotation.arg(0, attribute, 'queuesToDeclare')))
    file.receive(`${broker} ${nameIn(queue)}`, ...handlers);
  for (const binding of file.items(annotation.option('bindings')).map((item) => new Call(item))) {
    const keys = file.texts(binding.option('key'));
    for (const key of keys.length > 0 ? keys : [''])
      file.receive(exchangeChannel(nameIn(binding.option('exchange')), key), ...handlers);
  }
}

export const springQueues: Framework = {
  families: ['jvm'],
  calls: { ...each(['send', 'convertAndSend', 'convertSendAndReceive'], send), bind },
  decorators: each(Object.keys(LISTENERS), listen),
  file(file) {
    if (NAMES_QUEUES.test(baseNameOf(file.path))) readConstants(file);
  },
};
