// Copies a tree out of the parser's memory. Through the library's cursor this costs half as much as the parse
// itself, so the structures are read directly. Their layout is that of the pinned version of web-tree-sitter:
// test/extract/tree-reader.test.ts compares the result with the cursor's, for every grammar.

import type { Language } from 'web-tree-sitter';
import { tellsLayout } from './layout.js';
import { SyntaxNode, type SyntaxTree } from './syntax.js';

/** Front ends recurse, so depth is bounded by their stack. Hand-written code stays under a tenth of this. */
export const DEEPEST_NESTING = 800;

const LANGUAGE = { aliasLength: 36, fieldSlices: 64, fieldEntries: 68, metadata: 72, publicSymbols: 76, aliases: 84 };

/** Offsets in a subtree that has a structure of its own. A small leaf is packed into its reference instead. */
enum Heap {
  Padding = 4,
  Size = 16,
  ChildCount = 36,
  Symbol = 40,
  Flags = 44,
  Production = 66,
}

enum HeapFlag {
  Visible = 1,
  Extra = 4,
  Missing = 512,
}

enum InlineFlag {
  Inline = 1,
  Visible = 2,
  Extra = 8,
  Missing = 32,
}

const SUBTREE_SIZE = 8;
const ERROR_SYMBOL = 0xffff;
const PUNCTUATION = new Set(['(', ')', '{', '}', ',', ';', '"', "'", '`']);

enum Treatment {
  Named,
  Marked,
  Token,
  Dropped,
  Comment,
}

/** A subtree whose children are still to be read. There is one for each depth, used again and again. */
class Pending {
  children = 0;
  left = 0;
  production = 0;
  /** How many children that are not extras have been read. */
  step = 0;
  /** In bytes, before the next child's padding. */
  offset = 0;
  /** The field that a hidden subtree hands down. */
  field = '';
  depth = 0;
  /** Of a visible subtree: where its children and its tokens start in the lists being gathered. Otherwise -1. */
  firstChild = -1;
  firstToken = -1;
  inner: Pending | undefined = undefined;

  /** `node` is the nearest visible one. */
  constructor(
    readonly outer: Pending | undefined,
    public node: SyntaxNode,
  ) {}
}

/** Most lists have one or two nodes, for which a literal is much quicker than `slice`. */
function taken(nodes: SyntaxNode[], from: number, to: number): SyntaxNode[] {
  if (to - from > 2) return nodes.slice(from, to);
  return to - from === 1 ? [nodes[from] as SyntaxNode] : [nodes[from] as SyntaxNode, nodes[from + 1] as SyntaxNode];
}

export class TreeReader {
  private readonly types: string[] = [];
  private readonly treatments: Treatment[] = [];
  private readonly fieldsByProduction: (string[] | undefined)[] = [];
  private readonly address: number;
  private view: DataView;

  constructor(
    private readonly memory: { buffer: ArrayBuffer },
    private readonly language: Language,
  ) {
    this.address = (language as unknown as { 0: number })[0];
    this.view = new DataView(memory.buffer);
  }

  /** `root` is the address of the root's subtree, which the library calls the node's id. */
  read(root: number, text: string): SyntaxTree {
    if (this.view.buffer !== this.memory.buffer) this.view = new DataView(this.memory.buffer);
    const { view } = this;
    const aliases = this.pointer(LANGUAGE.aliases);
    const aliasLength = view.getUint16(this.address + LANGUAGE.aliasLength, true);
    const top = new SyntaxNode('', '', 0, text.length, undefined, text);
    const tree: SyntaxTree = { root: top, comments: [], marked: [], errors: [], tooDeepAt: undefined };
    const { treatments, types, fieldsByProduction } = this;
    const words = new Uint32Array(view.buffer);
    const halves = new Uint16Array(view.buffer);
    // Gathered here, each node's lists are made once and at their exact length.
    const children: SyntaxNode[] = [];
    const tokens: SyntaxNode[] = [];
    let childCount = 0;
    let tokenCount = 0;
    let parent: Pending | undefined = new Pending(undefined, top);
    parent.children = root;
    parent.left = 1;
    parent.firstChild = parent.firstToken = 0;
    while (parent) {
      if (parent.left-- === 0) {
        const { node, firstChild, firstToken }: Pending = parent;
        if (firstChild >= 0) {
          if (childCount > firstChild) node.children = taken(children, firstChild, childCount);
          if (tokenCount > firstToken) node.tokens = taken(tokens, firstToken, tokenCount);
          childCount = firstChild;
          tokenCount = firstToken;
        }
        parent = parent.outer;
        continue;
      }
      const at: number = parent.children >>> 2;
      parent.children += SUBTREE_SIZE;
      const word: number = words[at] as number;
      const before: number = parent.offset;
      let start = before;
      let end = before;
      let symbol = 0;
      let left = 0;
      let isVisible = false;
      let isExtra = false;
      let isMissing = false;
      if (word & InlineFlag.Inline) {
        const lengths = halves[2 * at + 3] as number;
        start += lengths & 0xff;
        end = start + (lengths >> 8);
        symbol = (word >> 8) & 0xff;
        isVisible = (word & InlineFlag.Visible) !== 0;
        isExtra = (word & InlineFlag.Extra) !== 0;
        isMissing = (word & InlineFlag.Missing) !== 0;
      } else {
        const flags = halves[(word + Heap.Flags) >>> 1] as number;
        start += words[(word + Heap.Padding) >>> 2] as number;
        end = start + (words[(word + Heap.Size) >>> 2] as number);
        symbol = halves[(word + Heap.Symbol) >>> 1] as number;
        left = words[(word + Heap.ChildCount) >>> 2] as number;
        isVisible = (flags & HeapFlag.Visible) !== 0;
        isExtra = (flags & HeapFlag.Extra) !== 0;
        isMissing = (flags & HeapFlag.Missing) !== 0;
      }
      parent.offset = end;
      let field = '';
      if (!isExtra) {
        const { production, step }: Pending = parent;
        field = parent.field;
        if (production) {
          const alias = halves[(aliases >>> 1) + production * aliasLength + step] as number;
          if (alias) symbol = alias;
          isVisible ||= alias !== 0;
          field = (fieldsByProduction[production] ?? this.learnFields(production))[step] || field;
        }
        parent.step++;
      }
      if (symbol === ERROR_SYMBOL || isMissing) tree.errors.push({ start: start >> 1, end: end >> 1 });

      let { node, depth }: Pending = parent;
      if (isVisible) {
        const treatment = symbol === ERROR_SYMBOL ? Treatment.Named : (treatments[symbol] ?? this.learn(symbol));
        if (treatment === Treatment.Comment) tree.comments.push({ start: start >> 1, end: end >> 1 });
        if (treatment === Treatment.Comment || treatment === Treatment.Dropped) continue;
        if (++depth > DEEPEST_NESTING) {
          tree.tooDeepAt ??= start >> 1;
          continue;
        }
        const type = symbol === ERROR_SYMBOL ? 'ERROR' : (types[symbol] as string);
        node = new SyntaxNode(type, field, start >> 1, end >> 1, node === top ? undefined : node, text);
        if (treatment === Treatment.Token) tokens[tokenCount++] = node;
        else children[childCount++] = node;
        if (treatment === Treatment.Marked) tree.marked.push(node);
        field = '';
      }
      if (left === 0) continue;
      parent.inner ??= new Pending(parent, node);
      parent = parent.inner;
      parent.children = word - left * SUBTREE_SIZE;
      parent.left = left;
      parent.production = halves[(word + Heap.Production) >>> 1] as number;
      parent.step = 0;
      parent.offset = before;
      parent.node = node;
      parent.field = field;
      parent.depth = depth;
      parent.firstChild = isVisible ? childCount : -1;
      parent.firstToken = tokenCount;
    }
    tree.root = top.first ?? top;
    return tree;
  }

  private pointer(offset: number): number {
    return this.view.getUint32(this.address + offset, true);
  }

  private learn(symbol: number): Treatment {
    const shown = this.view.getUint16(this.pointer(LANGUAGE.publicSymbols) + 2 * symbol, true);
    // As a key, the name becomes the engine's one copy of it, so that comparing it with a literal is a pointer test.
    const [type = ''] = Object.keys({ [this.language.types[shown] ?? '']: true });
    const isNamed = this.view.getUint8(this.pointer(LANGUAGE.metadata) + 3 * symbol + 1) !== 0;
    const named = /(^|_)comment$/.test(type)
      ? Treatment.Comment
      : tellsLayout(type)
        ? Treatment.Marked
        : Treatment.Named;
    this.types[symbol] = type;
    this.treatments[symbol] = isNamed ? named : PUNCTUATION.has(type) ? Treatment.Dropped : Treatment.Token;
    return this.treatments[symbol];
  }

  private learnFields(production: number): string[] {
    const { view } = this;
    const fields: string[] = [];
    if (this.language.fieldCount > 0) {
      const slice = this.pointer(LANGUAGE.fieldSlices) + 4 * production;
      let entry = this.pointer(LANGUAGE.fieldEntries) + 4 * view.getUint16(slice, true);
      for (let left = view.getUint16(slice + 2, true); left > 0; left--, entry += 4) {
        const [name = ''] = Object.keys({ [this.language.fields[view.getUint16(entry, true)] ?? '']: true });
        const isInherited = view.getUint8(entry + 3) !== 0;
        if (!isInherited) fields[view.getUint8(entry + 2)] ||= name;
      }
    }
    this.fieldsByProduction[production] = fields;
    return fields;
  }
}
