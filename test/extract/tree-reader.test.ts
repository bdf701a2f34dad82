// The tree is read straight from the parser's memory. This holds that reading to the library's own.
import { readFileSync } from 'node:fs';
import { setFlagsFromString } from 'node:v8';
import { expect, test } from 'vitest';
import { Language, type Node, Parser } from 'web-tree-sitter';
import { grammarBytes, parserFor } from '../../src/extract/parser.js';
import type { SyntaxNode } from '../../src/extract/syntax.js';
import { languageOf } from '../../src/languages/registry.js';
import { loadCases } from '../support/marker-case.js';

setFlagsFromString('--liftoff-only');
const grammars = Object.keys(JSON.parse(readFileSync(new URL('../../scripts/grammars.json', import.meta.url), 'utf8')));
const sources = loadCases().flatMap(({ files }) => Object.entries(files));

const ours = (node: SyntaxNode): unknown[] => [node.type, node.field, node.start, node.end, node.children.map(ours)];

function theirs(node: Node, field = ''): unknown[] {
  const children = node.children.flatMap((child, i) =>
    child.isNamed && !/(^|_)comment$/.test(child.type) ? [theirs(child, node.fieldNameForChild(i) ?? '')] : [],
  );
  return [node.type, field, node.startIndex, node.endIndex, children];
}

test.each(grammars)('%s trees equal the library’s', async (grammar) => {
  const parse = await parserFor(grammar);
  const parser = new Parser().setLanguage(await Language.load(grammarBytes(grammar)));
  const own = sources.filter(([path]) => languageOf(path)?.name === grammar.replace('_', ''));
  // Text in another language is full of errors, which have shapes of their own.
  for (const [, text] of [...own.slice(0, 10), ...sources.slice(0, 3)]) {
    expect(ours(parse(text).root)).toEqual(theirs(parser.parse(text)?.rootNode as Node));
  }
});
