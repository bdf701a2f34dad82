import { expect, test } from 'vitest';
import { routesAmong } from '../../src/query/routes.js';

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
