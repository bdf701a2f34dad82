// The requests of tests in Rails, Laravel, Symfony, supertest, Fastify, Playwright, Spring, Go and ASP.NET.
import { type Decl, DeclFlag, enclosing, isClassLike, Space } from '../../facts/vocabulary.js';
import { type Call, nameOf } from '../core/call.js';
import type { FileView } from '../core/file-view.js';
import { capitalised, each, type Framework, VERBS } from '../core/framework.js';
import { request, urlOf } from './request.js';
import { UrlReader } from './url-reader.js';

type Reader = (call: Call, file: FileView) => void;
type Test = (call: Call, file: FileView) => boolean;

/** For a call whose name starts with its method, and whose first argument is the URL. */
const byName =
  (isOurs: Test): Reader =>
  (call, file) => {
    const method = VERBS.find((verb) => call.name.toLowerCase().startsWith(verb)) ?? 'get';
    if (file.isTest && call.args[0] && isOurs(call, file)) request(file, call, method, urlOf(file, call, call.args[0]));
  };

/** For a call that takes the method at one position and the URL at another. */
const byArguments =
  (isOurs: Test, method = 0, url = method + 1): Reader =>
  (call, file) => {
    if (file.isTest && call.args[url] && isOurs(call, file))
      request(file, call, urlOf(file, call, call.args[method]), urlOf(file, call, call.args[url]));
  };

const from =
  (origin: RegExp): Test =>
  (call, file) =>
    origin.test(file.origin(call.callee));

const inRails: Test = (call, file) =>
  (call.receiver?.kind === 'self' || call.receiver?.text === 'main') &&
  !file.calleeOf(call.expr) &&
  file.resolver.project.filesNamed('routes.rb').length > 0;

/** The controller that the file describes, or that its test case is named after. */
function controllerUnderTest(file: FileView, call: Call): Decl | undefined {
  const testCase = enclosing(call.expr.decl, ({ name }) => name.endsWith('ControllerTest'));
  const tested = testCase && file.resolver.nameIn(testCase, testCase.name.replace(/Test$/, ''), Space.Type);
  if (tested?.tag === 'named') return tested.decls[0] && file.links.canonical(tested.decls[0]);
  const described = file.once('described', () =>
    file.calls.flatMap(({ name, args }) => (name === 'describe' && file.classNamedBy(args[0])) || []),
  );
  return described.length === 1 ? described[0] : undefined;
}

function readRails(call: Call, file: FileView): void {
  const [first] = file.isTest && inRails(call, file) ? call.args : [];
  if (!first) return;
  // In a controller's test, `get :index` names an action.
  const action = first.kind === 'literal' && /^\w+$/.test(first.text) ? first.text : undefined;
  const controller = action && controllerUnderTest(file, call);
  if (action && controller) file.link(call, 'test-request', file.memberOf(controller, action));
  if (!action) request(file, call, call.name === 'visit' ? 'get' : call.name, urlOf(file, call, first));
}

export const railsTests: Framework = {
  families: ['ruby'],
  inTests: true,
  calls: each([...VERBS, 'visit'], readRails),
};

/** A call on the test case, however many `actingAs` and `withHeaders` come between; or one of Pest's functions. */
const inLaravel: Test = (call, file) => {
  // A trait may declare the test case's method in order to call it.
  if (file.calleeOf(call.expr)?.has(DeclFlag.Abstract) === false) return false;
  if (/^Pest\.Laravel\./.test(file.origin(call.callee))) return true;
  const chain = file.chainOf(call);
  const start = chain[0]?.receiver;
  const isSetUp = chain
    .slice(0, -1)
    .every(({ name }) => /^(actingAs|as[A-Z]|be$|with|from$|followingRedirects|disable)/.test(name));
  const type = enclosing(call.expr.decl, isClassLike);
  // In a Pest test, `$this` is no class's.
  if (!type) return isSetUp && start?.kind === 'unknown' && file.uses(/^(it|test)$/);
  const isOwn = start !== undefined && file.follow(start).kind === 'self';
  return (
    isOwn &&
    isSetUp &&
    (type.kind === 'trait' || file.inherits(type, /^(Illuminate|Laravel|Orchestra|Tests)\..*TestCase$/))
  );
};

const inSymfony: Test = (call, file) =>
  file.inherits(enclosing(call.expr.decl, isClassLike), /\.(Web|Api|Panther)TestCase$/);

export const phpTests: Framework = {
  families: ['php'],
  inTests: true,
  calls: {
    ...each(
      VERBS.flatMap((verb) => [verb, `${verb}Json`]),
      byName(inLaravel),
    ),
    ...each(['json', 'call'], byArguments(inLaravel)),
    ...each(['request', 'jsonRequest', 'xmlHttpRequest'], byArguments(inSymfony)),
  },
};

const SUPERTEST = /^(supertest|chai-http|chai\.request)\b.*\.\w+$/;

const inSupertest: Test = (call, file) => {
  const origin = file.origin(call.callee);
  const isPlaywright = nameOf(call.receiver) === 'request' && file.uses(/^@playwright/);
  // A response has a `get` too, for its headers.
  return (SUPERTEST.test(origin) && !/\.(get|post|put|patch|delete)\(\)/.test(origin)) || isPlaywright;
};

/** A test that declares routes on the application that it asks does not mean the product's. */
function hasOwnRoutes(file: FileView, { receiver }: Call): boolean {
  const declaring = file.once('route receivers', () => {
    const declarations = file.calls.filter(({ name }) => name === 'route' || VERBS.includes(name));
    return new Set(declarations.map((call) => nameOf(call.receiver)));
  });
  return declaring.has(nameOf(receiver));
}

export const nodeTests: Framework = {
  families: ['javascript'],
  inTests: true,
  calls: {
    ...each(VERBS, byName(inSupertest)),
    inject(call, file) {
      const [options] = call.args;
      if (!file.isTest || !call.receiver || !file.field(options, 'url') || hasOwnRoutes(file, call)) return;
      const reader = new UrlReader(file, call.from);
      request(file, call, reader.option(options, 'method'), reader.option(options, 'url'));
    },
  },
};

const inMockMvc: Test = (call, file) =>
  !file.calleeOf(call.expr) &&
  file.imports(/^org\.springframework\.test\.web\.servlet/) &&
  (!call.receiver || /mockMvc|^mvc$|RequestBuilders$/i.test(nameOf(call.receiver)));
const inRestTemplate: Test = (call, file) => /RestTemplate$/.test(file.origin(call.receiver));

export const springTests: Framework = {
  families: ['jvm'],
  inTests: true,
  calls: {
    ...each(
      VERBS,
      byName((call, file) => inMockMvc(call, file) || inRestTemplate(call, file)),
    ),
    ...each(
      ['getForObject', 'getForEntity', 'postForObject', 'postForEntity', 'patchForObject'],
      byName(inRestTemplate),
    ),
    exchange: byArguments(inRestTemplate, 1, 0),
    uri(call, file) {
      const [, method] = /WebTestClient\.(\w+)\(\)$/.exec(file.origin(call.receiver)) ?? [];
      if (method && VERBS.includes(method)) request(file, call, method, urlOf(file, call, call.args[0]));
    },
  },
};

export const goTests: Framework = {
  families: ['go'],
  inTests: true,
  calls: {
    NewRequest: byArguments(from(/^net\/http(\/httptest)?\.NewRequest$/)),
    NewRequestWithContext: byArguments(from(/^net\/http(\/httptest)?\./), 1),
    ...each(['Get', 'Post', 'Head'], byName(from(/^net\/http\.\w+$/))),
  },
};

export const dotnetTests: Framework = {
  families: ['dotnet'],
  inTests: true,
  calls: each(
    VERBS.map(capitalised).flatMap((verb) => ['', 'String', 'AsJson', 'FromJson'].map((kind) => `${verb}${kind}Async`)),
    byName((call, file) => /HttpClient$|CreateClient\(\)$/.test(file.origin(call.receiver))),
  ),
};
