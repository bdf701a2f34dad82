// The page's tables as objects: a tree of folders, files and symbols, with the uses between them.
import {
  CONFIDENCES,
  type Confidence,
  EDGE_KINDS,
  type EdgeKind,
  SYMBOL_KINDS,
  type SymbolKind,
} from '../../facts/graph.js';
import type { AnswerTable, PageChange, PageData } from '../page-data.js';

export interface Item {
  kind: SymbolKind | 'folder';
  /** The path of a folder or a file, or the qualified name of a symbol. */
  name: string;
  /** Of the folder or the file. */
  path: string;
  line: number;
  /** A folder's are those of its files. */
  lines: number;
  productLines: number;
  parent?: Item;
  children: Item[];
  /** For a folder: nothing but tests is in it. */
  isTest: boolean;
  isLocal: boolean;
  /** Its position among the symbols; -1 for a folder. */
  row: number;
  incoming: Use[];
  outgoing: Use[];
}

export interface Use {
  from: Item;
  to: Item;
  kind: EdgeKind;
  confidence: Confidence;
  rule: string;
  /** What it is, when it is no plain call: `renders`, `write`, `celery job`. */
  manner: string;
  /** A map counts it. */
  isDependence: boolean;
  file: string;
  line: number;
}

/** What the command line says of a symbol. */
export interface Answer
  extends Record<'callers' | 'through' | 'callees' | 'guessedCallers' | 'guessedCallees', Use[]>,
    Record<'references' | 'overrides' | 'heldBy' | 'dispatches' | 'routes', Item[]>,
    Record<'unknownCalls' | 'unknownUses', number> {}

export function baseName(path: string): string {
  return path.slice(path.lastIndexOf('/') + 1);
}

export function isSymbol({ kind }: Item): boolean {
  return kind !== 'folder' && kind !== 'file';
}

/** An item and everything in it. */
export function within(item: Item, found: Item[] = []): Item[] {
  found.push(item);
  for (const child of item.children) within(child, found);
  return found;
}

/** From the root down to the item. */
export function lineage(item: Item): Item[] {
  return item.parent ? [...lineage(item.parent), item] : [item];
}

export function groupBy<T, K>(items: Iterable<T>, keyOf: (item: T) => K): Map<K, T[]> {
  const groups = new Map<K, T[]>();
  for (const item of items) {
    const key = keyOf(item);
    const group = groups.get(key);
    if (group) group.push(item);
    else groups.set(key, [item]);
  }
  return groups;
}

export class Model {
  readonly root: Item;
  readonly symbols: Item[] = [];
  /** Folders and files. */
  readonly paths = new Map<string, Item>();
  private readonly uses: Use[] = [];
  private readonly changes: Map<number | undefined, PageChange>;

  constructor(readonly data: PageData) {
    const { files, symbols, edges, words } = data;
    this.changes = new Map(data.branch?.changes.map((change) => [change.symbol, change]));
    this.root = this.folder('');
    for (const [row, name] of symbols.name.entries()) {
      const file = symbols.file[row] ?? 0;
      const path = files.path[file] ?? '';
      const kind = SYMBOL_KINDS[symbols.kind[row] ?? 0] ?? 'variable';
      const parent = this.symbols[symbols.parent[row] ?? -1] ?? this.folderAround(path);
      const lines = (kind === 'file' ? files.lines[file] : symbols.lines[row]) ?? 1;
      const isTest = symbols.isTest[row] === 1;
      const item: Item = {
        kind,
        name,
        path,
        line: symbols.line[row] ?? 1,
        lines,
        productLines: isTest ? 0 : lines,
        parent,
        children: [],
        isTest,
        isLocal: symbols.isLocal[row] === 1,
        row,
        incoming: [],
        outgoing: [],
      };
      this.symbols.push(item);
      parent.children.push(item);
      if (kind !== 'file') continue;
      this.paths.set(path, item);
      for (let folder: Item | undefined = parent; folder; folder = folder.parent) {
        folder.lines += lines;
        folder.productLines += item.productLines;
        folder.isTest &&= isTest;
      }
    }
    for (let at = 0; at < edges.from.length; at++) {
      const use: Use = {
        from: this.symbol(edges.from[at]),
        to: this.symbol(edges.to[at]),
        kind: EDGE_KINDS[edges.kind[at] ?? 0] ?? 'references',
        confidence: CONFIDENCES[edges.confidence[at] ?? 0] ?? 'inferred',
        rule: words[edges.rule[at] ?? 0] ?? '',
        manner: words[edges.manner[at] ?? 0] ?? '',
        isDependence: edges.isDependence[at] === 1,
        file: files.path[edges.file[at] ?? 0] ?? '',
        line: edges.line[at] ?? 1,
      };
      this.uses.push(use);
      use.from.outgoing.push(use);
      use.to.incoming.push(use);
    }
  }

  symbol(row = -1): Item {
    return this.symbols[row] ?? this.root;
  }

  answerAbout({ row }: Item): Answer {
    const { answers, lists } = this.data;
    const listed = <T>(name: keyof AnswerTable, table: readonly T[]): T[] => {
      let at = 0;
      return (lists[answers[name][row] ?? -1] ?? []).map((step) => {
        at += step;
        return table[at] as T;
      });
    };
    return {
      callers: listed('callers', this.uses),
      through: listed('through', this.uses),
      callees: listed('callees', this.uses),
      guessedCallers: listed('guessedCallers', this.uses),
      guessedCallees: listed('guessedCallees', this.uses),
      references: listed('references', this.symbols),
      overrides: listed('overrides', this.symbols),
      heldBy: listed('heldBy', this.symbols),
      dispatches: listed('dispatches', this.symbols),
      routes: listed('routes', this.symbols),
      unknownCalls: answers.unknownCalls[row] ?? 0,
      unknownUses: answers.unknownUses[row] ?? 0,
    };
  }

  /** What the branch did to a symbol. The members of an added class came with it. */
  changeOf(item: Item): PageChange | undefined {
    const around = item.parent && this.changeOf(item.parent);
    return this.changes.get(item.row) ?? (around?.change === 'added' ? around : undefined);
  }

  private folderAround(path: string): Item {
    return this.folder(path.slice(0, Math.max(0, path.lastIndexOf('/'))));
  }

  private folder(path: string): Item {
    const known = this.paths.get(path);
    if (known) return known;
    const parent = path ? this.folderAround(path) : undefined;
    const folder: Item = {
      kind: 'folder',
      name: path || this.data.project,
      path,
      line: 0,
      lines: 0,
      productLines: 0,
      parent,
      children: [],
      isTest: true,
      isLocal: false,
      row: -1,
      incoming: [],
      outgoing: [],
    };
    parent?.children.push(folder);
    this.paths.set(path, folder);
    return folder;
  }
}
