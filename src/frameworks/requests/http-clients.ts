// From a request in JavaScript to the route that serves it in the same repository.
import { UNKNOWN_PART } from '../../facts/fragments.js';
import { DeclFlag, type Expr, isFunction } from '../../facts/vocabulary.js';
import { Call, isCall, nameOf } from '../core/call.js';
import type { FileView } from '../core/file-view.js';
import { each, type Framework, VERBS } from '../core/framework.js';
import { request, urlOf } from './request.js';
import { UrlReader } from './url-reader.js';

const CLIENT =
  /^(axios|ky|ofetch|redaxios|got|superagent)(\.default)?(\.(create|extend)\(\)|\.(Axios|Ky)Instance)?$|^@angular\/common\/http\.HttpClient$|^@nuxtjs\/axios\.NuxtAxiosInstance$|^@nestjs\/axios\.HttpService$|^openapi-fetch/;
const FETCH = /^((window|globalThis|self)\.)?fetch$|^(\$fetch|use(Lazy)?Fetch)$|^(node-fetch|cross-fetch|ofetch)/;
/** What a client is called where its type is not known. */
const CLIENT_NAME = /^[$_]?(axios|http|api|requests?)(Client|Instance|Service)?$/i;
const VERB_NAMES = VERBS.flatMap((verb) => [verb, `$${verb}`, verb.toUpperCase()]);

function baseOf(file: FileView, call: Call, client: Expr | undefined): string {
  const made = client && file.followField(client);
  const options = made && isCall(made) ? new Call(made).args[0] : undefined;
  const base = ['baseURL', 'baseUrl', 'prefixUrl'].map((name) => file.field(options, name)).find(Boolean);
  return urlOf(file, call, base);
}

function below(base: string, path: string): string {
  if (!base || /^https?:/.test(path)) return path;
  // The path may be supplied later, with or without its slash.
  return `${base.replace(/\/$/, '')}/${path.replace(/^\//, '')}`.replace(/^\/\//, '/');
}

function originOfClient(file: FileView, client: Expr | undefined): string {
  const made = client && file.followField(client);
  const isInjected = made && isCall(made) && new Call(made).name === 'inject';
  const origins = [client, isInjected ? new Call(made).args[0] : made].map((value) => file.origin(value));
  return origins.find((origin) => CLIENT.test(origin)) ?? origins[0] ?? '';
}

/** `fetch(url, options)`, `client(options)` and `client.request(method, url)`. */
function direct(call: Call, file: FileView): void {
  const [first, second] = call.args;
  const client = call.name === 'request' && call.receiver ? call.receiver : call.callee;
  const origin = first ? originOfClient(file, client) : '';
  // A framework may hand its own `fetch` to a function.
  if (!FETCH.test(origin) && !CLIENT.test(origin) && !(call.name === 'fetch' && call.callee.kind === 'local')) return;
  const reader = new UrlReader(file, call.from);
  const base = baseOf(file, call, client);
  if (origin.startsWith('@angular')) {
    request(file, call, reader.text(first), reader.text(second));
    return;
  }
  const isOptions = file.field(first, 'url') !== undefined || (!second && CLIENT.test(origin) && !file.isText(first));
  const url = isOptions ? reader.option(first, 'url') : reader.text(first);
  if (url) request(file, call, reader.option(isOptions ? first : second, 'method'), below(base, url));
}

/** An object that we cannot see into, but whose type or name says that it makes requests. */
function isOpaqueClient(file: FileView, { expr, receiver, args }: Call): boolean {
  const callee = file.calleeOf(expr);
  if (!receiver || args.some((arg) => file.declsOf(arg).some(isFunction))) return false;
  if (!callee)
    return CLIENT_NAME.test(nameOf(receiver)) && !/^(msw|nock|express|http\b|node:)/.test(file.origin(receiver));
  const type =
    callee.has(DeclFlag.Abstract) || callee.symbol < 0 || callee.parent?.kind === 'interface'
      ? file.classOf(receiver)
      : undefined;
  return type !== undefined && file.memberOf(type, 'get') !== undefined && file.memberOf(type, 'post') !== undefined;
}

function verb(call: Call, file: FileView): void {
  const [path] = call.args;
  const method = call.name.replace('$', '');
  if (!path) return;
  if (CLIENT.test(originOfClient(file, call.receiver))) {
    request(file, call, method, below(baseOf(file, call, call.receiver), urlOf(file, call, path)));
  } else if (isOpaqueClient(file, call)) {
    const url = urlOf(file, call, path);
    if (/^(\/|⟪)/.test(url)) request(file, call, method, UNKNOWN_PART + url);
  }
}

export const httpClients: Framework = {
  families: ['javascript'],
  calls: {
    ...each(
      'fetch $fetch useFetch useLazyFetch ofetch axios ky got request api http client instance service'.split(' '),
      direct,
    ),
    ...each(VERB_NAMES, verb),
    useSWR(call, file) {
      const url = /^swr\b/.test(file.origin(call.callee)) ? urlOf(file, call, call.args[0]) : '';
      if (url.startsWith('/')) request(file, call, 'GET', url);
    },
  },
};
