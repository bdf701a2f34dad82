import type { IndexFile } from './index-file.js';
import type { SqlValue } from './sqlite.js';

const ROWS_PER_STATEMENT = 32;

/** Inserts many rows with each statement. Rows are in the table only after `flush`. */
export class Batch {
  private values: SqlValue[] = [];
  private readonly one: string;
  private readonly many: string;

  constructor(
    private readonly index: IndexFile,
    table: string,
    private readonly columns: number,
  ) {
    const row = `(${Array(columns).fill('?').join()})`;
    // OR FAIL spares SQLite a journal for each statement; any failure rolls the whole update back.
    this.one = `INSERT OR FAIL INTO ${table} VALUES ${row}`;
    this.many = this.one + `,${row}`.repeat(ROWS_PER_STATEMENT - 1);
  }

  add(...row: SqlValue[]): void {
    if (this.values.push(...row) < this.columns * ROWS_PER_STATEMENT) return;
    this.index.statement(this.many).run(...this.values);
    this.values = [];
  }

  flush(): void {
    const { values, columns } = this;
    this.values = [];
    for (let at = 0; at < values.length; at += columns) {
      this.index.statement(this.one).run(...values.slice(at, at + columns));
    }
  }
}
