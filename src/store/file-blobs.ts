// What is stored for each file as one encoded value.
import { decodeLayout, type Layout, NO_LAYOUT } from '../facts/layout.js';
import { decodeOutside, type OutsideSite } from '../facts/outside.js';
import type { GraphReader } from './graph-reader.js';
import type { GraphFile } from './rows.js';

export function layoutOf(reader: GraphReader, file: GraphFile): Layout {
  const bytes = reader.value<Uint8Array | undefined>('SELECT data v FROM layouts WHERE id = ?', file.row);
  return bytes ? decodeLayout(bytes) : NO_LAYOUT;
}

export function outsideSitesIn(reader: GraphReader, file: GraphFile): OutsideSite[] {
  const bytes = reader.value<Uint8Array | undefined>('SELECT data v FROM outside_sites WHERE id = ?', file.row);
  return bytes ? decodeOutside(bytes) : [];
}

/** The files in which some origin may hold this text. */
export function filesWithOrigin(reader: GraphReader, part: string): GraphFile[] {
  const sql = 'SELECT json_group_array(id) v FROM outside_sites WHERE instr(data, CAST(? AS BLOB))';
  return reader.filesIn(reader.list<number>(sql, part));
}
