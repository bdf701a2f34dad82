import { createRequire } from 'node:module';

export type SqlValue = string | number | bigint | Uint8Array | null;

/** The part of `node:sqlite` that we use, which `@photostructure/sqlite` shares. */
export interface Statement {
  run(...values: SqlValue[]): { changes: number | bigint; lastInsertRowid: number | bigint };
  get(...values: SqlValue[]): unknown;
  all(...values: SqlValue[]): unknown[];
  iterate(...values: SqlValue[]): IterableIterator<unknown>;
}

export interface Database {
  exec(sql: string): void;
  prepare(sql: string): Statement;
  close(): void;
}

type Engine = new (path: string, options?: { readOnly?: boolean }) => Database;

const require = createRequire(import.meta.url);
let engine: Engine | undefined;

/** Node's own SQLite, where it exists without a warning on every start and has FTS5. */
function builtInEngine(): Engine | undefined {
  if (Number.parseInt(process.versions.node, 10) < 24) return undefined;
  const { emitWarning } = process;
  process.emitWarning = () => {};
  try {
    const { DatabaseSync } = require('node:sqlite') as { DatabaseSync: Engine };
    const probe = new DatabaseSync(':memory:');
    const hasSearch = probe.prepare("SELECT 1 WHERE sqlite_compileoption_used('ENABLE_FTS5')").get() !== undefined;
    probe.close();
    return hasSearch ? DatabaseSync : undefined;
  } catch {
    return undefined;
  } finally {
    process.emitWarning = emitWarning;
  }
}

export function openDatabase(path: string, options: { readOnly?: boolean } = {}): Database {
  engine ??= builtInEngine() ?? (require('@photostructure/sqlite') as { DatabaseSync: Engine }).DatabaseSync;
  return new engine(path, options);
}

export type Trouble = 'busy' | 'damaged' | 'denied' | 'full';

const TROUBLE_BY_CODE: Readonly<Record<string, Trouble>> = {
  3: 'denied', // SQLITE_PERM
  5: 'busy', // SQLITE_BUSY
  8: 'denied', // SQLITE_READONLY
  10: 'full', // SQLITE_IOERR, which is what a quota or a limit on file size gives
  11: 'damaged', // SQLITE_CORRUPT
  13: 'full', // SQLITE_FULL
  14: 'denied', // SQLITE_CANTOPEN
  15: 'busy', // SQLITE_PROTOCOL
  26: 'damaged', // SQLITE_NOTADB
  EACCES: 'denied',
  EPERM: 'denied',
  EROFS: 'denied',
  EDQUOT: 'full',
  EFBIG: 'full',
  ENOSPC: 'full',
  Z_BUF_ERROR: 'damaged',
  Z_DATA_ERROR: 'damaged',
};

/** `all` and `iterate` of `@photostructure/sqlite` give SQLite's message without its code. */
const TROUBLE_BY_MESSAGE: [RegExp, Trouble][] = [
  [/malformed|corrupt|not a database/, 'damaged'],
  [/disk is full|disk I\/O error/, 'full'],
  [/database is locked/, 'busy'],
];

/** What an error of SQLite, the file system or zlib says about the index's file. Undefined for any other error. */
export function troubleOf(error: unknown): Trouble | undefined {
  if (!(error instanceof Error)) return undefined;
  const { errcode, code } = error as { errcode?: number; code?: string };
  if (errcode === undefined && code === 'ERR_SQLITE_ERROR') {
    return TROUBLE_BY_MESSAGE.find(([pattern]) => pattern.test(error.message))?.[1];
  }
  return TROUBLE_BY_CODE[errcode === undefined ? (code ?? '') : errcode & 0xff];
}
