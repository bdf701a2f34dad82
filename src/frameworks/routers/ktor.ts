import { lastName, operand } from '../../facts/expressions.js';
import { type Router, UNKNOWN_PART } from '../../facts/fragments.js';
import { type Decl, LAST_LABEL } from '../../facts/vocabulary.js';
import { Call } from '../core/call.js';
import { type FileView, ROOT } from '../core/file-view.js';
import { type Framework, VERBS } from '../core/framework.js';
import { idOfCall, idOfDecl, mount } from '../core/routers.js';

const HANDLERS = [...VERBS, 'handle', 'webSocket', 'sse'];

const extendsRoute = ({ owner }: Decl): boolean => owner !== undefined && /^(Route|Routing)$/.test(lastName(owner));
const takenBy = ({ context }: Decl): Call | undefined =>
  context?.kind === 'argument' ? new Call(operand(context)) : undefined;

/** The nearest `route` or `routing` block, or function that extends Route. Inside a handler there is none. */
function routerAround(file: FileView, scope: Decl | undefined): { router: Router; block?: Call } | undefined {
  for (let at = scope; at; at = at.parent) {
    const block = takenBy(at);
    if (extendsRoute(at)) return { router: { id: idOfDecl(at), alone: 'unknown' } };
    if (!block) continue;
    if (HANDLERS.includes(block.name)) return undefined;
    if (block.name === 'routing' || (block.name === 'install' && /^Routing/.test(block.args[0]?.text ?? '')))
      return { router: ROOT };
    if (block.name === 'route' && !file.calleeOf(block.expr))
      return { router: { id: idOfCall(block.expr), alone: 'unknown' }, block };
  }
  return undefined;
}

/** `handle` takes the method of the block around it. */
function methodOf({ name }: Call, block: Call | undefined): string {
  if (name !== 'handle') return VERBS.includes(name) ? name : 'GET';
  const given = block?.arg(1, 'method');
  return given ? lastName(given) : 'ANY';
}

function readCall(file: FileView, call: Call): void {
  const around = call.receiver ? undefined : routerAround(file, call.expr.decl);
  if (!around) return;
  const { router, block } = around;
  const [callee, body, path] = [file.calleeOf(call.expr), call.option(LAST_LABEL), call.arg(0, 'path')];
  if (callee && extendsRoute(callee)) mount(file, router, idOfDecl(callee), '');
  else if (call.name === 'route' && body) mount(file, router, idOfCall(call.expr), file.text(path));
  else if (HANDLERS.includes(call.name) && body) {
    file.route({
      rule: 'ktor',
      router,
      methods: [methodOf(call, block)],
      path: call.typeArguments.length > 0 && !path ? UNKNOWN_PART : file.text(path),
      handler: body,
      place: call.place,
    });
  }
}

export const ktor: Framework = {
  families: ['jvm'],
  file(file) {
    if (!file.imports(/^io\.ktor\.(server|routing)/)) return;
    for (const call of file.calls) file.inEachRound(call, () => readCall(file, call));
  },
};
