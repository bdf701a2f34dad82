import type { IndexFile } from './index-file.js';

/** What files tell the parsing of others, as JSON by path. See `extract/front-end.ts`. */
export class NoteStore {
  constructor(private readonly index: IndexFile) {}

  all(family: string): Map<string, string> {
    const sql = 'SELECT json_group_array(json_array(path, json)) AS rows FROM notes WHERE family = ?';
    return new Map(JSON.parse((this.index.statement(sql).get(family) as { rows: string }).rows));
  }

  set(family: string, path: string, json: string | undefined): void {
    if (json === undefined) this.index.statement('DELETE FROM notes WHERE family = ? AND path = ?').run(family, path);
    else this.index.statement('INSERT OR REPLACE INTO notes VALUES (?, ?, ?)').run(family, path, json);
  }
}
