// The two tools under measurement, behind one shape. The peer is the executable that PEER names, if any.
import { execFileSync, spawnSync } from 'node:child_process';
import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

// Both tools then keep their index in the checkout, where its size is taken.
delete process.env.CODEGRAPH_DATA_DIR;
const PROCESS = { encoding: 'utf8', maxBuffer: 2 ** 29, env: { ...process.env, DO_NOT_TRACK: '1', NO_COLOR: '1' } };

export const storeOf = (checkout) => join(checkout, '.codegraph');
export const removeIndex = (checkout) => rmSync(storeOf(checkout), { recursive: true, force: true });

function tool(name, [program, ...lead], rowsOf) {
  const run = (args, cwd) => execFileSync(program, [...lead, ...args], { ...PROCESS, cwd, stdio: 'pipe' });
  return {
    name,
    run,
    index(checkout) {
      removeIndex(checkout);
      run(['init', '--yes'], checkout);
    },
    /** A whole process's time and peak memory. Needs GNU time. */
    timed(args, cwd) {
      const began = performance.now();
      const { status, stderr } = spawnSync('/usr/bin/time', ['-f', '%M', program, ...lead, ...args], {
        ...PROCESS,
        cwd,
      });
      if (status !== 0) throw new Error(`${name}: ${args[0]} failed in ${cwd}: ${stderr}`);
      return {
        seconds: (performance.now() - began) / 1000,
        megabytes: Number(stderr.trim().split('\n').at(-1)) / 1024,
      };
    },
    /** Symbols and edges, in the shape of `export --format jsonl`. */
    graph(checkout) {
      const rows = rowsOf(checkout, run);
      return {
        symbols: new Map(rows.filter(({ type }) => type === 'symbol').map((symbol) => [symbol.id, symbol])),
        edges: rows.filter(({ type }) => type === 'edge'),
      };
    },
  };
}

export const jsonLines = (text) =>
  text
    .split('\n')
    .filter(Boolean)
    .map((line) => JSON.parse(line));

/** Needs the sqlite3 program. */
function peerRows(checkout) {
  const database = join(storeOf(checkout), 'codegraph.db');
  const query = (sql) => JSON.parse(execFileSync('sqlite3', ['-json', database, sql], PROCESS) || '[]');
  const symbols = query(
    `select 'symbol' type, id, kind, name, qualified_name qualifiedName, file_path file, start_line line, end_line endLine
     from nodes where kind != 'import'`,
  );
  const edges = query(
    `select 'edge' type, e.kind, e.source "from", e.target "to", n.file_path file, e.line,
       iif(json_extract(e.metadata, '$.confidence') >= 0.8, 'sure', 'unsure') confidence,
       e.provenance = 'heuristic' anywhereInCaller
     from edges e join nodes n on n.id = e.source`,
  );
  // The peer records where a declaration starts, annotations included. The truth has the line of its name.
  const isPreamble = (text) => /^\s*(@[\w.]+(\(.*)?|#\[.*|\[.*\]|\/[/*].*|\* .*)\s*$/.test(text);
  const lines = new Map();
  for (const symbol of symbols.filter(({ kind }) => kind !== 'file' && kind !== 'route')) {
    if (!lines.has(symbol.file)) lines.set(symbol.file, readFileSync(join(checkout, symbol.file), 'utf8').split('\n'));
    const head = lines.get(symbol.file).slice(symbol.line - 1, Math.min(symbol.endLine, symbol.line + 40));
    const word = symbol.name.match(/[\p{L}\p{N}_$]+(?=[^\p{L}\p{N}_$]*$)/u)?.[0];
    const declares = (text) => text.split(/[^\p{L}\p{N}_$]+/u).includes(word) && !isPreamble(text);
    symbol.line += Math.max(0, head.findIndex(declares));
  }
  return [...symbols, ...edges];
}

export const OUR_COMMAND = [process.execPath, fileURLToPath(new URL('../../dist/codegraph.js', import.meta.url))];
export const ours = tool('ours', OUR_COMMAND, (checkout, run) =>
  jsonLines(run(['export', '--format', 'jsonl', '--no-sync'], checkout)),
);
export const peer = process.env.PEER ? tool('peer', [process.env.PEER], peerRows) : undefined;
/** Ours comes last, so that its index is the one left in the checkout. */
export const TOOLS = peer ? [peer, ours] : [ours];
