import { each, type Framework } from '../core/framework.js';
import { channelsOfMessage, receiveType } from '../core/message-types.js';

const BUS = 'mediatr';
const SENDER = /\b(ISender|IMediator|IPublisher)(\(\))?$/;
const HANDLER = /\bI?(Stream)?(Request|Notification)Handler$/;

export const mediatr: Framework = {
  families: ['dotnet'],
  inTests: true,
  calls: each(['Send', 'Publish', 'CreateStream'], (call, file) => {
    if (!SENDER.test(file.origin(call.receiver))) return;
    const rule = call.name === 'Publish' ? 'mediatr-event' : 'mediatr-handler';
    file.send(call, channelsOfMessage(file, BUS, call.args[0]), rule);
  }),
  file(file) {
    for (const { decl } of file.body.declared)
      if (decl.name === 'Handle' && file.inherits(decl.parent, HANDLER)) receiveType(file, BUS, decl);
  },
};
