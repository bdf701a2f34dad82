import {
  ACCESSES,
  CONFIDENCES,
  EDGE_KINDS,
  type EdgeKind,
  FileFlag,
  SYMBOL_KINDS,
  SymbolFlag,
  UNRESOLVED_REASONS,
} from '../facts/graph.js';
import {
  compareEdges,
  compareSymbols,
  compareText,
  compareUnresolved,
  fileRowOf,
  type GraphEdge,
  type GraphFile,
  GraphSymbol,
  SYMBOL_COLUMNS,
  type SymbolRow,
  type UnresolvedSite,
} from './rows.js';
import { ROWS_PER_FILE } from './schema.js';
import type { Database, SqlValue, Statement } from './sqlite.js';

type EdgeRow = [
  id: number,
  kind: number,
  source: number,
  target: number,
  line: number,
  col: number,
  confidence: number,
  rule: number,
  access: number,
  origin: string | null,
];
type UnresolvedRow = [id: number, kind: number, source: number, name: string, line: number, col: number, number];

const DISPATCHES = EDGE_KINDS.indexOf('dispatches');
/** Of a file, an import is a use too. */
const IS_USE = `(kind NOT IN (${EDGE_KINDS.indexOf('imports')}, ${DISPATCHES}) OR target % ${ROWS_PER_FILE} = 0)`;

// Rows cross into JavaScript several times faster as one JSON text than as an object each.
const EDGES =
  'SELECT json_group_array(json_array(id, kind, source, target, line, col, confidence, rule, access, origin)) v FROM edges';
const UNRESOLVED =
  'SELECT json_group_array(json_array(id, kind, source, name, line, col, reason)) v FROM unresolved_refs';
const SYMBOLS = `SELECT json_group_array(json_object(${SYMBOL_COLUMNS.replace(/\w+/g, "'$&', $&")})) v FROM symbols`;
const FILES = `SELECT json_group_array(json_object('row', id, 'path', path, 'language', language, 'flags', flags,
  'state', state, 'reason', reason, 'lines', lines, 'hash', hash)) v FROM files`;

/** A long-lived reader starts afresh once it holds this many symbols and edges. */
const ROWS_KEPT = 300_000;

interface Connection {
  statements: Map<string, Statement>;
  lasting: Map<string, unknown>;
  version?: string;
  reader?: GraphReader;
}

const connections = new WeakMap<Database, Connection>();

function rangeOf(file: GraphFile): [number, number] {
  return [file.row * ROWS_PER_FILE, (file.row + 1) * ROWS_PER_FILE - 1];
}

/** One state of the index. What it has read is remembered for as long as that state lasts. Every list is sorted. */
export class GraphReader {
  readonly #files = new Map<number, GraphFile>();
  readonly #paths = new Map<string, GraphFile>();
  readonly #named = new Map<string, readonly GraphSymbol[]>();
  readonly #symbols = new Map<number, GraphSymbol>();
  readonly #incoming = new Map<number, GraphEdge[]>();
  readonly #outgoing = new Map<number, GraphEdge[]>();
  readonly #memos = new Map<string, unknown>();
  #held = 0;

  private constructor(
    private readonly database: Database,
    private readonly statements: Map<string, Statement>,
    private readonly lasting: Map<string, unknown>,
  ) {}

  /** Call inside a read transaction, and use the result only there. */
  static of(database: Database): GraphReader {
    const connection: Connection = connections.get(database) ?? { statements: new Map(), lasting: new Map() };
    connections.set(database, connection);
    const fresh = new GraphReader(database, connection.statements, connection.lasting);
    const version = `${Object.values(fresh.row('PRAGMA data_version') ?? {})}:${fresh.value('SELECT total_changes() v')}`;
    if (!connection.reader || connection.version !== version) Object.assign(connection, { version, reader: fresh });
    const reader = connection.reader ?? fresh;
    reader.forgetIfFull();
    return reader;
  }

  /** Bounds memory. Symbols read before and after a call are equal in `row`, but no longer the same objects. */
  forgetIfFull(): void {
    if (this.#held < ROWS_KEPT) return;
    for (const cache of [this.#symbols, this.#named, this.#incoming, this.#outgoing, this.#memos]) cache.clear();
    this.#held = 0;
  }

  /** For the other readers in this folder. */
  statement(sql: string): Statement {
    let statement = this.statements.get(sql);
    if (!statement) {
      statement = this.database.prepare(sql);
      this.statements.set(sql, statement);
    }
    return statement;
  }

  /** The column `v` of the one row. */
  value<T>(sql: string, ...values: SqlValue[]): T {
    return this.row(sql, ...values)?.v as T;
  }

  /** The column `v` of the one row, which is a JSON array. */
  list<T>(sql: string, ...values: SqlValue[]): T[] {
    return JSON.parse(this.value<string>(sql, ...values)) as T[];
  }

  /** Works a value out once for this state of the index. */
  memo<T>(key: string, compute: () => T): T {
    if (!this.#memos.has(key)) this.#memos.set(key, compute());
    return this.#memos.get(key) as T;
  }

  /** A cache that outlives updates, and so must check each entry against the index. */
  cache<T>(key: string, create: () => T): T {
    if (!this.lasting.has(key)) this.lasting.set(key, create());
    return this.lasting.get(key) as T;
  }

  meta(): Record<string, string | undefined> {
    return this.memo('meta', () => JSON.parse(this.value('SELECT json_group_object(key, value) v FROM meta')));
  }

  /** Source files and manifests. */
  files(): GraphFile[] {
    return this.memo('files', () => this.sortedFiles(`NOT flags & ${FileFlag.Text}`));
  }

  /** The files that are searched and not parsed. */
  textFiles(): GraphFile[] {
    return this.memo('text files', () =>
      this.sortedFiles(`flags & ${FileFlag.Text} AND hash != '' AND state != 'ignored'`),
    );
  }

  /** Files that were skipped or only partly parsed. */
  troubledFiles(): GraphFile[] {
    return this.memo('troubled', () => this.sortedFiles("state IN ('partial', 'skipped')"));
  }

  fileAt(path: string): GraphFile | undefined {
    return this.#paths.get(path) ?? this.readFiles('WHERE path = ?', path)[0];
  }

  file(row: number): GraphFile {
    const file = this.#files.get(row) ?? this.readFiles('WHERE id = ?', row)[0];
    if (!file) throw new Error(`database disk image is malformed: no file ${row}`);
    return file;
  }

  /** By path. */
  filesIn(rows: readonly number[]): GraphFile[] {
    const missing = rows.filter((row) => !this.#files.has(row));
    if (missing.length > 1) this.readFiles('WHERE id IN (SELECT value FROM json_each(?))', JSON.stringify(missing));
    return rows.map((row) => this.file(row)).sort((a, b) => compareText(a.path, b.path));
  }

  symbol(row: number): GraphSymbol {
    const known = this.#symbols.get(row);
    if (known) return known;
    const [found] = this.list<SymbolRow>(`${SYMBOLS} WHERE id = ?`, row);
    if (!found) throw new Error(`database disk image is malformed: no symbol ${row}`);
    return this.adopt(found);
  }

  /** The symbol that a row only declares, or the row's own. */
  definition(row: number): GraphSymbol {
    return this.symbol(this.value<number | null>('SELECT merged_into v FROM symbols WHERE id = ?', row) ?? row);
  }

  /** The prototypes and further parts of a symbol. */
  declarationsOf(symbol: GraphSymbol): GraphSymbol[] {
    return this.list<SymbolRow>(`${SYMBOLS} WHERE merged_into = ?`, symbol.row)
      .map((row) => this.adopt(row))
      .sort(compareSymbols);
  }

  parentOf(symbol: GraphSymbol): GraphSymbol | undefined {
    return symbol.parentRow === undefined ? undefined : this.symbol(symbol.parentRow);
  }

  docOf(symbol: GraphSymbol): string {
    return this.value('SELECT doc v FROM symbols WHERE id = ?', symbol.row);
  }

  /** In any letter case. */
  symbolsNamed(name: string): GraphSymbol[] {
    let symbols = this.#named.get(name);
    if (!symbols) {
      symbols = this.readSymbols('name = ? COLLATE NOCASE', name);
      this.#named.set(name, symbols);
      this.#held++;
    }
    return [...symbols];
  }

  /** Like `symbolsNamed`, with the rows that only declare a symbol of another place. */
  declarationsNamed(name: string): GraphSymbol[] {
    return this.list<SymbolRow>(`${SYMBOLS} WHERE name = ? COLLATE NOCASE`, name)
      .map((row) => this.adopt(row))
      .sort(compareSymbols);
  }

  /** The symbols of a file whose lines hold `line`, the file's own among them. */
  symbolsAround(file: GraphFile, line: number): GraphSymbol[] {
    const where = 'id BETWEEN ? AND ? AND (parent IS NULL OR line = ? OR ? BETWEEN start_line AND end_line)';
    return this.readSymbols(where, ...rangeOf(file), line, line);
  }

  /** The file's own symbol is among them. */
  symbolsIn(file: GraphFile): GraphSymbol[] {
    return this.memo(`symbols ${file.row}`, () => this.readSymbols('id BETWEEN ? AND ?', ...rangeOf(file)));
  }

  /** Like `symbolsIn`, with the rows that only declare a symbol of another place. */
  declarationsIn(file: GraphFile): GraphSymbol[] {
    return this.list<SymbolRow>(`${SYMBOLS} WHERE id BETWEEN ? AND ?`, ...rangeOf(file))
      .map((row) => this.adopt(row))
      .sort(compareSymbols);
  }

  /** The symbols declared directly inside a function, without reading the rest of its file. */
  localsOf(symbol: GraphSymbol): GraphSymbol[] {
    const where = `id BETWEEN ? AND ? AND parent = ? AND flags & ${SymbolFlag.Local}`;
    return this.readSymbols(where, ...rangeOf(symbol.home), symbol.row % ROWS_PER_FILE);
  }

  /** The symbol in a slot of a file. A mere declaration stands for itself here. */
  symbolAt(file: GraphFile, slot: number): GraphSymbol {
    return this.symbol(file.row * ROWS_PER_FILE + slot);
  }

  routes(): GraphSymbol[] {
    return this.memo('routes', () => this.readSymbols('kind = ?', SYMBOL_KINDS.indexOf('route')));
  }

  tables(): GraphSymbol[] {
    return this.memo('tables', () => this.readSymbols('kind = ?', SYMBOL_KINDS.indexOf('table')));
  }

  incoming(symbol: GraphSymbol): GraphEdge[] {
    return this.edgesOf(this.#incoming, 'target = ?', symbol.row);
  }

  outgoing(symbol: GraphSymbol): GraphEdge[] {
    return this.edgesOf(this.#outgoing, 'source = ?', symbol.row);
  }

  /** The edges of one kind into a symbol, without reading the rest. */
  incomingOfKind(symbol: GraphSymbol, kind: EdgeKind): GraphEdge[] {
    const known = this.#incoming.get(symbol.row)?.filter((edge) => edge.kind === kind);
    return known ?? this.readEdges('target = ? AND kind = ?', symbol.row, EDGE_KINDS.indexOf(kind));
  }

  /** How many edges lead to a symbol, imports and dispatch aside. */
  useCount(symbol: GraphSymbol): number {
    return this.value(`SELECT count(*) v FROM edges WHERE target = ? AND ${IS_USE}`, symbol.row);
  }

  /** The `useCount` of each. That of a method includes those of the methods whose calls may arrive at it. */
  useCounts(symbols: readonly GraphSymbol[]): number[] {
    const sql = `SELECT json_group_array((
        WITH RECURSIVE used(id) AS (
          SELECT asked.value ->> 0
          UNION SELECT source FROM used CROSS JOIN edges ON target = used.id WHERE asked.value ->> 1 AND +kind = ${DISPATCHES})
        SELECT count(*) FROM used CROSS JOIN edges ON target = used.id
        WHERE ${IS_USE}
      ) ORDER BY asked.key) v FROM json_each(?) asked`;
    return this.list(sql, JSON.stringify(symbols.map(({ row, kind }) => [row, kind === 'method'])));
  }

  /** The edges that have both ends among these symbols, imports aside. */
  edgesAmong(symbols: Iterable<GraphSymbol>): GraphEdge[] {
    const rows = JSON.stringify([...symbols].map((symbol) => symbol.row));
    const among = 'IN (SELECT value FROM json_each(?))';
    const where = `source ${among} AND +target ${among} AND source != target AND kind != ?`;
    return this.readEdges(where, rows, rows, EDGE_KINDS.indexOf('imports'));
  }

  /** The edges whose sites stand in the file. */
  edgesIn(file: GraphFile): GraphEdge[] {
    return this.readEdges('id BETWEEN ? AND ?', ...rangeOf(file));
  }

  edgesOnLines(file: GraphFile, lines: readonly number[]): GraphEdge[] {
    const where = 'id BETWEEN ? AND ? AND line IN (SELECT value FROM json_each(?))';
    return this.readEdges(where, ...rangeOf(file), JSON.stringify(lines));
  }

  /** The other files that use anything in this one. */
  filesUsing(file: GraphFile): GraphFile[] {
    const sql = `SELECT json_group_array(DISTINCT id / ${ROWS_PER_FILE}) v FROM edges WHERE target BETWEEN ? AND ?`;
    return this.filesIn(this.list<number>(sql, ...rangeOf(file)).filter((row) => row !== file.row));
  }

  filesWithSymbolFlag(flag: number): Set<GraphFile> {
    const sql = `SELECT json_group_array(DISTINCT id / ${ROWS_PER_FILE}) v FROM symbols WHERE flags & ?`;
    return this.memo(`flag ${flag}`, () => new Set(this.list<number>(sql, flag).map((row) => this.file(row))));
  }

  unresolvedNamed(name: string): UnresolvedSite[] {
    return this.readUnresolved('name = ?', name);
  }

  unresolvedIn(file: GraphFile): UnresolvedSite[] {
    return this.memo(`unresolved ${file.row}`, () => this.readUnresolved('id BETWEEN ? AND ?', ...rangeOf(file)));
  }

  unresolvedImports(): UnresolvedSite[] {
    return this.memo('imports', () => this.readUnresolved('kind = ?', EDGE_KINDS.indexOf('imports')));
  }

  private row(sql: string, ...values: SqlValue[]): { v?: unknown } | undefined {
    // `all` runs the statement to its end, so that it holds no lock afterwards.
    return this.statement(sql).all(...values)[0] as { v?: unknown } | undefined;
  }

  private sortedFiles(condition: string): GraphFile[] {
    return this.readFiles(`WHERE ${condition}`).sort((a, b) => compareText(a.path, b.path));
  }

  private readFiles(where: string, ...values: SqlValue[]): GraphFile[] {
    return this.list<GraphFile>(`${FILES} ${where}`, ...values).map((file) => {
      const known = this.#files.get(file.row);
      if (known) return known;
      this.#files.set(file.row, file);
      this.#paths.set(file.path, file);
      return file;
    });
  }

  private adopt(row: SymbolRow): GraphSymbol {
    let symbol = this.#symbols.get(row.id);
    if (!symbol) {
      symbol = new GraphSymbol(row, this.file(fileRowOf(row.id)));
      this.#symbols.set(row.id, symbol);
      this.#held++;
    }
    return symbol;
  }

  private readSymbols(where: string, ...values: SqlValue[]): GraphSymbol[] {
    return this.list<SymbolRow>(`${SYMBOLS} WHERE ${where} AND merged_into IS NULL`, ...values)
      .map((row) => this.adopt(row))
      .sort(compareSymbols);
  }

  /** Reads in one statement those of the symbols that are not yet held. */
  private preload(rows: number[]): void {
    const missing = rows.filter((row) => !this.#symbols.has(row));
    if (missing.length < 3) return;
    const sql = `${SYMBOLS} WHERE id IN (SELECT value FROM json_each(?))`;
    for (const row of this.list<SymbolRow>(sql, JSON.stringify(missing))) this.adopt(row);
  }

  private edgesOf(cache: Map<number, GraphEdge[]>, where: string, row: number): GraphEdge[] {
    let edges = cache.get(row);
    if (!edges) {
      edges = this.readEdges(where, row);
      cache.set(row, edges);
      this.#held += edges.length;
    }
    return edges;
  }

  private readEdges(where: string, ...values: SqlValue[]): GraphEdge[] {
    const rules = this.memo<Record<number, string>>('rules', () =>
      JSON.parse(this.value('SELECT json_group_object(CAST(id AS TEXT), name) v FROM rules')),
    );
    const rows = this.list<EdgeRow>(`${EDGES} WHERE ${where}`, ...values);
    this.preload(rows.flatMap((row) => [row[2], row[3]]));
    return rows
      .map(([id, kind, source, target, line, column, confidence, rule, access, origin]) => ({
        kind: EDGE_KINDS[kind] ?? 'references',
        from: this.symbol(source),
        to: this.symbol(target),
        file: this.file(fileRowOf(id)).path,
        line,
        column,
        confidence: CONFIDENCES[confidence] ?? 'inferred',
        rule: rules[rule] ?? '',
        ...(origin === null ? {} : { origin }),
        access: access > 0 ? (ACCESSES[access] as GraphEdge['access']) : undefined,
      }))
      .sort(compareEdges);
  }

  private readUnresolved(where: string, ...values: SqlValue[]): UnresolvedSite[] {
    const rows = this.list<UnresolvedRow>(`${UNRESOLVED} WHERE ${where}`, ...values);
    this.preload(rows.map((row) => row[2]));
    this.#held += rows.length;
    return rows
      .map(([id, kind, source, name, line, column, reason]) => ({
        kind: EDGE_KINDS[kind] ?? 'references',
        from: this.symbol(source),
        name,
        file: this.file(fileRowOf(id)).path,
        line,
        column,
        reason: UNRESOLVED_REASONS[reason] ?? 'unknown-name',
      }))
      .sort(compareUnresolved);
  }
}
