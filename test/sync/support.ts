import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { onTestFinished } from 'vitest';
import { PASSAGE_FIELDS } from '../../src/facts/passages.js';
import { allEdges, allSymbols } from '../../src/query/whole-graph.js';
import { askNow } from '../../src/questions/ask-now.js';
import { exportGraph } from '../../src/render/export.js';
import { readIssue } from '../../src/search/issue.js';
import { Ranking } from '../../src/search/rank.js';
import { ROWS_PER_FILE } from '../../src/store/schema.js';
import { unpackTerms } from '../../src/store/search-index.js';
import { createIndex } from '../../src/sync/open.js';

export function write(root, files) {
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), text);
  }
  return root;
}

/** A folder that lasts as long as the test. */
export function folder(files = {}) {
  const root = realpathSync(mkdtempSync(join(tmpdir(), 'codegraph-sync-')));
  onTestFinished(() => rmSync(root, { recursive: true, force: true, maxRetries: 3 }));
  return write(root, files);
}

export function opened(root, options) {
  const index = createIndex(root, options);
  onTestFinished(() => index.close());
  return index;
}

export async function indexed(files, options) {
  const index = opened(folder(files));
  await index.sync(options);
  return index;
}

export function git(root, ...args) {
  const identity = ['-c', 'user.name=test', '-c', 'user.email=test@example.invalid', '-c', 'commit.gpgsign=false'];
  return execFileSync('git', [...identity, ...args], { cwd: root, encoding: 'utf8', stdio: 'pipe' }).trim();
}

export const databaseOf = (index) => join(index.dataFolder, 'codegraph.db');
export const rowsOf = (index, sql, ...values) => index.read((database) => database.prepare(sql).all(...values));

export const LIBRARY = 'export function target() {}\n';
export const caller = (name, from = './lib') =>
  `import { target } from '${from}';\nexport function ${name}() {\n  target();\n}\n`;

/** The names of the symbols that call `target`. */
export function callersOfTarget(index) {
  const sql = `SELECT a.name FROM edges JOIN symbols a ON a.id = source JOIN symbols b ON b.id = target
               WHERE b.name = 'target' AND edges.kind = 0 ORDER BY a.name`;
  return rowsOf(index, sql).map((row) => row.name);
}

/** The export, and the ranking of a search for some of the project's own names. */
function answersOf(graph) {
  const symbols = [...allSymbols(graph)];
  const question = symbols.flatMap(({ name }, at) => (at % 5 ? [] : [name])).join(' ');
  const passages = new Ranking(graph.reader, readIssue(question).terms).best(20);
  return {
    exported: [...exportGraph({ commit: null, symbols, edges: allEdges(graph) }, 'jsonl')],
    ranking: passages.map(({ symbol, startLine, score }) => `${symbol.qualifiedName}:${startLine} ${score.toFixed(6)}`),
  };
}

/** Everything that a question can read, with names in place of the ids, which depend on history. */
export function contentsOf(index) {
  return index.read((database) => {
    const all = (sql) => database.prepare(sql).all();
    const paths = new Map(all('SELECT id, path FROM files').map((file) => [file.id, file.path]));
    const pathOf = (id) => paths.get(Math.floor(id / ROWS_PER_FILE));
    const symbols = all('SELECT * FROM symbols');
    const names = new Map(symbols.map((s) => [s.id, `${pathOf(s.id)}#${s.key ?? s.qualified_name ?? s.name}`]));
    const nameOf = (id) => (id === null ? null : (names.get(id) ?? 'NO SUCH SYMBOL'));
    const lines = (rows, change) => rows.map((row) => JSON.stringify({ ...row, ...change(row) })).sort();
    database.exec('CREATE VIRTUAL TABLE temp.vocabulary USING fts5vocab(main, file_words, instance)');
    return {
      ...askNow(index, answersOf),
      files: lines(all('SELECT path, language, flags, state, reason, size, lines, hash FROM files'), () => ({})),
      symbols: lines(symbols, (s) => ({
        id: nameOf(s.id),
        parent: s.parent === null ? null : nameOf(s.id - (s.id % ROWS_PER_FILE) + s.parent),
        merged_into: nameOf(s.merged_into),
      })),
      edges: lines(all('SELECT edges.*, rules.name AS rule FROM edges JOIN rules ON rules.id = rule'), (edge) => ({
        id: pathOf(edge.id),
        source: nameOf(edge.source),
        target: nameOf(edge.target),
      })),
      unresolved: lines(all('SELECT * FROM unresolved_refs'), (site) => ({
        id: pathOf(site.id),
        source: nameOf(site.source),
      })),
      providers: lines(all('SELECT * FROM providers'), (row) => ({ file: paths.get(row.file) })),
      words: lines(all("SELECT doc, group_concat(term, ' ') AS terms FROM vocabulary GROUP BY doc"), (row) => ({
        doc: paths.get(row.doc),
        terms: row.terms.split(' ').sort().join(' '),
      })),
      terms: lines(all('SELECT * FROM file_terms'), ({ id, data }) => {
        const { passages, terms, postings } = unpackTerms(data);
        const named = [...passages].map((n, at) => (at % PASSAGE_FIELDS ? n : nameOf(id * ROWS_PER_FILE + n)));
        return { id: paths.get(id), data: [named, terms, postings].join(' ') };
      }),
    };
  });
}

/** The contents of a first index of these files, in a folder of its own. */
export async function freshContentsOf(files, options) {
  const index = await indexed(files, options);
  const contents = contentsOf(index);
  index.close();
  return contents;
}

/** Modules that call each other, large enough together to be parsed by workers and indexed off the main thread. */
export function largeProject(edition = 0) {
  const module = (n) => {
    const other = (n + 1 + edition) % 60;
    const steps = Array.from(
      { length: 12 },
      (_, i) => `export function step${n}x${i}() { other.step${other}x${i}(); }`,
    );
    return `import * as other from './m${other}';\n${steps.join('\n')}\n/*\n${`${'-'.repeat(79)}\n`.repeat(110)}*/\n`;
  };
  return Object.fromEntries(Array.from({ length: 60 }, (_, n) => [`m${n}.ts`, module(n)]));
}
