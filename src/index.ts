// The library. Everything exported here is a public promise.
import { UserError } from './errors.js';
import type { Confidence, EdgeKind, SymbolKind } from './facts/graph.js';
import { findRoot, refuseBroadRoot } from './project/root.js';
import { affected } from './query/affected.js';
import type { Graph, Stamp } from './query/ask.js';
import { callees } from './query/callees.js';
import { usesOf } from './query/callers.js';
import { locatePaths } from './query/given-paths.js';
import { DEFAULT_DEPTH, impact } from './query/impact.js';
import { search } from './query/search.js';
import { candidatesFor, isAmbiguous, type Selection, select } from './query/select.js';
import { extentOf } from './query/status.js';
import { checkArguments, choice, type ValuesOf } from './questions/arguments.js';
import { askNow } from './questions/ask-now.js';
import impactQuestion from './questions/impact.js';
import { argumentsOf, LAYOUT, type Layout } from './questions/question.js';
import { loadQuestion, QUESTION_NAMES, type QUESTIONS, type QuestionName } from './questions/registry.js';
import { respond } from './questions/respond.js';
import searchQuestion from './questions/search.js';
import type { Voice } from './render/view.js';
import { noIndex } from './store/index-errors.js';
import type { CodeNode, GraphEdge, GraphSymbol } from './store/rows.js';
import { createIndex, openIndex, rootToAsk } from './sync/open.js';
import type { Progress, ProjectIndex, SyncReport, WatchOptions, WorkOptions } from './sync/project-index.js';

export type {
  CodeNode,
  Confidence,
  EdgeKind,
  Progress,
  QuestionName,
  SymbolKind,
  SyncReport,
  WatchOptions,
  WorkOptions,
};
export { UserError };

export interface CodeEdge {
  kind: EdgeKind;
  /** The ids of its two ends. */
  from: string;
  to: string;
  /** Where the use stands. */
  file: string;
  line: number;
  confidence: Confidence;
  rule: string;
}

/** One use: the symbol at its other end, and the edge. */
export interface Neighbour {
  node: CodeNode;
  edge: CodeEdge;
}

export interface SearchMatch {
  node: CodeNode;
  match: 'exact' | 'partial';
}

export interface ImpactRadius {
  /** Product code, nearest first, each with the site of its use. */
  dependents: { node: CodeNode; depth: number; file: string; line: number; confidence: Confidence }[];
  routes: CodeNode[];
  tests: string[];
  isPublic: boolean;
  /** There were too many dependents to walk them all. */
  isCut: boolean;
}

export interface ContextOptions {
  maxNodes?: number;
  includeCode?: boolean;
  format?: 'markdown' | 'json';
  maxTokens?: number;
  page?: number;
}

export interface Stats {
  files: number;
  symbols: number;
  edges: number;
  commit: string | null;
}

/** The arguments of a question, by the names that its MCP tool has for them. */
export type QuestionArguments<Name extends QuestionName> = Layout & {
  json?: boolean;
} & ValuesOf<Awaited<ReturnType<(typeof QUESTIONS)[Name]>>['default']['arguments']>;

const LIBRARY: Voice = { option: (name, value) => `${name}: ${value}`, call: () => undefined };

function neighbour(node: GraphSymbol, { kind, from, to, file, line, confidence, rule }: GraphEdge): Neighbour {
  return { node: node.toJSON(), edge: { kind, from: from.id, to: to.id, file, line, confidence, rule } };
}

function selectOne(graph: Graph, id: string): Selection {
  const selection = select(graph, id);
  if (!isAmbiguous(selection)) return selection;
  const ids = selection.matches.slice(0, 5).map(({ symbol }) => symbol.id);
  throw new UserError(
    'ambiguous-symbol',
    `"${id}" fits ${selection.matches.length} symbols.`,
    `Give an id, such as ${ids.join(', ')}.`,
  );
}

/**
 * One project's graph. Every answer is about the disk as it is: a method that returns at once blocks for the update.
 * Wherever an id is asked for, `Repo.save` or `src/repo.ts:42` will do.
 */
export class CodeGraph {
  readonly #index: ProjectIndex;
  readonly #sync: boolean;

  private constructor(index: ProjectIndex, sync = true) {
    this.#index = index;
    this.#sync = sync;
  }

  /** Prepares the project's index, which `indexAll` or `sync` then builds. One that exists is kept. */
  static async init(path: string, options: { force?: boolean; worktree?: boolean } = {}): Promise<CodeGraph> {
    const root = findRoot(path, options);
    refuseBroadRoot(root, options.force ?? false);
    return new CodeGraph(createIndex(root, options));
  }

  /** Opens the index of the project that holds `path`, and catches up. With `sync: false`, no question ever does. */
  static async open(path: string, options: { sync?: boolean } = {}): Promise<CodeGraph> {
    const root = rootToAsk(path);
    if (!root) throw noIndex(findRoot(path));
    const index = openIndex(root);
    try {
      if (options.sync !== false) await index.catchUp();
    } catch (error) {
      index.close();
      throw error;
    }
    return new CodeGraph(index, options.sync);
  }

  get root(): string {
    return this.#index.root;
  }

  indexAll(options?: WorkOptions): Promise<SyncReport> {
    return this.#index.rebuild(options);
  }

  sync(options?: WorkOptions): Promise<SyncReport> {
    return this.#index.sync(options);
  }

  watch(options?: WatchOptions): void {
    this.#index.watch(options);
  }

  unwatch(): void {
    this.#index.unwatch();
  }

  close(): void {
    this.#index.close();
  }

  /** Symbols named so, then those whose names contain the text. Product code comes before tests. */
  searchNodes(query: string, { kind, limit = 100 }: { kind?: SymbolKind; limit?: number } = {}): SearchMatch[] {
    checkArguments({ ...searchQuestion.arguments, ...LAYOUT }, { query, kind, limit: Math.min(limit, 100_000) });
    return this.#read((graph) => {
      const { matches, partial } = search(graph, query, { kind });
      return [...matches, ...partial]
        .slice(0, limit)
        .map(({ symbol }, i) => ({ node: symbol.toJSON(), match: i < matches.length ? 'exact' : 'partial' }));
    });
  }

  /** Undefined if there is no such symbol. */
  getNode(id: string): CodeNode | undefined {
    return this.#read((graph) =>
      candidatesFor(graph, id).length > 0 ? selectOne(graph, id).symbols[0].toJSON() : undefined,
    );
  }

  /** One entry for each use: calls first, then other uses, then imports. Guesses are left out. */
  getCallers(id: string): Neighbour[] {
    return this.#read((graph) => usesOf(graph, selectOne(graph, id).symbols).map((edge) => neighbour(edge.from, edge)));
  }

  /** One entry for each call, and for each function passed as a value. */
  getCallees(id: string): Neighbour[] {
    return this.#read((graph) => callees(graph, selectOne(graph, id)).calls.map((edge) => neighbour(edge.to, edge)));
  }

  getImpactRadius(id: string, depth: number = DEFAULT_DEPTH): ImpactRadius {
    checkArguments(impactQuestion.arguments, { depth });
    return this.#read((graph) => {
      const { dependents, routes, tests, isPublic, isCut } = impact(graph, selectOne(graph, id), { depth });
      return {
        dependents: dependents.map(({ symbol, depth, file, line, confidence }) => ({
          node: symbol.toJSON(),
          depth,
          file,
          line,
          confidence,
        })),
        routes: routes.map(({ symbol }) => symbol.toJSON()),
        tests: tests.map(({ file }) => file),
        isPublic,
        isCut,
      };
    });
  }

  /** The test files that a change to these files may affect, the most direct first. */
  getAffectedTests(files: readonly string[]): string[] {
    return this.#read((graph) =>
      affected(graph, locatePaths(graph.root, graph.root, files)).tests.map(({ file }) => file),
    );
  }

  getStats(): Stats {
    return this.#read((graph, stamp) => {
      const { files, symbols, edges } = extentOf(graph);
      return { files, symbols, edges, commit: stamp().commit };
    });
  }

  /** What the `context` command prints. */
  buildContext(task: string, { maxNodes, includeCode, format, maxTokens, page }: ContextOptions = {}): Promise<string> {
    return this.ask('context', { task, maxNodes, includeCode, format, maxTokens, page });
  }

  /** What the command of that name prints: its text, or with `json` its JSON. */
  async ask<Name extends QuestionName>(name: Name, args?: QuestionArguments<Name>): Promise<string> {
    checkArguments({ name: choice('', '', QUESTION_NAMES) }, { name });
    const question = await loadQuestion(name);
    const request = checkArguments(argumentsOf(question), args ?? {});
    return (await respond(this.#index, question, request, { voice: LIBRARY, sync: this.#sync })).text;
  }

  #read<T>(answer: (graph: Graph, stamp: () => Stamp) => T): T {
    if (this.#sync) this.#index.catchUpNow();
    return askNow(this.#index, answer);
  }
}

export default CodeGraph;
