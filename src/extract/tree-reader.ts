// Copies a tree out of the parser's memory. Through the library's cursor this costs half as much as the parse
// itself, so the structures are read directly. Their layout is that of the pinned version of web-tree-sitter:
// test/extract/tree-reader.test.ts compares the result with the cursor's, for every grammar.
import type { Language } from 'web-tree-sitter';
import { NO_NODES, SyntaxNode, type SyntaxTree } from './syntax.js';

/** Front ends recurse, so depth is bounded by their stack. Hand-written code stays under a tenth of this. */
export const DEEPEST_NESTING = 800;

const LANGUAGE = { aliasLength: 36, fieldSlices: 64, fieldEntries: 68, metadata: 72, publicSymbols: 76, aliases: 84 };
const HEAP_NODE = { padding: 4, size: 16, childCount: 36, symbol: 40, flags: 44, production: 66 };
const HEAP_FLAG = { visible: 1, extra: 4, missing: 512 };
const INLINE_FLAG = { inline: 1, visible: 2, extra: 8, missing: 32 };
const SUBTREE_SIZE = 8;
const ERROR_SYMBOL = 0xffff;
const PUNCTUATION = new Set(['(', ')', '{', '}', ',', ';', '"', "'", '`']);

enum Treatment {
  Named,
  Token,
  Dropped,
  Comment,
}

/** A subtree whose children are still to be read. */
interface Pending {
  children: number;
  left: number;
  production: number;
  /** How many children that are not extras have been read. */
  step: number;
  /** In bytes, before the next child's padding. */
  offset: number;
  /** The nearest visible node, and the field that a hidden subtree hands down. */
  node: SyntaxNode;
  field: string;
  depth: number;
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
    const tree: SyntaxTree = { root: top, comments: [], errors: [], tooDeepAt: undefined };
    const stack: Pending[] = [];
    let parent: Pending | undefined = {
      children: root,
      left: 1,
      production: 0,
      step: 0,
      offset: 0,
      node: top,
      field: '',
      depth: 0,
    };
    while (parent) {
      if (parent.left-- === 0) {
        parent = stack.pop();
        continue;
      }
      const at: number = parent.children;
      parent.children += SUBTREE_SIZE;
      const word: number = view.getUint32(at, true);
      const isInline = (word & INLINE_FLAG.inline) !== 0;
      const bits = isInline ? INLINE_FLAG : HEAP_FLAG;
      const flags = isInline ? word : view.getUint16(word + HEAP_NODE.flags, true);
      const before: number = parent.offset;
      const start = before + (isInline ? view.getUint8(at + 6) : view.getUint32(word + HEAP_NODE.padding, true));
      parent.offset = start + (isInline ? view.getUint8(at + 7) : view.getUint32(word + HEAP_NODE.size, true));
      const end = parent.offset;
      let symbol = isInline ? (word >> 8) & 0xff : view.getUint16(word + HEAP_NODE.symbol, true);
      let isVisible = (flags & bits.visible) !== 0;
      let field = '';
      if (!(flags & bits.extra)) {
        field = parent.field;
        if (parent.production) {
          const alias = view.getUint16(aliases + 2 * (parent.production * aliasLength + parent.step), true);
          if (alias) symbol = alias;
          isVisible ||= alias !== 0;
          field = this.fieldsOf(parent.production)[parent.step] || field;
        }
        parent.step++;
      }
      if (symbol === ERROR_SYMBOL || flags & bits.missing) tree.errors.push({ start: start >> 1, end: end >> 1 });

      let { node, depth }: Pending = parent;
      if (isVisible) {
        const treatment = symbol === ERROR_SYMBOL ? Treatment.Named : (this.treatments[symbol] ?? this.learn(symbol));
        if (treatment === Treatment.Comment) tree.comments.push({ start: start >> 1, end: end >> 1 });
        if (treatment === Treatment.Comment || treatment === Treatment.Dropped) continue;
        if (++depth > DEEPEST_NESTING) {
          tree.tooDeepAt ??= start >> 1;
          continue;
        }
        const type = symbol === ERROR_SYMBOL ? 'ERROR' : (this.types[symbol] as string);
        const child = new SyntaxNode(type, field, start >> 1, end >> 1, node === top ? undefined : node, text);
        if (treatment === Treatment.Token) {
          if (node.tokens === NO_NODES) node.tokens = [child];
          else node.tokens.push(child);
        } else if (node.children === NO_NODES) node.children = [child];
        else node.children.push(child);
        node = child;
        field = '';
      }
      const left: number = isInline ? 0 : view.getUint32(word + HEAP_NODE.childCount, true);
      if (left === 0) continue;
      stack.push(parent);
      const production = view.getUint16(word + HEAP_NODE.production, true);
      parent = { children: word - left * SUBTREE_SIZE, left, production, step: 0, offset: before, node, field, depth };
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
    const named = /(^|_)comment$/.test(type) ? Treatment.Comment : Treatment.Named;
    this.types[symbol] = type;
    this.treatments[symbol] = isNamed ? named : PUNCTUATION.has(type) ? Treatment.Dropped : Treatment.Token;
    return this.treatments[symbol];
  }

  private fieldsOf(production: number): string[] {
    const known = this.fieldsByProduction[production];
    if (known) return known;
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
