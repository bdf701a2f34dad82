import { describe, expect, test } from 'vitest';
import { project } from './shop.js';

const lines = (...all: string[]) => `${all.join('\n')}\n`;
const placesOf = (sites) => sites.map(({ file, line }) => `${file}:${line}`);

describe('callers', () => {
  test('shows code in a file that is not parsed as possible, and prose as a mention', async () => {
    const { ask } = await project({
      'cart.rb': lines('class Cart', '  def grand_total; end', 'end', '# grand_total is rounded'),
      'views/cart.slim': 'p = cart.grand_total\n',
      'README.md': 'Call grand_total.\n',
    });
    const text = await ask('callers', { symbol: 'Cart.grand_total' });
    expect(text).toContain('no known use, 1 possible');
    expect(text).toContain('Possible: views/cart.slim:1  p = cart.grand_total  a file that is not parsed');
    const json = JSON.parse(await ask('callers', { symbol: 'Cart.grand_total', json: true }));
    expect([json.isComplete, placesOf(json.mentions)]).toEqual([false, ['README.md:1', 'cart.rb:4']]);
  });

  test('takes neither a broken region nor an interpolation for a mention', async () => {
    const { ask } = await project({
      'a.ts': 'export function tally() {}\n',
      'b.ts': lines("import { tally } from './a';", 'export const s = `tally ${tally()}`;'),
      'c.ts': 'class { ) ] tally @ ( = ;\n',
    });
    const json = JSON.parse(await ask('callers', { symbol: 'tally', json: true }));
    expect([placesOf(json.uses), placesOf(json.possible), placesOf(json.mentions)]).toEqual([
      ['b.ts:2', 'b.ts:1'],
      ['c.ts:1'],
      ['b.ts:2'],
    ]);
  });

  test('counts the files that it leaves unread for a very common name, and reads them all for JSON', async () => {
    const long = `{{tally}}${'\n'.repeat(600_000)}`;
    const { ask } = await project({ 'a/a.py': 'def tally(): pass\n', 'a/near.hbs': long, 'b/far.hbs': long });
    const text = await ask('callers', { symbol: 'tally' });
    expect(text).toMatch(/^callers tally .*1 possible.*1 file not searched/);
    expect(text).toContain('a/near.hbs:1');
    expect(text).toContain('only the nearest files were searched');
    const json = JSON.parse(await ask('callers', { symbol: 'tally', json: true }));
    expect([placesOf(json.possible), json.notSearched]).toEqual([['a/near.hbs:1', 'b/far.hbs:1'], []]);
  });

  test('reads every file, and knows a local of the same name', async () => {
    const pages = Object.fromEntries(Array.from({ length: 90 }, (_, n) => [`p${n}.hbs`, '{{tally}}\n']));
    const { ask } = await project({
      ...pages,
      'a.py': lines('def tally(): pass', 'def f(tally):', '    return tally + 1'),
    });
    const json = JSON.parse(await ask('callers', { symbol: 'tally', json: true }));
    expect([json.possible.length, placesOf(json.namesakes)]).toEqual([90, ['a.py:2', 'a.py:3']]);
    expect(await ask('callers', { symbol: 'tally' })).toMatch(/\n74 more possible: /);
  });

  test('finds a name in unspaced prose, and answers for each name of a line', async () => {
    const { ask } = await project({
      'a.rb': 'class A\n  attr_reader :left_side, :right_side\nend\n',
      'a.md': '运行left_side的方法\n',
    });
    expect(await ask('callers', { symbol: 'a.rb:2' })).toMatch(/A.left_side .*prose: a.md:1\ncallers A.right_side/s);
  });

  test("does not put a member down to a library's supertype or field", async () => {
    const { ask } = await project({
      'a.py': lines(
        'from lib import Base, request',
        'class User(Base):',
        '    def is_editor(self): pass',
        'def f(): request.user.is_editor()',
      ),
    });
    expect(await ask('callers', { symbol: 'is_editor' })).toContain('Possible: a.py:4');
  });

  test('says who outside may call it, as node and impact do', async () => {
    const { ask } = await project({
      'a.py': lines(
        'import click, threading',
        '@click.command()',
        'def sweep(): pass',
        'class W(threading.Thread):',
        '    def __len__(self): pass',
      ),
    });
    for (const question of ['callers', 'node', 'impact'])
      expect(await ask(question, { symbol: 'sweep' })).toContain('may be registered by @click.command() at a.py:2');
    expect(await ask('callers', { symbol: 'W.__len__' })).toContain('python calls it by convention');
  });

  test.each([
    ['a.kt', 'data class Pet(val name: String)\nfun f(pet: Pet) {\n  Pet(name = "Rex")\n  pet.copy(name = "Max")\n}\n'],
    [
      'a.scala',
      'case class Pet(name: String)\nobject O { def f(pet: Pet) = {\n  Pet(name = "Rex")\n  pet.copy(name = "Max")\n} }\n',
    ],
    [
      'a.cs',
      'record Pet(string name);\nclass O { void F(Pet pet) {\n  var a = new Pet(name: "Rex");\n  var b = pet with { name = "Max" };\n} }\n',
    ],
    ['a.py', 'class Pet:\n    name: str\npet = Pet(name="Rex")\npet.name = "Max"\n'],
    ['a.swift', 'struct Pet { var name: String }\nfunc f() {\n  var pet = Pet(name: "Rex")\n  pet.name = "Max"\n}\n'],
    [
      'a.dart',
      "class Pet { String name; Pet({this.name}); }\nvoid f() {\n  var pet = Pet(name: 'Rex');\n  pet.name = 'Max';\n}\n",
    ],
    [
      'a.ts',
      'interface Pet { name: string }\nfunction f() {\n  const pet: Pet = { name: "Rex" };\n  pet.name = "Max";\n}\n',
    ],
    [
      'a.go',
      'package p; type Pet struct{ name string }\nfunc f() {\n  pet := Pet{name: "Rex"}\n  pet.name = "Max"\n}\n',
    ],
    ['a.rs', 'struct Pet { name: u8 }\nfn f() {\n  let mut pet = Pet { name: 1 };\n  pet.name = 2;\n}\n'],
    ['a.c', 'struct Pet { int name; };\nvoid f(void) {\n  struct Pet pet = { .name = 1 };\n  pet.name = 2;\n}\n'],
  ])('knows both ways to fill a field in %s', async (file, text) => {
    const { ask } = await project({ [file]: text });
    const json = JSON.parse(await ask('callers', { symbol: 'Pet.name', access: 'write', json: true }));
    expect(placesOf(json.uses).filter((place) => !place.endsWith(':1'))).toEqual([`${file}:3`, `${file}:4`]);
  });

  test.each([
    ['a.ts', 'class C { n = 0; f() {\nthis.n = 1;\nthis.n += 1;\nreturn this.n;\n} }\n'],
    ['a.java', 'class C { int n; int f() {\nn = 1;\nn++;\nreturn n;\n} }\n'],
    ['a.php', '<?php class C { public $n; function f() {\n$this->n = 1;\n$this->n++;\nreturn $this->n;\n} }\n'],
    ['a.rb', 'class C; attr_accessor :n; def f\nself.n = 1\nself.n += 1\nself.n\nend; end\n'],
    ['a.luau', 'local C = { n = 0 }; function C.f()\nC.n = 1\nC.n += 1\nreturn C.n\nend\n'],
    ['a.pas', 'program P; var n: Integer; begin\nn := 1;\nN += 1;\nWriteLn(n);\nend.\n'],
  ])('tells reads from writes in %s', async (file, text) => {
    const { ask } = await project({ [file]: text });
    const linesOf = async (access) =>
      JSON.parse(await ask('callers', { symbol: 'n', access, json: true }))
        .uses.map(({ line }) => line)
        .sort();
    expect([await linesOf('write'), await linesOf('read')]).toEqual([
      [2, 3],
      [3, 4],
    ]);
  });

  test('counts a call through an implementation, and tells overloads apart', async () => {
    const { ask } = await project({
      'A.java': lines(
        'interface Feeder { void feed(); }',
        'class Bowl implements Feeder { public void feed() {}',
        '  void fill(int n) {}',
        '  void fill(String s) {} }',
        'class Shop { void f(Bowl b) { b.feed(); b.fill("x"); } }',
      ),
    });
    expect(await ask('callers', { symbol: 'Feeder.feed' })).toMatch(/complete.*A.java:5 .* through Bowl.feed/s);
    expect(await ask('callers', { symbol: 'Bowl.fill' })).toContain('the overload at 4');
  });

  test('finds a library by its origin, and a variable of the environment', async () => {
    const { ask } = await project({
      'a.py': lines(
        'import os',
        'from pikepdf import open as load',
        'def f():',
        '    return load(os.getenv("PDF_HOME"))',
      ),
      'b.js': lines("import _ from 'lodash';", 'export const g = () => _.get(process.env.PDF_HOME);'),
      '.env.example': 'PDF_HOME=/srv/hidden\n',
    });
    expect(await ask('callers', { symbol: 'pikepdf.open' })).toContain('a.py:4  f  return load(');
    expect(await ask('callers', { symbol: 'lodash' })).toContain('b.js:2  g');
    const text = await ask('callers', { symbol: 'PDF_HOME' });
    expect(text).toMatch(/3 uses; complete.*a.py:4.*b.js:2.*\.env.example:1/s);
    expect(text).not.toContain('hidden');
  });
});

describe('grep', () => {
  const files = {
    'queue.ts': lines(
      'export const maxRetry = 3;',
      'export function run(retries: number) {',
      '  return retries < maxRetry && again();',
      '}',
      'function again() {',
      '  return run(maxRetry);',
      '}',
    ),
    'deploy/app.yml': 'MAX_RETRY: 5\npassword: hunter2hunter2\n',
    'queue.test.ts': '// retries\n',
    'slow.txt': `${'a'.repeat(60)}!\n`,
  };

  test('puts lines under their function, with the edges among those', async () => {
    const { ask } = await project(files);
    const text = await ask('grep', { pattern: 'retries|max_?retry', ignoreCase: true });
    expect(text).toMatch(/queue.ts:2-4 {2}run {2}\(<- again; .*\n {2}2 export function run/);
    expect(text).toMatch(/deploy\/app.yml\n {2}1 MAX_RETRY: 5\nTests: 1 line in queue.test.ts:1/);
    expect(await ask('grep', { pattern: 'run(max', fixed: true, filter: '*.ts' })).toContain(': 1 line in 1 file');
  });

  test('cannot be used to find a secret', async () => {
    const { ask } = await project(files);
    expect(await ask('grep', { pattern: 'hunter2' })).toContain('no line of any text file matches');
  });

  test('refuses a bad pattern, and stops one that backtracks', async () => {
    const { ask } = await project(files);
    await expect(ask('grep', { pattern: 'run(' })).rejects.toThrow('no regular expression');
    await expect(ask('grep', { pattern: '^(a+)+$' })).rejects.toThrow('backtracks');
  });
});
