import fc from 'fast-check';
import { expect, test } from 'vitest';
import { withEntry, withoutEntry } from '../../src/install/edit.js';
import { json } from '../../src/install/formats/json.js';
import { markdown } from '../../src/install/formats/markdown.js';
import { toml } from '../../src/install/formats/toml.js';
import { yaml } from '../../src/install/formats/yaml.js';

const KEYS = ['servers', 'codegraph'];
const ENTRY = { command: 'C:\\Program Files\\né "x"\\node', args: ['a b', '${w}'], env: { A: '1' } };

const TEXTS = [
  [json, '{}'],
  [json, '{ /* c */ }\n'],
  [json, '{"a":1}'],
  [json, '{"servers":{"x":{}}}'],
  [json, '{\n  "servers": {}\n}\n'],
  [json, '{\n  "servers": null\n}\n'],
  [json, '{\n  "servers": {\n    // c, d\n  },\n}\n'],
  [json, '{\n  "servers": {\n    "x": 1, // c\n  }\n}\n'],
  [json, '{\n  "servers": {\n    "x": 1 /* , c */ }\n}\n'],
  [json, '{\n  "servers": {\n    "x": 1 // c\n    // d\n\n  }\n}\n'],
  [json, '{\n  "servers": 1,\n  "servers": {\n    "codegraph": { "url": "u" }, // c\n    "x": 1\n  }\n}\n'],
  [toml, ''],
  [toml, 'a = 1 # c'],
  [toml, 'a = """\n[servers.codegraph]\n"""\nb = [\n  [1], # c\n]\nd = 2020-01-01\ne = 9007199254740993\n'],
  [toml, '[servers."codegraph"]\nurl = "u"\n\n[servers.codegraph.env]\nB = "2"\n\n# c\n[x]\na = 1\n'],
  [toml, '[servers]\ncodegraph = { url = "u" }\nx.command = "x" # c\n'],
  [toml, 'servers = { x = { command = "x" } } # c\n'],
  [toml, 'servers.x.command = "x"\n'],
  [yaml, ''],
  [yaml, '# c'],
  [yaml, '---\na: |\n  text\n\n# c\n...\n'],
  [yaml, 'servers:\na: 1\n'],
  [yaml, 'servers: # c\n  # d\na: 1\n'],
  [yaml, 'servers: {} # c\n'],
  [yaml, 'servers: { x: { command: x } }\n'],
  [yaml, 'a: &a\n- 1\nservers:\n  x:\n    args: *a\n    b:\n    - 1 # c\n    # d\n'],
  [yaml, 'servers:\n  codegraph:\n    url: u\n  # c\n  x: {}\n'],
];

const variants = (text) => (text.includes('\n') ? [text, text.replaceAll('\n', '\r\n')] : [text]);

test.each(TEXTS.flatMap(([format, text]) => variants(text).map((each) => [format.name, each, format])))(
  '%s %j takes the entry and gives it up, even after another edit',
  (_, text, format) => {
    const added = withEntry(format, text, KEYS, ENTRY);
    expect(format.parse(added.text).servers.codegraph).toEqual(ENTRY);
    const comments = (it) => it.match(/(#|\/\/|\/\*) [,cd]/g);
    expect(comments(added.text)).toEqual(comments(text));
    if (text.includes('\r')) expect(added.text).not.toMatch(/(?<!\r)\n/);
    expect(withoutEntry(format, added.text, KEYS, added.undo)).toBe(text);
    const note = format === json ? '// later\n' : '# later\n';
    const later = withoutEntry(format, note + added.text, KEYS, added.undo);
    expect(later.trimEnd()).toBe((note + text).trimEnd());
  },
);

test.each([
  [json, '[]'],
  [json, '{"servers": []}'],
  [json, '{"a": 1} x'],
  [toml, 'servers = 1'],
  [toml, 'a = '],
  [yaml, 'servers:\n  - x\n'],
  [yaml, 'a: &a\n  x: 1\nservers: *a\n'],
  [yaml, 'a: 1\n---\nb: 2\n'],
  [markdown, '<!-- codegraph:start -->\nno end\n'],
])('refused: %# %j', (format, text) => {
  expect(() => withEntry(format, text, KEYS, ENTRY)).toThrow();
});

test('servers added after ours stay, with the table that we made', () => {
  for (const format of [json, toml, yaml]) {
    const added = withEntry(format, '', KEYS, ENTRY);
    const more = withEntry(format, added.text, ['servers', 'x'], { command: 'x' }).text;
    expect(withoutEntry(format, more, KEYS, added.undo).trimStart()).toBe(
      format.set('', ['servers', 'x'], { command: 'x' }),
    );
  }
});

test('prose around a block is kept to the byte, with no record of the edit', () => {
  const prose = fc.array(fc.constantFrom('a', '# b', '\n', '\n\n', ' ')).map((parts) => parts.join(''));
  const holds = (text) => withoutEntry(markdown, markdown.set(text, ['codegraph'], 'x\ny'), ['codegraph']) === text;
  fc.assert(fc.property(prose, holds), { seed: 1, numRuns: 300 });
});
