// From an emitter to the listeners that are registered on it for the same event.
import { UNKNOWN_PART } from '../../facts/fragments.js';
import { isVariable } from '../../facts/vocabulary.js';
import { type Call, isCall } from '../core/call.js';
import type { FileView } from '../core/file-view.js';
import { each, type Framework } from '../core/framework.js';
import { idOfCall, idOfDecl } from '../core/routers.js';

const EMITTER = /^(events|eventemitter[23]|mitt|tiny-emitter|emittery|nanoevents|stream)\b/;

/** A class that is an emitter is one channel for all its instances; a plain emitter is known by where it was made. */
function emitterOf(file: FileView, { receiver }: Call): string | undefined {
  const origin = file.origin(receiver);
  if (!receiver) return undefined;
  if (origin.startsWith('@nestjs/event-emitter')) return '@nestjs/event-emitter';
  const type = file.resolver.valueFrom(receiver);
  if (!EMITTER.test(origin)) return undefined;
  const base =
    type.tag === 'instance'
      ? file.resolver
          .hierarchyOf(type.decl)
          .layers.findLast((layer) => layer.type.decl.kind === 'class' || layer.distance === 0)
      : undefined;
  const made = file.follow(receiver);
  const holder = base?.type.decl ?? (isCall(made) ? undefined : file.declsOf(made).find(isVariable));
  return holder ? idOfDecl(holder) : isCall(made) ? idOfCall(made) : undefined;
}

function onChannel(file: FileView, call: Call, read: (channel: string) => void): void {
  const emitter = call.args[0] && emitterOf(file, call);
  const [symbol] = emitter ? file.declsOf(call.args[0]) : [];
  const text = emitter ? file.text(call.args[0]) : UNKNOWN_PART;
  const name = text.includes(UNKNOWN_PART) ? symbol && idOfDecl(symbol) : text;
  if (name) read(`event ${emitter} ${name}`);
}

export const events: Framework = {
  families: ['javascript'],
  calls: {
    ...each(['emit', 'emitAsync'], (call, file) =>
      onChannel(file, call, (channel) => file.send(call, channel, 'event')),
    ),
    ...each(['on', 'once', 'addListener', 'prependListener'], (call, file) =>
      onChannel(file, call, (channel) => file.receive(channel, call.args[1])),
    ),
  },
};
