// From a request to the route that serves it in the same repository.
import { UNKNOWN_PART } from '../../facts/fragments.js';
import type { Expr } from '../../facts/vocabulary.js';
import { Call, isCall } from '../core/call.js';
import type { FileView } from '../core/file-view.js';
import { each, type Framework, VERBS } from '../core/framework.js';

const CLIENT =
  /^(axios|ky|ofetch|redaxios)(\.default)?(\.(create|extend)\(\)|\.AxiosInstance)?$|^@angular\/common\/http\.HttpClient$/;
const FETCH = /^((window|globalThis|self)\.)?fetch$|^(\$fetch|useFetch)$|^(node-fetch|cross-fetch|ofetch)/;

function baseOf(file: FileView, client: Expr | undefined): string {
  const made = client && file.follow(client);
  const options = made && isCall(made) ? new Call(made).args[0] : undefined;
  return file.text(file.field(options, 'baseURL') ?? file.field(options, 'prefixUrl'));
}

function request(file: FileView, call: Call, method: string, base: string, path: Expr | undefined): void {
  const url = base ? `${base.replace(/\/$/, '')}/${file.text(path).replace(/^\//, '')}` : file.text(path);
  const { line, column } = call.place;
  if (path && url !== UNKNOWN_PART)
    file.emit({
      kind: 'request',
      method: (method || 'GET').toUpperCase(),
      url,
      from: file.callerOf(call),
      line,
      column,
    });
}

function direct(call: Call, file: FileView): void {
  const [first, second] = call.args;
  const client = call.name === 'request' ? call.receiver : call.callee;
  const origin = file.origin(client);
  // A framework may hand its own `fetch` to a function.
  if (!FETCH.test(origin) && !CLIENT.test(origin) && !(call.name === 'fetch' && call.callee.kind === 'local')) return;
  const url = file.field(first, 'url');
  request(file, call, file.text(file.field(url ? first : second, 'method')), baseOf(file, client), url ?? first);
}

export const httpClients: Framework = {
  families: ['javascript'],
  calls: {
    ...each(['fetch', '$fetch', 'useFetch', 'ofetch', 'axios', 'ky', 'request'], direct),
    ...each(VERBS, (call, file) => {
      if (CLIENT.test(file.origin(call.receiver)))
        request(file, call, call.name, baseOf(file, call.receiver), call.args[0]);
    }),
  },
};
