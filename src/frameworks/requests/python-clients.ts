// requests and httpx, and the test clients of Django, Django REST framework, FastAPI, Starlette and Flask.
import { NAMED_PART } from '../../facts/fragments.js';
import { type Call, nameOf } from '../core/call.js';
import type { FileView } from '../core/file-view.js';
import { each, type Framework, VERBS } from '../core/framework.js';
import { request, urlOf } from './request.js';

const LIBRARY = /^(requests|httpx)(\.(Session|session|Client|AsyncClient)(\(\))?)?$/;
const TEST_CLIENT =
  /^(django|rest_framework)\.test\.(.*\.(async_)?client|(client\.)?\w*Client(\(\))?)$|^(fastapi|starlette)\.testclient\.TestClient|^(flask|quart)\..*(test_client\(\)|FlaskClient)$/;
const OWN_ROUTE = /^(flask\.Flask|fastapi\.FastAPI|starlette\.applications\.Starlette)(\(\))?\.(route|get|post)$/;

function isClient(file: FileView, call: Call): boolean {
  const { receiver, expr, args } = call;
  if (!receiver || file.calleeOf(expr)) return false;
  const origin = file.origin(receiver);
  if (LIBRARY.test(origin)) return true;
  // A fixture of a plugin has no type, and a mixin does not know its test case.
  if (!file.isTest) return false;
  return (
    TEST_CLIENT.test(origin) || /(^|_)client$/.test(nameOf(receiver)) || NAMED_PART.test(urlOf(file, call, args[0]))
  );
}

/** A test that declares an application of its own does not mean the product's. */
const hasOwnRoutes = (file: FileView): boolean =>
  file.isTest &&
  file.once('has own routes', () => file.calls.some(({ callee }) => OWN_ROUTE.test(file.origin(callee))));

function read(call: Call, file: FileView): void {
  if (!isClient(file, call) || hasOwnRoutes(file)) return;
  const isVerb = VERBS.includes(call.name);
  const method = isVerb ? call.name : urlOf(file, call, call.arg(0, 'method'));
  request(file, call, method, urlOf(file, call, call.arg(isVerb ? 0 : 1, 'url', 'path')));
}

export const pythonClients: Framework = {
  families: ['python'],
  inTests: true,
  calls: each([...VERBS, 'request', 'generic', 'stream'], read),
};
