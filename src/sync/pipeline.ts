import { setImmediate as nextTurn } from 'node:timers/promises';
import type { Solution } from '../facts/constraints.js';
import { compose } from '../frameworks/compose/index.js';
import type { ResolvedFile } from '../resolve/workspace.js';
import { EdgeWriter } from '../store/edge-writer.js';
import { FactStore } from '../store/fact-store.js';
import { FileWriter, NO_KEYS } from '../store/file-writer.js';
import { FlowStore } from '../store/flow-store.js';
import type { IndexFile } from '../store/index-file.js';
import { DROP_SITE_INDEXES, SITE_INDEXES, SYMBOL_INDEXES, TABLES, UPDATE_TABLES } from '../store/schema.js';
import { SEARCH_TABLES } from '../store/search-index.js';
import { ChangedKeys } from './changed-keys.js';
import { extractAll } from './extract-pool.js';
import { FlowUpdate } from './flow-update.js';
import { GuardedResolver } from './guarded-resolver.js';
import { packWorkspace } from './packed-workspace.js';
import type { Plan } from './plan.js';
import type { SyncReport, WorkOptions } from './project-index.js';
import { type ResolveJob, resolveOnThreads } from './resolve-pool.js';
import { NoteKeeper, type Prepared } from './surroundings.js';

/** How long resolving may keep the thread from timers, messages and cancellation. */
const TURN_MS = 25;
/** From this much source on, storing edges takes longer than starting a thread that resolves meanwhile. */
const THREADED_BYTES = 3_000_000;
/** Such threads are handed every summary, which pays only for this share of the project's source. */
const THREADED_SHARE = 0.05;
/** For the edges of this share, making SQLite's indexes anew is quicker than keeping them up. */
const REINDEXED_SHARE = 0.25;

type Chores = Pick<ResolveJob, 'whileStarting' | 'whileSolving'>;
type Changes = Omit<SyncReport, 'resolved' | 'milliseconds'>;

/** What storing the changed files leaves to be done. */
interface Stored extends Changes {
  /** The files that have new facts. */
  parsed: string[];
  keys: ChangedKeys;
  dangling: ReadonlySet<number>;
}

/**
 * Carries out plans, for a first index and an update alike, inside the caller's transaction. It stays warm from
 * one plan to the next, and so must be dropped after a rollback or another connection's commit.
 */
export class Pipeline {
  private readonly facts: FactStore;
  private readonly notes: NoteKeeper;
  private readonly flows: FlowStore;
  private readonly resolver: GuardedResolver;

  constructor(
    private readonly root: string,
    private readonly index: IndexFile,
  ) {
    this.facts = new FactStore(index);
    this.notes = new NoteKeeper(root, index);
    this.flows = new FlowStore(index, this.facts);
    this.resolver = new GuardedResolver(this.facts);
  }

  async apply(plan: Plan, options: WorkOptions): Promise<Omit<SyncReport, 'milliseconds'>> {
    if (plan.isWhole) this.index.startOver(TABLES + UPDATE_TABLES + SEARCH_TABLES);
    const prepared = await this.notes.prepare(plan, options.signal);
    const files = new FileWriter(this.index);
    const stored = await this.storeFiles(plan, prepared, files, options);
    const { dependants = [], keys } = plan.isWhole ? {} : this.invalidate(stored, plan);
    const flow = new FlowUpdate(this.flows, keys);
    const parsed = new Set(stored.parsed);
    for (const path of [...stored.changed, ...stored.removed]) if (!parsed.has(path)) flow.put(path, undefined);
    const resolved = [...parsed, ...dependants].sort();
    const bytes = this.facts.sourceBytes(resolved);
    const share = bytes > THREADED_BYTES ? bytes / this.facts.sourceBytes() : 0;
    const isThreaded = resolved.length > 0 && (share > THREADED_SHARE || (options.workers ?? 1) > 1);
    const indexesAfterwards = plan.isWhole || share > REINDEXED_SHARE;
    if (indexesAfterwards) this.index.database.exec(DROP_SITE_INDEXES);
    const chores: Chores = {
      whileStarting: () => {
        files.flushWords();
        if (plan.isWhole) this.index.database.exec(SYMBOL_INDEXES);
      },
      whileSolving: () => {
        if (indexesAfterwards) this.index.database.exec(SITE_INDEXES);
      },
    };
    await this.resolveFiles({ paths: resolved, hasOldEdges: new Set(dependants), isThreaded }, flow, chores, options);
    options.onProgress?.({ phase: 'storing', current: 0, total: 1 });
    return { added: stored.added.sort(), changed: stored.changed.sort(), removed: stored.removed.sort(), resolved };
  }

  /** Parses the plan's files, and stores each as it arrives. */
  private async storeFiles(
    plan: Plan,
    prepared: Prepared,
    writer: FileWriter,
    { onProgress, signal, workers }: WorkOptions,
  ): Promise<Stored> {
    const keys = new ChangedKeys();
    const stored: Stored = { added: [], changed: [], removed: [], parsed: [], keys, dangling: writer.dangling };
    const remove = (path: string): void => {
      keys.compare(path, writer.remove(path), NO_KEYS);
      stored.removed.push(path);
    };
    for (const path of plan.removed) remove(path);
    for (const { path, reason, isNew } of plan.skipped) {
      keys.compare(
        path,
        writer.putUnparsed({ path, language: '', size: 0, stamp: '', hash: '' }, { state: 'skipped', reason }),
        NO_KEYS,
      );
      stored[isNew ? 'added' : 'changed'].push(path);
    }

    let current = 0;
    const files = [...plan.toParse, ...prepared.outdated.map((file) => ({ ...file, isNew: false }))];
    const total = files.length;
    onProgress?.({ phase: 'parsing', current, total });
    await extractAll(
      { root: this.root, maxFileSize: plan.survey.maxFileSize, notes: prepared.notes },
      files.map((file) => ({ ...file, language: prepared.readAs.get(file.path) ?? file.language, file })),
      ({ file: { path, language, stamp, isNew } }, outcome) => {
        onProgress?.({ phase: 'parsing', current: ++current, total });
        if (outcome.kind === 'gone') {
          if (!isNew) remove(path);
          return;
        }
        stored[isNew ? 'added' : 'changed'].push(path);
        // Content that is not what the notes were taken from is stored under a size that the next plan will not believe.
        const isNoted = (prepared.hashes.get(path) ?? outcome.hash) === outcome.hash;
        const row = {
          path,
          language: (outcome.kind === 'parsed' && outcome.readAs) || language,
          stamp,
          size: isNoted ? outcome.size : -1,
          hash: outcome.hash,
        };
        if (outcome.kind === 'unparsed') {
          keys.compare(path, writer.putUnparsed(row, outcome), NO_KEYS);
          return;
        }
        const before = writer.put(row, outcome.file, outcome.words);
        if (!plan.isWhole) keys.compare(path, before, outcome.file);
        if (outcome.file.symbols.length > 0) stored.parsed.push(path);
      },
      { signal, workers },
    );
    writer.flush();
    return stored;
  }

  /** Forgets what was known of the changed files, and gives the unchanged ones that must be resolved again, and why. */
  private invalidate(
    { added, changed, removed, parsed, keys, dangling }: Stored,
    { toParse }: Plan,
  ): { dependants: string[]; keys: Int32Array } {
    const { facts } = this;
    const paths = [...added, ...changed, ...removed];
    facts.forget(paths, keys.provided());
    this.resolver.invalidate(
      paths,
      toParse.map(({ language }) => language),
    );
    const settled = keys.settle(facts);
    const ids = new Set([...facts.dependants(settled), ...dangling]);
    const fresh = new Set(parsed);
    return { dependants: facts.pathsOf(ids).filter((path) => !fresh.has(path)), keys: settled };
  }

  /** Resolves one body at a time, and stores its edges. */
  private async resolveFiles(
    { paths, hasOldEdges, isThreaded }: { paths: string[]; hasOldEdges: ReadonlySet<string>; isThreaded: boolean },
    flow: FlowUpdate,
    chores: Chores,
    options: WorkOptions,
  ): Promise<void> {
    const { facts } = this;
    const writer = new EdgeWriter(this.index, facts);
    let current = 0;
    const accept = (path: string, result: ResolvedFile | string): void => {
      if (hasOldEdges.has(path)) writer.clear(path);
      if (typeof result === 'string') writer.fail(path, result);
      else writer.put(path, result);
      flow.put(path, typeof result === 'string' ? undefined : result.flow);
      options.onProgress?.({ phase: 'resolving', current: ++current, total: paths.length });
    };
    let solved: Solution | undefined;
    if (isThreaded) {
      solved = await resolveOnThreads({
        workspace: packWorkspace(facts.summaries(), facts.languages()),
        paths,
        body: (path) => facts.body(path),
        accept,
        constraints: () => this.flows.texts(),
        ...chores,
        signal: options.signal,
      });
    } else {
      chores.whileStarting();
      await this.resolveHere(paths, accept, options.signal);
      chores.whileSolving();
    }
    writer.flush();
    const solve = async (): Promise<Solution> => solved ?? this.resolver.solve(this.flows.load());
    await flow.finish(solve, paths, (name) => writer.ruleId(name));
    writer.routes.finish(compose);
  }

  private async resolveHere(
    paths: readonly string[],
    accept: ResolveJob['accept'],
    signal: AbortSignal | undefined,
  ): Promise<void> {
    let turnBegan = performance.now();
    for (const path of paths) {
      if (performance.now() - turnBegan > TURN_MS) {
        await nextTurn();
        turnBegan = performance.now();
      }
      signal?.throwIfAborted();
      accept(path, await this.resolver.resolve(path, this.facts.body(path)));
    }
  }
}
