import { readFileSync } from 'node:fs';
import { setFlagsFromString } from 'node:v8';
import { gunzipSync } from 'node:zlib';
import { Language, Parser } from 'web-tree-sitter';
import { builtFile } from '../assets.js';
import type { FactsBuilder } from '../facts/builder.js';
import { noteLayout } from './layout.js';
import { parseAroundFaults, type Reading } from './recovery.js';
import { Runtime } from './runtime.js';
import { type Parse, StuckError, type SyntaxNode, type SyntaxTree } from './syntax.js';
import { withinTimeLimit } from './time-limit.js';
import { DEEPEST_NESTING, TreeReader } from './tree-reader.js';

declare const WebAssembly: { Module: new (bytes: Uint8Array) => object };

let started: Promise<Runtime> | undefined;
const parsers = new Map<string, Promise<Parse>>();

/**
 * Keeps the engine's optimising compiler off one module. Whether hot functions are optimised is fixed for a module
 * when it is made, so that flag can be put back; the other only concerns modules that were made without it.
 */
function loadUnoptimised(bytes: Uint8Array): Language {
  setFlagsFromString('--no-wasm-tier-up');
  setFlagsFromString('--no-wasm-dynamic-tiering');
  try {
    return Language.loadSync(new WebAssembly.Module(bytes));
  } finally {
    setFlagsFromString('--wasm-dynamic-tiering');
  }
}

export function grammarBytes(grammar: string): Uint8Array {
  return gunzipSync(readFileSync(builtFile(`grammars/${grammar}.wasm.gz`)), { chunkSize: 2 ** 20 });
}

async function loadGrammar(grammar: string, isOptimised: boolean): Promise<Parse> {
  started ??= Runtime.start();
  const runtime = await started;
  const bytes = grammarBytes(grammar);
  const language = isOptimised ? await Language.load(bytes) : loadUnoptimised(bytes);
  const parser = new Parser().setLanguage(language);
  const reader = new TreeReader(runtime.memory, language);
  return (text, original = text) => {
    runtime.load(text);
    // An abandoned parse would otherwise be resumed.
    parser.reset();
    const tree = withinTimeLimit(() => parser.parse(text));
    if (!tree) throw new StuckError('it found no way past a syntax error');
    try {
      return reader.read(tree.rootNode.id, original);
    } finally {
      tree.delete();
    }
  };
}

/** The parser of a grammar named in scripts/grammars.json, loaded on first use. */
export function parserFor(grammar: string, { isOptimised = true } = {}): Promise<Parse> {
  const parser = parsers.get(grammar) ?? loadGrammar(grammar, isOptimised);
  parsers.set(grammar, parser);
  return parser;
}

/** Gives the builder a tree's comments, layout and problems. */
export function adoptTree(facts: FactsBuilder, tree: SyntaxTree): SyntaxNode {
  const { root, comments, errors, tooDeepAt } = tree;
  const { source } = facts;
  source.comments = comments;
  noteLayout(facts.layout, tree);
  if (tooDeepAt !== undefined)
    facts.problem ??= `nested deeper than the limit of ${DEEPEST_NESTING} at line ${source.lineAt(tooDeepAt)}`;
  if (errors[0]) facts.problem ??= `syntax error at line ${source.lineAt(errors[0].start)}`;
  return root;
}

/** Parses the builder's file, or `text` in its place: a copy of the same length with parts blanked or respelled. */
export async function parseFile(
  facts: FactsBuilder,
  grammar: string,
  text = facts.source.text,
  reading?: Reading,
): Promise<SyntaxNode> {
  return adoptTree(facts, parseAroundFaults(await parserFor(grammar), text, reading));
}
