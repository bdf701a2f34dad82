import { describe, expect, test } from 'vitest';
import { write } from '../sync/support.js';
import { project } from './shop.js';

const testsOf = async ({ ask }, args) => (await ask('affected', { ...args, quiet: true })).split('\n').filter(Boolean);
const chosen = async (files, ...changed) => testsOf(await project(files), { files: changed });

describe('the order of tests', () => {
  const TAX = {
    'tax.ts': 'export function rate() {\n  return 1;\n}\nexport function exempt() {\n  return 2;\n}\n',
    'bill.ts':
      'import { rate } from "./tax";\nexport function due() {\n  return rate();\n}\nexport function title() {}\n',
    'a.test.ts': 'import { title } from "./bill";\ntitle();\n',
    'b.test.ts': 'import { due } from "./bill";\ndue();\n',
    'c.test.ts': 'import { rate } from "./tax";\nrate();\n',
    'd.test.ts': 'import { exempt } from "./tax";\nexempt();\n',
  };

  test('is callers, then their callers, then importers, each with its reason', async () => {
    const text = await (await project(TAX)).ask('affected', { files: ['tax.ts'] });
    expect(text.split('\n').slice(1, 3).sort()).toEqual(['c.test.ts  calls rate', 'd.test.ts  calls exempt']);
    expect(text.split('\n').slice(3)).toEqual(['b.test.ts  calls due; depth 2', 'a.test.ts  through bill.ts; depth 2']);
  });

  test('starts from the edited symbols with --since, and drops no test', async () => {
    const tax = await project(TAX);
    write(tax.root, { 'tax.ts': TAX['tax.ts'].replace('1', '3') });
    expect(await testsOf(tax, { since: 'HEAD' })).toEqual(['c.test.ts', 'b.test.ts', 'd.test.ts', 'a.test.ts']);
  });

  test("puts a file's namesake early, even with no edge", async () => {
    const order = await chosen({ ...TAX, 'tax.test.ts': 'spawn("tax");\n' }, 'tax.ts');
    expect(order.indexOf('tax.test.ts')).toBeGreaterThanOrEqual(0);
    expect(order.indexOf('tax.test.ts')).toBeLessThan(order.indexOf('a.test.ts'));
  });
});

test('a far importer is selected only if loading does something, or if no test is nearer', async () => {
  const chain = (top, near) => ({
    'a.ts': `export function a() {}\n${top}`,
    'b.ts': 'import "./a";\n',
    'c.ts': 'import "./b";\n',
    'far.test.ts': 'import "./c";\n',
    'typed.test.ts': 'import type {\n  Missing,\n} from "./b";\n',
    ...(near && { 'near.test.ts': 'import { a } from "./a";\na();\n' }),
  });
  expect(await chosen(chain('', true), 'a.ts')).toEqual(['near.test.ts']);
  expect(await chosen(chain('process.on("exit", a);\n', true), 'a.ts')).toEqual(['near.test.ts', 'far.test.ts']);
  expect(await chosen(chain('', false), 'a.ts')).toEqual(['far.test.ts']);
});

test('the callers of a function that the edit removed are selected', async () => {
  const files = {
    'go.mod': 'module shop\n',
    'tax.go': 'package shop\n\nfunc Rate() {}\n',
    'bill.go': 'package shop\n\nfunc Due() { Rate() }\n',
    'bill_test.go': 'package shop\n\nfunc TestDue() { Due() }\n',
  };
  const shop = await project(files);
  write(shop.root, { 'tax.go': 'package shop\n' });
  expect(await testsOf(shop, { since: 'HEAD' })).toEqual(['bill_test.go']);
});

test("a view selects the tests that request it, and no other route's or the front end's", async () => {
  const request = (path) =>
    `from django.test import TestCase\n\nclass T(TestCase):\n    def test_it(self):\n        self.client.get("${path}")\n`;
  const site = await project({
    'requirements.txt': 'django\n',
    'shop/__init__.py': '',
    'shop/urls.py':
      'from django.urls import path\nfrom shop import settings, home\n\nurlpatterns = [path("api/prefs", settings.show), path("api/home", home.index)]\n',
    'shop/settings.py': 'def show(request):\n    pass\n',
    'shop/home.py': 'def index(request):\n    pass\n',
    'tests/test_a.py': request('/api/prefs'),
    'tests/test_b.py': request('/api/home'),
    'web/package.json': '{}\n',
    'web/prefs.ts': 'export function load() {\n  return fetch("/api/prefs");\n}\n',
    'web/prefs.spec.ts': 'import { load } from "./prefs";\nload();\n',
  });
  expect(await site.ask('impact', { symbol: 'show' })).toContain('web/prefs.ts');
  const text = await site.ask('affected', { files: ['shop/settings.py'] });
  expect(text.split('\n').slice(1)).toEqual([expect.stringMatching(/^tests\/test_a\.py {2}requests .*api\/prefs/)]);
});

test('what settings name in a string selects the tests of the package', async () => {
  const files = {
    'requirements.txt': '',
    'site/settings.py': 'MIDDLEWARE = ["site.guard.LoginGuard"]\n',
    'site/guard.py': 'class LoginGuard:\n    pass\n',
    'tests/test_a.py': 'def test_a():\n    pass\n',
  };
  expect(await chosen(files, 'site/guard.py')).toEqual(['tests/test_a.py']);
});

test('helpers, fixtures and vendored tests are no tests', async () => {
  const files = {
    'package.json': '{}\n',
    'test/plain.js': 'require("./shared").check();\n',
    'test/shared.js': 'exports.check = () => {\n  test("a", () => {});\n};\n',
    'test/queries/dom.js': 'import { screen } from "@testing-library/dom";\nexport const find = () => screen;\n',
    'test/fixtures/app/a.test.js': 'test("a", () => {});\n',
    'third_party/lib/b.test.js': 'test("b", () => {});\n',
    'test/vendor/c.test.js': 'test("c", () => {});\n',
  };
  expect((await chosen(files, 'package.json')).sort()).toEqual(['test/plain.js', 'test/vendor/c.test.js']);
});

test('a suite that is not parsed is chosen by names and text, and the answer says so', async () => {
  const store = await project({
    'src/t_hash.c': 'void hsetCommand(void) {}\n',
    'tests/unit/hash.tcl': 'test {fields} { r hlen h }\n',
    'tests/unit/expire.tcl': 'test {ttl} { r hset h a 1 }\n',
    'tests/unit/list.tcl': 'test {push} { r lpush l 1 }\n',
    'tests/support/util.tcl': 'proc fill {} { r hset h a 1 }\n',
  });
  const text = await store.ask('affected', { files: ['src/t_hash.c'] });
  expect(text).toContain('2 of 3 test files');
  expect(text).toContain('tests/unit/hash.tcl  named after t_hash.c');
  expect(text).toContain('tests/unit/expire.tcl  holds "hset"');
  expect(text).toContain('names and text alone: 3 test files in Tcl');
  expect(await testsOf(store, { files: ['tests/unit/list.tcl'] })).toEqual(['tests/unit/list.tcl']);
});

test('a template selects the tests that render or name it; a link to a view does not run the view', async () => {
  const site = await project({
    'requirements.txt': 'django\n',
    'shop/urls.py':
      'from django.urls import path\nfrom shop import home, about\n\nurlpatterns = [path("home", home.index), path("about", about.show, name="about")]\n',
    'shop/home.py':
      'from django.shortcuts import render\n\ndef index(request):\n    return render(request, "home.html")\n',
    'shop/about.py': 'def show(request):\n    pass\n',
    'shop/templates/home.html': '{% include "menu.html" %}\n',
    'shop/templates/menu.html': '<a href="{% url \'about\' %}">About</a>\n',
    'shop/templates/404.html': 'Gone\n',
    'tests/test_a.py':
      'from django.test import TestCase\n\nclass T(TestCase):\n    def test_it(self):\n        self.client.get("/home")\n',
    'tests/test_b.py': 'SOURCE = "{% include \'menu.html\' %}"\n',
    'tests/test_c.py': 'def test_c():\n    pass\n',
  });
  const of = async (path) => (await testsOf(site, { files: [path] })).sort();
  expect(await of('shop/templates/menu.html')).toEqual(['tests/test_a.py', 'tests/test_b.py']);
  expect(await of('shop/about.py')).toEqual([]);
  expect(await of('shop/templates/404.html')).toHaveLength(3);
});

test('code that only a library reaches selects the tests of its package, and dead code none', async () => {
  const site = await project({
    'composer.json': '{}\n',
    'app/Kernel.php': '<?php\nclass Kernel extends \\Lib\\Http {\n  protected $middleware = [Session::class];\n}\n',
    'app/Session.php': '<?php\nclass Session {}\n',
    'app/Dead.php': '<?php\nclass Dead {}\n',
    'tests/PageTest.php': '<?php\nclass PageTest {}\n',
  });
  expect(await testsOf(site, { files: ['app/Session.php'] })).toEqual(['tests/PageTest.php']);
  expect(await testsOf(site, { files: ['app/Dead.php'] })).toEqual([]);
});
