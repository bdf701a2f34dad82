// The passages where a task may belong, and what speaks for each: its words, the task's names and stack frames, and
// the graph. A callee of a good match is often where the change is made.
import { posix } from 'node:path';
import type { Graph } from '../query/ask.js';
import { isCall, isCallable, isType, symbolAround } from '../query/symbols.js';
import type { GraphEdge, GraphFile, GraphSymbol } from '../store/rows.js';
import { type Frame, type Issue, phrasesIn, readIssue, strongestTerms } from './issue.js';
import { meaningsOf } from './names.js';
import { heldTerms, isAuxiliary, type Passage, Ranking } from './rank.js';
import type { PLACE } from './weights.js';

const MOST_NAMESAKES = 12;
/** So many of the named definitions have their callees weighed too. */
const MOST_FOLLOWED = 12;
const MOST_CALLEES = 40;
/** So many of the best passages are read, to see whether the task quotes them. */
const MOST_READ = 60;
/** Of a named symbol that none of the words match, this many lines are a passage. */
const PASSAGE_LINES = 60;

export interface Candidate extends Passage {
  signals: typeof PLACE;
  /** The task names it, or a stack frame lies in it. */
  why?: 'named' | 'frame';
}

export interface Candidates {
  ranking: Ranking;
  candidates: Candidate[];
  edges: GraphEdge[];
}

function raise<K>(map: Map<K, number>, key: K, value: number): void {
  map.set(key, Math.max(map.get(key) ?? 0, value));
}

/** The file whose path shares the longest ending with one written on another machine. */
function fileOf({ reader }: Graph, path: string): GraphFile | undefined {
  const parts = path.split('/').reverse();
  const fitting = reader
    .symbolsNamed(posix.basename(path))
    .filter(({ kind }) => kind === 'file')
    .map(({ home }) => {
      const own = home.path.split('/').reverse();
      const differs = own.findIndex((part, i) => part !== parts[i]);
      return { home, shared: differs < 0 ? own.length : differs, least: Math.min(2, own.length, parts.length) };
    })
    .sort((a, b) => b.shared - a.shared);
  const [best, second] = fitting;
  return best && best.shared >= best.least && best.shared !== second?.shared ? best.home : undefined;
}

/** Lines move between versions, so a frame's name is trusted before its line. */
function symbolOf(graph: Graph, file: GraphFile, { line, name }: Frame): GraphSymbol | undefined {
  const distance = ({ startLine, endLine }: GraphSymbol): number =>
    line ? Math.max(0, startLine - line, line - endLine) : 0;
  const named = name ? graph.reader.symbolsNamed(name).filter(({ home }) => home === file) : [];
  return (
    named.sort((a, b) => distance(a) - distance(b))[0] ?? (line && !name ? symbolAround(graph, file, line) : undefined)
  );
}

/** How plainly the task points at symbols and files, each from 0 to 1. */
function mentionsOf(
  graph: Graph,
  { names, frames }: Issue,
): Record<'named' | 'framed', Map<GraphSymbol, number>> & { files: Map<GraphFile, number> } {
  const [named, framed, files] = [
    new Map<GraphSymbol, number>(),
    new Map<GraphSymbol, number>(),
    new Map<GraphFile, number>(),
  ];
  for (const [name, emphasis] of names) {
    const meanings = meaningsOf(graph, name);
    if (meanings.length > MOST_NAMESAKES) continue;
    for (const symbol of meanings) {
      if (symbol.kind === 'file') raise(files, symbol.home, 1 / meanings.length);
      else raise(named, symbol, emphasis / Math.sqrt(meanings.length));
    }
  }
  const own = frames.flatMap((frame) => [fileOf(graph, frame.path) ?? []].flat().map((file) => ({ file, frame })));
  // Traces that name the function after the path end with the innermost frame; the others begin with it.
  if (own.some(({ frame }) => frame.name)) own.reverse();
  for (const [depth, { file, frame }] of own.entries()) {
    const symbol = symbolOf(graph, file, frame);
    raise(files, file, 1 / Math.sqrt(1 + depth));
    if (symbol && symbol.kind !== 'file') raise(framed, symbol, 1 / Math.sqrt(1 + depth));
  }
  return { named, framed, files };
}

export function placesFor(graph: Graph, task: string, count: number): Candidates {
  const { reader, sources } = graph;
  const issue = readIssue(task);
  const ranking = new Ranking(
    reader,
    strongestTerms(issue.terms, (term) => heldTerms(reader)(term)),
  );
  const { matcher } = ranking;
  const { named, framed, files } = mentionsOf(graph, issue);
  const pointed = [...framed, ...named].sort((a, b) => b[1] - a[1]);
  const called = new Map<GraphSymbol, number>();
  for (const [symbol, strength] of pointed.filter(([one]) => !isType(one)).slice(0, MOST_FOLLOWED)) {
    const callees = new Set(
      reader.outgoing(symbol).flatMap((edge) => (isCall(edge) || edge.kind === 'dispatches' ? [edge.to] : [])),
    );
    for (const callee of [...callees].slice(0, MOST_CALLEES)) raise(called, callee, strength / callees.size ** 0.25);
  }
  const passages = ranking.best(count);
  const found = new Set(passages.map(({ symbol }) => symbol));
  const quoted = new Map<Passage, number>();
  for (const symbol of new Set([...pointed.map(([one]) => one), ...called.keys()])) {
    if (found.has(symbol)) continue;
    const { startLine, home } = symbol;
    const endLine = Math.min(symbol.endLine, startLine + PASSAGE_LINES);
    const unmatched = {
      symbol,
      startLine,
      endLine,
      score: 0,
      emphasized: 0,
      fileScore: ranking.fileScore(home),
      terms: [],
    };
    passages.push(ranking.of(symbol)[0] ?? unmatched);
  }
  for (const passage of issue.phrases.size > 0 ? passages.slice(0, MOST_READ) : []) {
    const lines = sources.rawLines(passage.symbol.file).slice(passage.startLine - 1, passage.endLine);
    quoted.set(passage, new Set(lines.flatMap(phrasesIn).filter((phrase) => issue.phrases.has(phrase))).size);
  }

  const top = Math.max(1e-9, ...passages.map(({ score, fileScore }) => score + fileScore));
  const topEmphasized = Math.max(1e-9, ...passages.map(({ emphasized }) => emphasized));
  const matches = new Map<GraphSymbol, number>();
  for (const { symbol, score, fileScore } of passages) raise(matches, symbol, (score + fileScore) / top);
  const edges = reader.edgesAmong(matches.keys());
  const byCaller = new Map<GraphSymbol, number>();
  for (const { from, to } of edges.filter((edge) => !isType(edge.to))) raise(byCaller, to, matches.get(from) ?? 0);
  const owners = new Map<number | undefined, number>([...named].map(([{ row }, strength]) => [row, strength]));
  const wantsTests = issue.terms.some(({ term, emphasis }) => term === 'test' && emphasis === 1);
  const candidates = passages.map((passage): Candidate => {
    const { symbol, score, emphasized, fileScore, terms } = passage;
    const signals = {
      text: score / top,
      title: emphasized / topEmphasized,
      file: fileScore / top,
      coverage: matcher.coverage(terms),
      folder: matcher.spelledShare(symbol.file.split('/').at(-2) ?? '', 1),
      fileSize: Math.log(1 + symbol.home.lines),
      caller: byCaller.get(symbol) ?? 0,
      named: named.get(symbol) ?? 0,
      ownerNamed: owners.get(symbol.parentRow) ?? 0,
      calledByNamed: called.get(symbol) ?? 0,
      frame: framed.get(symbol) ?? 0,
      fileNamed: files.get(symbol.home) ?? 0,
      quoted: Math.log(1 + (quoted.get(passage) ?? 0)),
      callable: Number(isCallable(symbol)),
      manual: Number(passage.endLine < symbol.startLine),
      test: Number(symbol.isTest) * (wantsTests ? 0.5 : 1),
      auxiliary: Number(isAuxiliary(symbol.home)),
    };
    return { ...passage, signals, why: framed.has(symbol) ? 'frame' : named.has(symbol) ? 'named' : undefined };
  });
  return { ranking, candidates, edges };
}
