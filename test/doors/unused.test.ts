import { expect, test } from 'vitest';
import { project } from './shop.js';

const lines = (...all: string[]) => `${all.join('\n')}\n`;

async function unusedIn(files) {
  const { ask } = await project(files);
  const json = JSON.parse(await ask('unused', { json: true }));
  const names = (symbols) => symbols.map(({ qualifiedName }) => qualifiedName);
  return [names(json.unused), names(json.usedByDeadCode), names(json.usedByTests), json.files];
}

const APP = lines(
  'from flask import Flask',
  'from . import a, b',
  'app = Flask(__name__)',
  '@app.get("/")',
  'def home(): return a.used_here()',
);

test('parts dead code from what only dead code or only tests use', async () => {
  expect(
    await unusedIn({
      'shop/app.py': APP,
      'shop/a.py': lines(
        'def used_here(): pass',
        'def old_report(): old_row(); old_report()',
        'def old_row(): pass',
        'def for_tests(): pass',
      ),
      'shop/b.py': '',
      'shop/old_mail.py': 'class OldMail:\n    def send_all(self): pass\n',
      'tests/test_a.py': 'from shop.a import for_tests\ndef test_it(): for_tests()\n',
    }),
  ).toEqual([['old_report', 'OldMail'], ['old_row'], ['for_tests'], ['shop/old_mail.py']]);
});

test('keeps what a string, a template, a library or a name built in parts may reach', async () => {
  const [unused] = await unusedIn({
    'shop/app.py': APP,
    'shop/a.py': lines(
      'from django.views import View',
      'def used_here(kind): return globals()[f"visit_{kind}"], "by_string"',
      'def visit_call(): pass',
      'def by_string(): pass',
      'def by_template(): pass',
      'class Mixin:',
      '    def get_context_data(self): pass',
      '    def tally_rows(self): pass',
      'class Page(Mixin, View): pass',
    ),
    'shop/page.mako': '${by_template()}\n',
  });
  expect(unused).toEqual(['Mixin.tally_rows']);
});

test("keeps a library's public interface, however the language marks it", async () => {
  const [unused] = await unusedIn({
    'go.mod': 'module m\n',
    'a.go': lines('package m', 'func Open() {}', 'func stale() {}'),
    'lib/__init__.py': 'from .core import handed_on\n',
    'lib/core.py': lines('def handed_on(): pass', 'def in_manual(): pass', 'def forgotten(): pass'),
    'docs/api.rst': '.. autofunction:: in_manual\n',
  });
  expect(unused).toEqual(['stale', 'forgotten']);
});

test('lists a method and its overrides together, and only if none is called', async () => {
  const [unused] = await unusedIn({
    'A.java': lines(
      'interface Store { void putAll(); void dropAll(); }',
      'class Disk implements Store { public void putAll() {} public void dropAll() {} }',
      'class A { public static void main(String[] a) { new Disk().putAll(); } }',
    ),
  });
  expect(unused).toEqual(['Store.dropAll', 'Disk.dropAll']);
});

test('an export is no use, unless an importer takes the module whole', async () => {
  const [unused, usedByDeadCode] = await unusedIn({
    'index.js': lines(
      "const { liveOne } = require('./lib/a');",
      "import { liveTwo } from './lib/b.mjs';",
      "require('some-library').register(require('./lib/c'), liveOne(), liveTwo());",
    ),
    'lib/a.js': lines(
      'function liveOne() {}',
      'function inObject() {}',
      'function assignedLater() {}',
      'module.exports = {',
      '  liveOne,',
      '  inObject,',
      '};',
      'module.exports.assignedLater = assignedLater;',
    ),
    'lib/b.mjs': lines('function liveTwo() {}', 'function inList() {}', 'export { liveTwo, inList };'),
    'lib/c.js': lines('function onStart() {}', 'module.exports = { onStart };'),
  });
  expect([unused, usedByDeadCode]).toEqual([['inObject', 'assignedLater', 'inList'], []]);
});

test("a string that names one member does not keep the module's others", async () => {
  const [unused] = await unusedIn({
    'shop/app.py': `${APP}app.load("shop.auth.TokenBackend")\n`,
    'shop/a.py': 'def used_here(): pass\n',
    'shop/b.py': '',
    'shop/auth.py': lines('class TokenBackend: pass', 'def old_login(): pass'),
  });
  expect(unused).toEqual(['old_login']);
});
