import { type BigIntStats, closeSync, existsSync, lstatSync, openSync, readSync, renameSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { buildInfo } from '../assets.js';
import { foreignIndex, newerIndex, noIndex } from './index-errors.js';
import { APPLICATION_ID, FORMAT_VERSION } from './schema.js';
import { type Database, openDatabase, type Statement, troubleOf } from './sqlite.js';

/**
 * `outdated` has today's tables, filled by another build. `unusable` is of an older format or was not made in this
 * folder: like a `damaged` file it is replaced, since even dropping its tables could run whatever they were given.
 */
export type IndexState = 'ready' | 'outdated' | 'empty' | 'unusable' | 'damaged';

/** Readers wait only while another process recovers the log, or folds it into the file on leaving. */
const READER_PATIENCE_MS = 30_000;
const LOG_BYTES_KEPT = 4 * 2 ** 20;
const SIDE_FILES = ['-wal', '-shm', '-journal'];
const APPLICATION_ID_OFFSET = 68;

/** Makes an empty private file unless there is one. SQLite gives its side files the same mode. */
export function touch(path: string): void {
  try {
    closeSync(openSync(path, 'wx', 0o600));
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'EEXIST') throw error;
  }
}

/** Renames a database, with its side files, to a name that is free. */
export function moveAside(path: string): void {
  let aside = `${path}.old`;
  for (let count = 2; existsSync(aside); count++) aside = `${path}.old${count}`;
  for (const end of [...SIDE_FILES, '']) if (existsSync(path + end)) renameSync(path + end, aside + end);
}

/** One connection to a project's database. It follows the path when another process replaces the file. */
export class IndexFile {
  private connection: Database | undefined;
  private readonly statements = new Map<string, Statement>();
  private inode: bigint | undefined;
  private openings = 0;
  /** Opened without locks or log, as nothing can be written here. Such a connection never sees a later commit. */
  private frozen = false;
  private known: { edition: string; state: IndexState } | undefined;

  constructor(
    private readonly root: string,
    readonly path: string,
  ) {}

  get database(): Database {
    if (!this.connection) throw new Error('The index is closed.');
    return this.connection;
  }

  /** A statement that is prepared once for each connection. */
  statement(sql: string): Statement {
    let statement = this.statements.get(sql);
    if (!statement) {
      statement = this.database.prepare(sql);
      this.statements.set(sql, statement);
    }
    return statement;
  }

  /** Opens whatever is at the path now and says what it holds. Throws for a file that we must leave alone. */
  connect(): IndexState {
    const stats = this.statsAtPath();
    if (this.frozen || stats?.ino !== this.inode) this.close();
    if (!stats) throw noIndex(this.root);
    this.inode = stats.ino;
    // Emptied under a connection that may still be open, and whose lock would keep us from starting it anew.
    if (stats.size === 0n && existsSync(`${this.path}-shm`) && this.statsAtPath()?.size === 0n) return 'damaged';
    try {
      if (!this.connection) this.open();
      return this.state();
    } catch (error) {
      this.close();
      if (troubleOf(error) !== 'damaged') throw error;
      if (!this.hasOurHeader()) throw foreignIndex(this.path);
      return 'damaged';
    }
  }

  /** Differs from an earlier value if another connection has committed since. */
  edition(): string {
    return `${this.openings}:${this.pragma('data_version')}`;
  }

  /** Whether the file that is open has been removed, or another put in its place. */
  wasReplaced(): boolean {
    return this.statsAtPath()?.ino !== this.inode;
  }

  state(): IndexState {
    const edition = this.edition();
    if (this.known?.edition !== edition) this.known = { edition, state: this.inspect() };
    return this.known.state;
  }

  /** Runs `question` on one snapshot. */
  snapshot<T>(question: () => T): T {
    this.statement('BEGIN').run();
    try {
      return question();
    } finally {
      this.rollBack();
    }
  }

  /** Starts the one write transaction that SQLite allows, unless another connection has it. */
  tryLock(): boolean {
    const { database } = this;
    database.exec('PRAGMA busy_timeout = 0');
    try {
      if (this.known?.state !== 'ready') this.claim();
      database.exec('BEGIN IMMEDIATE');
      return true;
    } catch (error) {
      if (troubleOf(error) === 'busy') return false;
      throw error;
    } finally {
      database.exec(`PRAGMA busy_timeout = ${READER_PATIENCE_MS}`);
    }
  }

  commit(): void {
    this.database.exec('COMMIT');
  }

  rollBack(): void {
    try {
      this.connection?.exec('ROLLBACK');
    } catch {
      // After some errors, such as a full disk, SQLite has rolled back by itself.
    }
  }

  /** Gives back the disk space and memory that a large transaction took. */
  shrink(): void {
    try {
      this.connection?.exec('PRAGMA busy_timeout = 200; PRAGMA wal_checkpoint(TRUNCATE); PRAGMA shrink_memory');
    } catch (error) {
      // A later checkpoint does it.
      if (!troubleOf(error)) throw error;
    }
    this.connection?.exec(`PRAGMA busy_timeout = ${READER_PATIENCE_MS}`);
  }

  meta(key: string): string | undefined {
    return (this.statement('SELECT value FROM meta WHERE key = ?').get(key) as { value: string } | undefined)?.value;
  }

  setMeta(values: Readonly<Record<string, string | undefined>>): void {
    for (const [key, value] of Object.entries(values)) {
      if (value === undefined) this.statement('DELETE FROM meta WHERE key = ?').run(key);
      else this.statement('INSERT OR REPLACE INTO meta VALUES (?, ?)').run(key, value);
    }
  }

  /** Within a transaction: replaces all tables by those of `schema`, marked as made here and by this build. */
  startOver(schema: string): void {
    const { database } = this;
    this.known = undefined;
    this.statements.clear();
    // A virtual table takes its own tables with it, so those go first.
    const tables = database
      .prepare(`SELECT name FROM sqlite_schema WHERE type = 'table' AND name NOT GLOB 'sqlite_*' ORDER BY rootpage > 0`)
      .all() as { name: string }[];
    for (const { name } of tables) database.exec(`DROP TABLE IF EXISTS "${name.replaceAll('"', '""')}"`);
    database.exec(`${schema}; PRAGMA user_version = ${FORMAT_VERSION}`);
    touch(this.birthmarkPath());
    this.setMeta({ ...buildInfo(), birthmark: this.birthmark() });
  }

  /** Marks a copy of another folder's index as made here. */
  adopt(): void {
    touch(this.birthmarkPath());
    this.setMeta({ birthmark: this.birthmark() });
    this.claim();
  }

  /** Puts an empty file in the place of one that SQLite cannot work with, unless another process just has. */
  discard(): void {
    this.close();
    if (this.wasReplaced()) return;
    const empty = `${this.path}.${process.pid}.new`;
    touch(empty);
    for (const end of SIDE_FILES) rmSync(this.path + end, { force: true });
    renameSync(empty, this.path);
  }

  close(): void {
    // `@photostructure/sqlite` keeps a closed connection, and its transaction, until its statements are collected.
    this.rollBack();
    this.statements.clear();
    this.connection?.close();
    this.connection = undefined;
    this.frozen = false;
  }

  private open(): void {
    this.openings++;
    const settings = `PRAGMA busy_timeout = ${READER_PATIENCE_MS}; PRAGMA trusted_schema = OFF;
      PRAGMA synchronous = NORMAL; PRAGMA cache_size = -32000; PRAGMA journal_size_limit = ${LOG_BYTES_KEPT}`;
    try {
      this.connection = openDatabase(this.path);
      this.connection.exec(settings);
    } catch (error) {
      // Even a reader of a WAL database makes side files. Where it cannot, the file alone serves if no log is waiting.
      const trouble = troubleOf(error);
      const logged = lstatSync(`${this.path}-wal`, { throwIfNoEntry: false })?.size;
      if ((trouble !== 'denied' && trouble !== 'full') || logged) throw error;
      this.close();
      this.connection = openDatabase(`${pathToFileURL(this.path).href}?immutable=1`, { readOnly: true });
      this.connection.exec(settings);
      this.frozen = true;
    }
  }

  /** The id is written before the log is switched on, so that it stands in the file's own header from the start. */
  private claim(): void {
    const { database } = this;
    database.exec('PRAGMA synchronous = OFF');
    try {
      if (this.pragma('application_id') === 0) database.exec(`PRAGMA application_id = ${APPLICATION_ID}`);
      database.exec('PRAGMA journal_mode = WAL');
    } finally {
      database.exec('PRAGMA synchronous = NORMAL');
    }
  }

  private inspect(): IndexState {
    // One statement, and so one snapshot: another process may be building the index right now.
    const { id, format, objects, hasMeta } = this.statement(
      `SELECT application_id AS id, user_version AS format, (SELECT count(*) FROM sqlite_schema) AS objects,
         EXISTS (SELECT 1 FROM sqlite_schema WHERE name = 'meta' AND rootpage > 0) AS hasMeta
       FROM pragma_application_id, pragma_user_version`,
    ).get() as { id: number; format: number; objects: number; hasMeta: number };
    if (id !== APPLICATION_ID && (id !== 0 || objects > 0)) throw foreignIndex(this.path);
    if (format > FORMAT_VERSION) throw newerIndex(this.path);
    if (objects === 0) return 'empty';
    if (format < FORMAT_VERSION || !hasMeta || !this.wasMadeHere()) return 'unusable';
    const { recipe, version } = buildInfo();
    if (this.meta('recipe') === recipe) return 'ready';
    // Otherwise a server from before an upgrade and the new command line would rebuild it in turns.
    if (isLater(this.meta('version') ?? '', version)) throw newerIndex(this.path);
    return 'outdated';
  }

  private wasMadeHere(): boolean {
    try {
      const birthmark = this.birthmark();
      return birthmark !== undefined && this.meta('birthmark') === birthmark;
    } catch (error) {
      if (troubleOf(error)) throw error;
      return false; // a table of that name, but not of our making
    }
  }

  private birthmarkPath(): string {
    return join(dirname(this.path), 'birthmark');
  }

  /** The inode and time of an empty file beside the database, which no clone, archive or copy reproduces. */
  private birthmark(): string | undefined {
    const stats = lstatSync(this.birthmarkPath(), { bigint: true, throwIfNoEntry: false });
    return stats && `${stats.ino}:${stats.mtimeNs}`;
  }

  private statsAtPath(): BigIntStats | undefined {
    return lstatSync(this.path, { bigint: true, throwIfNoEntry: false });
  }

  private pragma(name: string): unknown {
    return (this.statement(`PRAGMA ${name}`).get() as Record<string, unknown>)[name];
  }

  /** Only for a damaged file: closing a descriptor of our own drops every lock that this process has on it. */
  private hasOurHeader(): boolean {
    const id = Buffer.alloc(4);
    const descriptor = openSync(this.path, 'r');
    try {
      readSync(descriptor, id, 0, id.length, APPLICATION_ID_OFFSET);
    } finally {
      closeSync(descriptor);
    }
    return id.readInt32BE() === APPLICATION_ID;
  }
}

function isLater(version: string, other: string): boolean {
  const [left, right] = [version, other].map((text) => text.split('.').map((part) => Number.parseInt(part, 10)));
  for (let part = 0; part < 3; part++) {
    const difference = (left?.[part] || 0) - (right?.[part] || 0);
    if (difference !== 0) return difference > 0;
  }
  return false;
}
