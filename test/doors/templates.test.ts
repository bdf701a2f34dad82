import { expect, test } from 'vitest';
import { contentsOf, freshContentsOf, write } from '../sync/support.js';
import { project } from './shop.js';

const lines = (...all: string[]) => `${all.join('\n')}\n`;

const GARDEN = {
  'requirements.txt': 'flask\n',
  'garden.py': lines(
    'from flask import Flask, render_template',
    'app = Flask(__name__)',
    '@app.get("/")',
    'def index():',
    '    return render_template("plots/index.html")',
    '@app.get("/kind/<kind>")',
    'def by_kind(kind):',
    '    return render_template("plots/" + kind)',
    '@app.post("/clear")',
    'def clear():',
    '    dig()',
    'def dig(): pass',
    '@app.template_filter()',
    'def area(plot): pass',
    'class Plot:',
    '    def weeds(self): pass',
  ),
  'static/menu.js': lines('export class Menu {', '  toggle() {}', '}'),
  'templates/plots/index.html': lines(
    '<form action="{{ url_for("clear") }}">{{ 1|area }}</form>',
    '<a data-action="menu#toggle">{{ plot.weeds() }}</a>',
    '{{ attribute(plot, "weeds") }}',
    '{# weeds #}',
  ),
  'templates/plots/spare.html': 'Spare\n',
};

test('a word of a template that yields no edge is a possible use, in any language', async () => {
  const { ask } = await project(GARDEN);
  const weeds = await ask('callers', { symbol: 'Plot.weeds' });
  expect(weeds).toMatch(/Possible: templates\/plots\/index\.html:2\b/);
  expect(weeds).toMatch(/Possible: templates\/plots\/index\.html:3\b/);
  expect(weeds).toMatch(/comments or prose: templates\/plots\/index\.html:4$/m);
  expect(await ask('callers', { symbol: 'Menu.toggle' })).toMatch(/Possible: templates\/plots\/index\.html:2\b/);
  expect(await ask('unused', {})).not.toMatch(/weeds|toggle|area/);
});

test('a template is asked for by its path, and a name that is put together may mean it', async () => {
  const { ask } = await project(GARDEN);
  expect(await ask('callers', { symbol: 'templates/plots/index.html' })).toMatch(/^garden\.py:5 {2}index /m);
  const spare = await ask('callers', { symbol: 'plots/spare.html' });
  expect(spare).toContain('no known use, 1 possible');
  expect(spare).toContain('Possible: garden.py:8');
  expect(await ask('impact', { symbol: 'area' })).toContain('GET /');
});

test('a link leads on from its template, but showing the template runs no handler', async () => {
  const { ask } = await project(GARDEN);
  expect(await ask('callers', { symbol: 'clear' })).toMatch(/^templates\/plots\/index\.html:1 .*route link/m);
  expect(await ask('trace', { from: 'plots/index.html', to: 'dig' })).toContain('2 hops');
  expect(await ask('trace', { from: 'index', to: 'dig' })).toContain('no path');
  expect(await ask('impact', { symbol: 'dig' })).not.toMatch(/index/);
});

test('an HTML file is a template only while its framework is declared, also under a watcher', async () => {
  const { root, index, ask } = await project({ ...GARDEN, 'requirements.txt': 'requests\n' });
  index.watch({});
  for (let round = 0; round < 3; round++) await index.catchUp();
  expect(await ask('callers', { symbol: 'area' })).toContain('a file that is not parsed');
  write(root, { 'requirements.txt': 'flask\n' });
  while ((await index.catchUp()).pending.length > 0);
  expect(await ask('callers', { symbol: 'area' })).toContain('template filter');
  expect(contentsOf(index)).toEqual(await freshContentsOf(GARDEN));
});
