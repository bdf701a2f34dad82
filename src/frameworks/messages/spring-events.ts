import type { Expr } from '../../facts/vocabulary.js';
import type { Type } from '../../resolve/api.js';
import { typeArgumentsOf } from '../../resolve/api.js';
import type { FileView } from '../core/file-view.js';
import { each, type Framework } from '../core/framework.js';
import { channelsOfMessage, receiveType } from '../core/message-types.js';

const BUS = 'spring event';
const usesSpring = (file: FileView): boolean => file.imports(/^org\.springframework\./);

/** The class in `Event.class` or `Event::class`. */
const classIn = (file: FileView, literal: Expr): Type | undefined =>
  typeArgumentsOf(file.resolver.valueFrom(literal))[0];

export const springEvents: Framework = {
  families: ['jvm'],
  calls: each(['publishEvent', 'multicastEvent', 'registerEvent'], (call, file) => {
    if (!file.calleeOf(call.expr) && usesSpring(file))
      file.send(call, channelsOfMessage(file, BUS, call.args[0]), 'spring-event');
  }),
  decorators: each(
    ['EventListener', 'TransactionalEventListener', 'ApplicationModuleListener'],
    (annotation, method, file) => {
      if (!usesSpring(file)) return;
      const listed = [annotation.option('classes', 'value'), ...annotation.args].flatMap((arg) => file.items(arg));
      if (listed.length === 0) receiveType(file, BUS, method);
      for (const literal of listed) receiveType(file, BUS, method, classIn(file, literal));
    },
  ),
  file(file) {
    for (const { decl } of file.body.declared)
      if (decl.name === 'onApplicationEvent' && file.inherits(decl.parent, /ApplicationListener$/))
        receiveType(file, BUS, decl);
  },
};
