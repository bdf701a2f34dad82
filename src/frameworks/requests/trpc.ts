// A tRPC client's type leads to the server's router, and the path of a call to one of its procedures.
import { operand } from '../../facts/expressions.js';
import type { Decl, Expr } from '../../facts/vocabulary.js';
import { Call, isCall } from '../core/call.js';
import type { FileView } from '../core/file-view.js';
import { each, type Framework } from '../core/framework.js';
import { idOfCall } from '../core/routers.js';

const CALLS = `query mutate subscribe useQuery useSuspenseQuery useInfiniteQuery useMutation useSubscription
  queryOptions infiniteQueryOptions mutationOptions fetch prefetch`.split(/\s+/);
const DEEPEST = 8;

const channelOf = (procedure: Expr): string => `trpc ${idOfCall(procedure)}`;

/** The router behind `createTRPCClient<AppRouter>()`, also through the hooks that come of such a call. */
function routerOf(file: FileView, client: Expr): Expr | undefined {
  let at: Expr | undefined = client;
  for (let steps = 0; at && steps < DEEPEST; steps++) {
    const value: Expr = file.follow(at);
    const [type] = isCall(value) && /^createTRPC/.test(new Call(value).name) ? new Call(value).typeArguments : [];
    const written = type?.kind === 'typeOf' ? type : file.declsOf(type)[0]?.type;
    if (written) return written.kind === 'typeOf' ? operand(written) : undefined;
    at = isCall(value) || value.kind === 'member' ? value.operands[0] : undefined;
  }
  return undefined;
}

/** What `router({ name: … })`, a plain object or merged routers hold under `name`. */
function entryOf(file: FileView, router: Expr, name: string, depth = 0): Expr | undefined {
  const value = file.follow(router);
  if (!isCall(value)) return file.field(value, name);
  return depth < DEEPEST
    ? new Call(value).args.map((part) => entryOf(file, part, name, depth + 1)).find(Boolean)
    : undefined;
}

function send(call: Call, file: FileView): void {
  if (!/^@trpc\//.test(file.origin(call.receiver)) || call.receiver?.kind !== 'member') return;
  const path: string[] = [];
  let client = call.receiver;
  for (; client.kind === 'member' && path.length < DEEPEST; client = operand(client)) path.unshift(client.text);
  let entry = routerOf(file, client);
  for (const name of path) entry = entry && entryOf(file, entry, name);
  const procedure = entry && file.follow(entry);
  if (procedure && isCall(procedure)) file.send(call, channelOf(procedure), 'trpc-rpc');
}

/** The symbols that hold a procedure, by the call that makes it. */
const holdersIn = (file: FileView): Map<Expr | undefined, Decl> =>
  file.once('trpc holders', () => new Map(file.body.declared.map(({ decl }) => [decl.value, decl])));

/** The key under which a procedure is written in a router. */
function keyOf(file: FileView, procedure: Expr): string | undefined {
  const keys = file.once('trpc keys', () => {
    const objects = file.calls.flatMap(({ args }) =>
      args.flatMap(({ kind, decl }) => (kind === 'decl' && decl?.kind === 'object' ? [decl] : [])),
    );
    return new Map(
      objects.flatMap((object) => file.resolver.project.allMembers(object)).map(({ value, name }) => [value, name]),
    );
  });
  return keys.get(procedure);
}

function receive(call: Call, file: FileView): void {
  if (!/^@trpc\/server/.test(file.origin(call.receiver))) return;
  const [channel, resolver] = [channelOf(call.expr), call.args.at(-1)];
  const [holder, name] = [holdersIn(file).get(call.expr), keyOf(file, call.expr)];
  if (holder || !name) {
    file.receive(channel, holder ?? resolver, file.codeOf(resolver)?.name ? resolver : undefined);
    return;
  }
  // A procedure that is written inside its router is no symbol, so it becomes one.
  const owner = file.body.declared.find(({ decl }) => decl.symbol === call.from)?.decl.name ?? 'router';
  const { line, column } = call.place;
  file.emit({ kind: 'function', name, owner, channel, calls: file.addressesOf([resolver]), line, column });
}

export const trpc: Framework = {
  families: ['javascript'],
  calls: {
    ...each(CALLS, send),
    ...each(['query', 'mutation', 'subscription'], (call, file) => {
      send(call, file);
      receive(call, file);
    }),
  },
};
