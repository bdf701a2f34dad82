import { expect, test } from 'vitest';
import { routesAmong } from '../../src/query/routes.js';
import { project } from './shop.js';

const ROUTES = [
  'GET /',
  'GET /users/:id',
  'GET /users/me',
  'POST /users/{id}/posts/{slug}',
  'ANY /files/<path:rest>',
  'PAGE /blog/[[...slug]]',
  'GET /^articles/(?P<year>[0-9]{4})/$',
  'GET /photos/:id(.:format)',
].map((name) => ({ name }));

test.each([
  ['GET /users/:id', 'GET /users/:id'],
  ['get /users/{userId}', 'GET /users/:id'],
  ['GET /users/42?full=1', 'GET /users/:id'],
  ['/users/me/', 'GET /users/me'],
  ['POST https://example.com/users/1/posts/hello', 'POST /users/{id}/posts/{slug}'],
  ['DELETE /files/a/b.txt', 'ANY /files/<path:rest>'],
  ['GET /blog', 'PAGE /blog/[[...slug]]'],
  ['GET /blog/2020/hello', 'PAGE /blog/[[...slug]]'],
  ['GET /articles/2020/', 'GET /^articles/(?P<year>[0-9]{4})/$'],
  ['GET /photos/7', 'GET /photos/:id(.:format)'],
  ['GET /', 'GET /'],
  ['POST /users/42', undefined],
  ['GET /users/42/more', undefined],
])('%s finds %s', (asked, name) => {
  expect(routesAmong(ROUTES, asked)).toEqual(name ? [{ name }] : []);
});

test('a route is listed, traced from by its URL, and reached by impact', async () => {
  const { ask } = await project({
    'app.ts': `import express from 'express';
function loadUser() {}
function showUser() {
  loadUser();
}
const app = express();
app.get('/users/:id', showUser);
`,
  });
  expect(await ask('routes', {})).toContain('GET /users/:id  app.ts:7  -> showUser app.ts:3');
  expect(await ask('trace', { from: 'GET /users/42', to: 'loadUser' })).toContain(
    'trace GET /users/:id -> loadUser: 2 hops',
  );
  expect(await ask('callers', { symbol: 'showUser' })).toMatch(/: 1 use .*app\.ts:7 {2}GET \/users\/:id/s);
  expect(await ask('impact', { symbol: 'loadUser', depth: 1 })).toContain('Routes in app.ts: GET /users/:id (7)');
});

test('a request is not led to a route of which a part is unknown', async () => {
  const { ask } = await project({
    'app.js': `import express from 'express';
function serve() {}
for (const name of globalThis.names) express().get(\`/rest/\${name}\`, serve);
export const ping = () => fetch('/rest/ping');
`,
  });
  expect(await ask('routes')).toContain('GET /rest/{?}');
  expect(await ask('callees', { symbol: 'ping' })).not.toContain('-> GET /rest');
});

test('routes and status name the declared web frameworks that are not read', async () => {
  const { ask } = await project({
    'package.json': '{\n"keywords": ["sails"],\n"dependencies": { "@hapi/hapi": "^21.0.0", "express": "^5.0.0" } }',
    Gemfile: '# gem "grape"\ngem "sinatra"\n',
    'api/requirements.txt': 'Falcon>=4\r\nbottleneck\r\n',
    'composer.json': '{ "require": { "slim/slim": "^4.0" } }',
    'go.mod': 'module m\nrequire github.com/kataras/iris/v12 v12.2.0 // indirect\n',
    'app.js': 'export const start = () => {};',
  });
  for (const answer of [await ask('routes'), await ask('status')]) {
    const [, named] = answer.match(/Routes are not read for: (.*)/);
    expect(named.split(', ').sort()).toEqual([
      'Falcon (api/requirements.txt:1)',
      'Sinatra (Gemfile:2)',
      'Slim (composer.json:1)',
      'hapi (package.json:3)',
    ]);
  }
});
