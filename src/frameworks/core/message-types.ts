// Channels whose key is the type of the message.
import type { Decl, Expr } from '../../facts/vocabulary.js';
import { isPrelude } from '../../facts/vocabulary.js';
import { optionsOf, type Type } from '../../resolve/api.js';
import type { FileView } from './file-view.js';
import { idOfDecl } from './routers.js';

export const typeChannel = (bus: string, type: Decl): string => `${bus} ${idOfDecl(type)}`;

function ownChannel(file: FileView, bus: string, type: Type): string | undefined {
  if (type.tag === 'external') return `${bus} ${type.origin.replace(/\(\)$/, '')}`;
  const decl = type.tag === 'instance' ? type.decl : undefined;
  return decl && !isPrelude(decl.unit) ? typeChannel(bus, file.resolver.principalOf(decl)) : undefined;
}

/** Where a message of this type is sent: to those who wait for it, or for one of its ancestors in the project. */
export function channelsOfType(file: FileView, bus: string, type: Type): string[] {
  return optionsOf(type).flatMap((option) => {
    const types =
      option.tag === 'instance' ? file.resolver.hierarchyOf(option.decl).layers.map((layer) => layer.type) : [option];
    return types.flatMap((each) => ownChannel(file, bus, each) ?? []);
  });
}

export function channelsOfMessage(file: FileView, bus: string, message: Expr | undefined): string[] {
  return message ? channelsOfType(file, bus, file.resolver.valueFrom(message)) : [];
}

/** `handler` receives the messages of `type`: by default, that of its first parameter. */
export function receiveType(
  file: FileView,
  bus: string,
  handler: Decl,
  type = file.resolver.paramTypeOf(handler, 0),
): void {
  for (const channel of optionsOf(type).flatMap((option) => ownChannel(file, bus, option) ?? []))
    file.receive(channel, handler);
}
