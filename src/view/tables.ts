// The graph as the page's tables.
import { CONFIDENCES, EDGE_KINDS, SYMBOL_KINDS } from '../facts/graph.js';
import type { Graph } from '../query/ask.js';
import { isDependence } from '../query/whole-graph.js';
import { mannerOfUse, ruleInWords } from '../render/rows.js';
import { clip } from '../render/text.js';
import type { GraphEdge, GraphFile, GraphSymbol } from '../store/rows.js';
import type { EdgeTable, FileTable, SymbolTable } from './page-data.js';

const LONGEST_SIGNATURE = 160;

function numbered(numbers: Map<string, number>, key: string, add: () => void): number {
  let at = numbers.get(key);
  if (at === undefined) {
    at = numbers.size;
    numbers.set(key, at);
    add();
  }
  return at;
}

/** Numbers files, symbols, edges, lists and words in the order in which they are met. */
export class Tables {
  readonly files: FileTable = { path: [], lines: [], symbol: [] };
  readonly symbols: SymbolTable = {
    name: [],
    kind: [],
    file: [],
    parent: [],
    line: [],
    lines: [],
    signature: [],
    isTest: [],
    isLocal: [],
  };
  readonly edges: EdgeTable = {
    from: [],
    to: [],
    kind: [],
    confidence: [],
    rule: [],
    manner: [],
    isDependence: [],
    file: [],
    line: [],
  };
  readonly lists: number[][] = [];
  readonly words: string[] = [];
  readonly #files = new Map<number, number>();
  readonly #symbols = new Map<number, number>();
  readonly #edges = new Map<string, number>();
  readonly #lists = new Map<string, number>();
  readonly #words = new Map<string, number>();

  constructor(private readonly graph: Graph) {}

  file(file: GraphFile): number {
    let at = this.#files.get(file.row);
    if (at === undefined) {
      at = this.files.path.push(file.path) - 1;
      this.#files.set(file.row, at);
      this.files.lines.push(file.lines);
      this.files.symbol[at] = this.symbol(this.graph.reader.symbolAt(file, 0));
    }
    return at;
  }

  symbol(symbol: GraphSymbol): number {
    const file = this.file(symbol.home);
    const known = this.#symbols.get(symbol.row);
    if (known !== undefined) return known;
    const around = this.graph.reader.parentOf(symbol);
    const parent = around ? this.symbol(around) : -1;
    const { symbols } = this;
    this.#symbols.set(symbol.row, symbols.name.length);
    symbols.kind.push(SYMBOL_KINDS.indexOf(symbol.kind));
    symbols.file.push(file);
    symbols.parent.push(parent);
    symbols.line.push(symbol.line);
    symbols.lines.push(symbol.endLine - symbol.startLine + 1);
    symbols.signature.push(clip(symbol.signature, LONGEST_SIGNATURE));
    symbols.isTest.push(Number(symbol.isTest));
    symbols.isLocal.push(Number(symbol.isLocal));
    return symbols.name.push(symbol.qualifiedName) - 1;
  }

  edge(edge: GraphEdge): number {
    const { from, to, kind, confidence, rule, file, line, column, access } = edge;
    const home = this.file(this.graph.reader.fileAt(file) ?? from.home);
    const [source, target, reason] = [this.symbol(from), this.symbol(to), this.word(rule)];
    return numbered(this.#edges, `${source} ${target} ${home} ${line} ${column} ${kind} ${reason} ${access}`, () => {
      const { edges } = this;
      edges.from.push(source);
      edges.to.push(target);
      edges.kind.push(EDGE_KINDS.indexOf(kind));
      edges.confidence.push(CONFIDENCES.indexOf(confidence));
      edges.rule.push(reason);
      const plain = kind === 'bridges' ? ruleInWords(edge.rule) : kind === 'calls' ? '' : kind;
      edges.manner.push(this.word(mannerOfUse(edge) || plain));
      edges.isDependence.push(Number(isDependence(edge)));
      edges.file.push(home);
      edges.line.push(line);
    });
  }

  /** Equal lists are kept once: the overrides of one method share its callers, and neighbours their routes. */
  list(rows: readonly number[]): number {
    return numbered(this.#lists, rows.join(), () => this.lists.push(rows.map((row, at) => row - (rows[at - 1] ?? 0))));
  }

  private word(text: string): number {
    return numbered(this.#words, text, () => this.words.push(text));
  }
}
