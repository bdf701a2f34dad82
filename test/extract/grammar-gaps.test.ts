// Code that a grammar, or our respelling for it, trips over.
import { expect, test } from 'vitest';
import { indexed, rowsOf } from '../sync/support.js';

test('a Kotlin file with several annotations of its own parses whole', async () => {
  const index = await indexed({
    'Tools.kt': '@file:JvmName("Tools")\n@file:Suppress("unused")\n\npackage tools\n\nfun sharpen() {}\n',
  });
  expect(rowsOf(index, 'SELECT state, reason FROM files')).toEqual([{ state: 'indexed', reason: null }]);
});

test.each(['ts', 'js'])('a variable named `using` parses in a .%s file, and so does the keyword', async (extension) => {
  const text = `const using = new Map();
using.clear();
const size = (using.get(1)?.length ?? 0);
console.log(using, [using], { using });
`;
  const index = await indexed({ [`name.${extension}`]: text, [`keyword.${extension}`]: 'using file = open();\n' });
  expect(rowsOf(index, "SELECT path, reason FROM files WHERE state != 'indexed'")).toEqual([]);
});

test.each(['@Mark', '@Mark(a, b)', '@Mark(a)\n', '@Mark(a b'])('a Kotlin file may end in %j', async (end) => {
  const index = await indexed({ 'Cut.kt': `fun whole() {}\nval last = 1\n${end}` });
  expect(rowsOf(index, "SELECT line FROM symbols WHERE name = 'whole'")).toEqual([{ line: 1 }]);
});

test('syntax that is newer than its grammar parses whole', async () => {
  const index = await indexed({
    'defer.ts':
      'import defer * as ns from "x";\nexport * from "b" with { type: "json" };\nexport type * as t from "y";\n',
    'variance.ts': 'interface A<in out T> { x: T }\nclass B { static accessor x = 1 }\n',
    'tagged.ts': 'const rows = sql<{ a: 1 }>`x`;\ntype K = keyof import("x").T;\n',
    'members.ts': 'interface A {\n  a: string\n  in: string\n}\n',
    'nulls.dart': 'var a = [?b];\nvar s = #[];\nclass A { abstract final int x; }\n',
    'Guard.kt':
      'val a = $$"x $a"\nfun f(a: Any) = when (a) {\n  is B if a.c -> 1\n  else -> 2\n}\ncontext(a: B) fun g() {}\n',
    'Given.scala': 'object A {\n  given [T: Ord] => Ord[List[T]]:\n    def f = 1\n}\n',
    'Unsafe.swift': 'func f() { return unsafe g(a) }\nclass A { isolated deinit {} }\n',
    'Patterns.java': 'import module java.base;\nclass A { void f() { switch (a) { case B.C(var d) -> {} } } }\n',
    'safe.rs': 'unsafe extern "C" { pub safe fn f(); }\nfn g(raw: u8) { h(&raw); try!(a); }\n',
    'members.cc': 'int f(A* a, Options o = {}) { return (a->*method)(new const char*[2]); }\n',
    'blocks.rb': 'def box(&)\n  tag.div class: "a", &\nend\ndef other; end\n',
    'Available.m': 'void f(void) { if (@available(iOS 13.0, *)) { g(); } }\n',
  });
  expect(rowsOf(index, "SELECT path, reason FROM files WHERE state != 'indexed'")).toEqual([]);
});
