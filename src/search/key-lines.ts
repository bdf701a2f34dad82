// Which lines of a function hand on, or have the effect that a question asks about.
import type { Graph } from '../query/ask.js';
import { continues, isPunctuation, proseIn } from './line-kinds.js';
import { shares } from './model.js';
import type { Relevance } from './relevance.js';
import type { Link, Vertex } from './subgraph.js';
import { LINE } from './weights.js';

/** Longer lines are data. */
const LONGEST_LINE = 400;
/** Of a longer function, only the lines with a link and those of its matching passages are weighed. */
const MOST_LINES = 150;
const CONDITION = /^\W*(else |el|els)?(if|unless|while|guard)\b/;

export interface LineCandidate {
  line: number;
  signals: typeof LINE;
}

export function lineCandidates(graph: Graph, relevance: Relevance, vertex: Vertex): LineCandidate[] {
  const { symbol } = vertex;
  const { ranking } = relevance;
  const last = symbol.kind === 'file' ? symbol.home.lines : symbol.endLine;
  const first = symbol.kind === 'file' ? 1 : symbol.line;
  const lines = graph.sources.rawLines(symbol.file).slice(first - 1, last);
  const linksAt = new Map<number, Link[]>();
  // What a function inside it does is on its lines too.
  const inner = vertex.callees.flatMap(({ to }) =>
    to.symbol.parentRow === symbol.row && to.symbol.isLocal ? [to] : [],
  );
  for (const link of [vertex, ...inner].flatMap(({ callees, data }) => [...callees, ...data])) {
    for (const { file, line, kind } of link.edges)
      if (file === symbol.file && kind !== 'dispatches') linksAt.set(line, [...(linksAt.get(line) ?? []), link]);
  }
  const passages = lines.length > MOST_LINES || symbol.kind === 'file' ? ranking.of(symbol).slice(0, 2) : undefined;
  const isProse = proseIn(graph, symbol.file);
  const code = lines
    .map((text, i) => ({ text, line: first + i }))
    .filter(({ text }) => text.length <= LONGEST_LINE && !isPunctuation(text))
    .filter(
      ({ line }) =>
        linksAt.has(line) || (passages?.some((one) => one.startLine <= line && line <= one.endLine) ?? true),
    )
    .filter(({ line }) => linksAt.has(line) || !isProse(line));
  const onward = ({ belief, callees }: Vertex): number =>
    callees.reduce((most, { to, edges }) => Math.max(most, edges[0].kind === 'dispatches' ? to.belief : 0), belief);
  return code.map(({ line, text }, i) => {
    const links = linksAt.get(line) ?? [];
    const most = (worthOf: (link: Link) => number): number => Math.max(0, ...links.map(worthOf));
    const callee = most((link) => (link.passesControl ? onward(link.to) * link.strength : 0));
    return {
      line,
      signals: {
        callee: Math.log(1 + callee / 0.01),
        likelyCallee: callee,
        rareCallee: most((link) => (link.passesControl ? 1 / Math.sqrt(link.to.uses + 1) : 0)),
        field: most((link) => (link.passesControl ? 0 : relevance.nameMatch(link.to))),
        write: most(({ edges }) => Number(edges.some((edge) => edge.line === line && edge.access))),
        words: ranking.matcher.weigh(text) / ranking.matcher.total,
        call: Number(/\w\(/.test(text)),
        condition: Number(CONDITION.test(text)),
        continued: Number(continues(lines[line - first - 1]?.trim() ?? '', text.trim())),
        position: i / code.length,
        declaration: Number(line === symbol.line),
      },
    };
  });
}

/** The lines of a function, each with its share of the belief that it is the one that matters; the likeliest first. */
export function keyLines(graph: Graph, relevance: Relevance, vertex: Vertex): { line: number; share: number }[] {
  const candidates = lineCandidates(graph, relevance, vertex);
  const beliefs = shares(
    LINE,
    candidates.map(({ signals }) => signals),
  );
  return candidates.map(({ line }, i) => ({ line, share: beliefs[i] ?? 0 })).sort((a, b) => b.share - a.share);
}
