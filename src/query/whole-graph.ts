import { FileFlag } from '../facts/graph.js';
import { compareEdges, type GraphEdge, type GraphFile, type GraphSymbol } from '../store/rows.js';
import type { Graph } from './ask.js';
import { isCall } from './symbols.js';
import { guessesFor, reachedByFlow } from './uses.js';

function* sourceFiles({ reader }: Graph): Iterable<GraphFile> {
  for (const file of reader.files()) {
    reader.forgetIfFull();
    if (!(file.flags & FileFlag.Manifest) && file.state !== 'skipped') yield file;
  }
}

/** Every symbol, by path and position, a file at a time. */
export function* allSymbols(graph: Graph): Iterable<GraphSymbol> {
  for (const file of sourceFiles(graph)) yield* graph.reader.symbolsIn(file);
}

/** A dispatch, or a call of a value that was handed in, runs against the dependence. A guess is never counted. */
export function isDependence({ kind, confidence, origin }: GraphEdge): boolean {
  return kind !== 'dispatches' && confidence !== 'guess' && origin === undefined;
}

/** Every edge, by site. An unresolved call whose name fits exactly one symbol is added as a guess. */
export function* allEdges(graph: Graph): Iterable<GraphEdge> {
  for (const home of sourceFiles(graph)) {
    const edges = graph.reader.edgesIn(home);
    for (const site of graph.reader.unresolvedIn(home).filter(isCall)) {
      const [to, rival] = guessesFor(graph, site);
      const { kind, from, file, line, column } = site;
      if (to && !rival && !reachedByFlow(graph, site).includes(to))
        edges.push({ kind, from, to, file, line, column, confidence: 'guess', rule: 'same-name' });
    }
    yield* edges.sort(compareEdges);
  }
}
