// Where parsing a file depends on others, as on the macros of a C header. Before anything is parsed, the changed
// files give their notes. Any other file that would now be read differently is then parsed again.
import { setImmediate as nextTurn } from 'node:timers/promises';
import type { Notes, NoteTaker } from '../extract/front-end.js';
import type { Language } from '../languages/language.js';
import { LANGUAGES, languageNamed } from '../languages/registry.js';
import { readSource, withoutConflictMarkers } from '../project/source.js';
import type { IndexFile } from '../store/index-file.js';
import { type KnownFile, knownFiles } from '../store/known-files.js';
import { NoteStore } from '../store/note-store.js';
import type { Plan } from './plan.js';

/** Timers, messages and cancellation get their turn after this many files. */
const FILES_PER_TURN = 100;

type Listed = Pick<KnownFile, 'path' | 'language'>;

/** What the parsing of one plan needs to know. */
export interface Prepared {
  /** By family. */
  notes: Map<string, Notes>;
  /** The languages that read files which their names would give to none, or to another. */
  readAs: Map<string, string>;
  /** Files that have not changed, and must be parsed again. */
  outdated: KnownFile[];
  /** The content from which each new note was taken. */
  hashes: Map<string, string>;
}

class FamilyUpdate {
  /** Of the plan's files, until `widen`. */
  readonly notes = new Map<string, string>();
  private readonly noted = new Set<string>();
  private reads = 0;

  constructor(
    private readonly root: string,
    private readonly plan: Plan,
    private readonly planned: ReadonlySet<string>,
    private readonly taker: NoteTaker,
    private readonly before: Notes,
    private readonly prepared: Prepared,
    private readonly signal: AbortSignal | undefined,
  ) {}

  /** Takes in the notes of the files that have not changed. */
  widen(): void {
    for (const [path, notes] of this.before) if (!this.planned.has(path)) this.notes.set(path, notes);
  }

  async note(path: string): Promise<void> {
    if (this.notes.has(path) || this.noted.has(path)) return;
    this.noted.add(path);
    const source = await this.read(path);
    if (!source) return;
    this.prepared.hashes.set(path, source.hash);
    this.notes.set(path, this.taker.notesOf(path, source.text));
  }

  /** Notes the `others` that the family's `own` files draw in, and forgets the rest. Gives the former. */
  async adopt(own: readonly string[], others: readonly string[]): Promise<Set<string>> {
    const drawnIn = this.taker.drawnFrom(others);
    const reached = new Set(own);
    for (const path of reached) {
      await this.note(path);
      const notes = this.notes.get(path);
      for (const other of notes === undefined ? [] : drawnIn(path, notes)) reached.add(other);
    }
    for (const path of this.notes.keys()) if (!reached.has(path)) this.notes.delete(path);
    return new Set([...reached].slice(own.length).filter((path) => this.notes.has(path)));
  }

  changedPaths(paths: Iterable<string> = new Set([...this.before.keys(), ...this.notes.keys()])): string[] {
    return [...paths].filter((path) => this.before.get(path) !== this.notes.get(path));
  }

  /** Those of `files` that are read differently under the new notes. */
  async outdatedAmong(files: readonly KnownFile[], changed: readonly string[]): Promise<KnownFile[]> {
    if (files.length === 0) return [];
    const [old, fresh] = [this.taker.surroundings(this.before), this.taker.surroundings(this.notes)];
    const suspected = this.taker.suspects(this.before, this.notes, changed);
    const outdated: KnownFile[] = [];
    for (const file of files) {
      const { path } = file;
      if (this.before.has(path) !== this.notes.has(path)) outdated.push(file);
      else if (this.notes.has(path) && (suspected.paths.has(path) || suspected.words)) {
        const { text = '', hash } = (await this.read(path)) ?? {};
        const mayDiffer = suspected.paths.has(path) || suspected.words?.test(text);
        // A file that has changed unnoticed no longer shows what the index was made from.
        if (hash !== file.hash || (mayDiffer && old.digest(path, text) !== fresh.digest(path, text)))
          outdated.push(file);
      }
    }
    return outdated;
  }

  private async read(path: string): Promise<{ text: string; hash: string } | undefined> {
    if (++this.reads % FILES_PER_TURN === 0) await nextTurn();
    this.signal?.throwIfAborted();
    const source = readSource(this.root, path, this.plan.survey.maxFileSize);
    return source && 'text' in source ? { text: withoutConflictMarkers(source.text), hash: source.hash } : undefined;
  }
}

/** One language of each family that takes notes. */
const NOTE_TAKERS = LANGUAGES.filter(
  ({ noteTaker, family }, at) => noteTaker && LANGUAGES.findIndex((other) => other.family === family) === at,
);

/** Keeps the notes of one index, inside the caller's transaction. */
export class NoteKeeper {
  private readonly store: NoteStore;
  private readonly stored = new Map<string, Notes>();

  constructor(
    private readonly root: string,
    private readonly index: IndexFile,
  ) {
    this.store = new NoteStore(index);
  }

  async prepare(plan: Plan, signal?: AbortSignal): Promise<Prepared> {
    const prepared: Prepared = { notes: new Map(), readAs: new Map(), outdated: [], hashes: new Map() };
    if (plan.isWhole) this.stored.clear();
    for (const language of NOTE_TAKERS) await this.prepareFamily(language, plan, prepared, signal);
    return prepared;
  }

  private async prepareFamily(reader: Language, plan: Plan, prepared: Prepared, signal?: AbortSignal): Promise<void> {
    const { family } = reader;
    const isOwn = ({ language }: Listed): boolean => languageNamed(language)?.family === family;
    const before = this.stored.get(family) ?? this.store.all(family);
    this.stored.set(family, before);
    const taker = before.size > 0 || plan.toParse.some(isOwn) ? await reader.noteTaker?.() : undefined;
    if (!taker) return;
    const planned = new Set([...[...plan.toParse, ...plan.skipped].map(({ path }) => path), ...plan.removed]);
    const mayBeDrawnIn = ({ path, language }: Listed): boolean => taker.mayDrawIn(path, !languageNamed(language));
    const isConcerned = plan.toParse.some((file) => isOwn(file) || mayBeDrawnIn(file));
    if (!isConcerned && ![...planned].some((path) => before.has(path))) return;

    const update = new FamilyUpdate(this.root, plan, planned, taker, before, prepared, signal);
    for (const { path } of plan.toParse.filter(isOwn)) await update.note(path);
    // Most edits are to a body, and leave the notes as they were.
    const isSettled = plan.toParse.every(isOwn) && update.changedPaths(planned).length === 0;
    if (!isSettled) {
      update.widen();
      const unchanged = [...knownFiles(this.index).values()].filter(({ path, hash }) => hash && !planned.has(path));
      const files: Listed[] = [...unchanged, ...plan.toParse];
      const pathsOf = (some: Listed[]): string[] => some.map(({ path }) => path);
      const adopted = await update.adopt(
        pathsOf(files.filter(isOwn)),
        pathsOf(files.filter((file) => !isOwn(file) && mayBeDrawnIn(file))),
      );
      for (const path of adopted) prepared.readAs.set(path, reader.name);
      const changed = update.changedPaths();
      for (const path of changed) this.store.set(family, path, update.notes.get(path));
      for (const file of changed.length > 0 ? await update.outdatedAmong(unchanged, changed) : []) {
        prepared.outdated.push(file);
        if (!prepared.hashes.has(file.path)) prepared.hashes.set(file.path, file.hash);
      }
      this.stored.set(family, changed.length > 0 ? update.notes : before);
    }
    prepared.notes.set(family, this.stored.get(family) ?? before);
  }
}
