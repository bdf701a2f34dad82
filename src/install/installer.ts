import { rmSync } from 'node:fs';
import { basename } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { readBytes } from '../files/read.js';
import { NEW_FILE, readTextFile, realPathOf, type TextFile, writeTextFile } from './disk.js';
import { withEntry, withoutEntry } from './edit.js';
import { type Data, isTable, valueAt } from './formats/format.js';
import { isForeignBlock } from './formats/markdown.js';
import { type Launch, startsThisPackage, wordsOf } from './launch.js';
import { type Addition, Ledger } from './ledger.js';
import { isOnlyOpening, openingOf } from './openings.js';
import { entryOf, formatOf, keysOf, leavesProject, type Place } from './places.js';

type Change = 'added' | 'updated' | 'replaced' | 'unchanged' | 'removed' | 'restored' | 'shared' | 'foreign' | 'absent';

export type Outcome = { place: Place; change: Change } | { place: Place; change: 'refused'; reason: string };

const DENIED = new Set(['EACCES', 'EPERM', 'EROFS']);

export function reasonOf(error: unknown): string {
  const { code, message } = error as NodeJS.ErrnoException;
  return DENIED.has(code ?? '') ? `permission denied (${code})` : message;
}

function mentionsUs(path: string): boolean {
  const bytes = readBytes(path);
  return (['utf8', 'utf16le'] as const).some((encoding) => bytes?.includes('codegraph', 0, encoding));
}

function isOurs(place: Place, entry: unknown, addition: Addition | undefined): boolean {
  if (entry === undefined || isForeignBlock(entry)) return false;
  if (place.part !== 'server' || startsThisPackage(entry)) return true;
  return addition?.words.slice(0, 2).every((word, at) => wordsOf(entry)[at] === word) ?? false;
}

/** Our own entry with a new command. What the user has added to it stays: settings, variables, further arguments. */
function refreshed(entry: Data, wanted: Data): Data {
  const merged = { ...wanted, ...entry };
  for (const key of ['env', 'environment']) {
    if (isTable(wanted[key])) merged[key] = { ...(entry[key] as Data), ...wanted[key] };
  }
  const [words, wantedWords] = [wordsOf(entry), wordsOf(wanted)];
  if (!words.includes('serve')) return { ...merged, ...wanted };
  const line = [...wantedWords.slice(0, wantedWords.indexOf('serve')), ...words.slice(words.indexOf('serve'))];
  return {
    ...merged,
    ...(Array.isArray(wanted.command) ? { command: line } : { command: line[0], args: line.slice(1) }),
  };
}

/** Adds and removes entries, one file at a time. A file that is refused does not stop the others. */
export class Installer {
  readonly ledger = new Ledger();
  /** What a dry run would have written, for the next client that reads the same file. */
  readonly #pretended = new Map<string, TextFile | undefined>();

  constructor(readonly isDryRun: boolean) {}

  add(place: Place, launch: Launch): Outcome {
    if (leavesProject(place)) return { place, change: 'refused', reason: "it leads outside the project's own files" };
    return this.attempt(place, (path, file) => {
      const format = formatOf(place);
      const text = file?.text ?? openingOf(place);
      const data = format.parse(text);
      const keys = keysOf(place, data);
      const [entry, wanted] = [valueAt(data, keys), entryOf(place, keys, launch)];
      const known = this.ledger.find(path, place);
      const ours = isOurs(place, entry, known);
      const next = ours && isTable(entry) && isTable(wanted) ? refreshed(entry, wanted) : wanted;
      const places = [...(known?.places.filter(({ client }) => client !== place.client) ?? []), place];
      if (isDeepStrictEqual(entry, next)) {
        if (known && places.length > known.places.length) {
          known.places = places;
          if (!this.isDryRun) this.ledger.save();
        }
        return 'unchanged';
      }
      // An update starts from the text as it was before us, so that uninstalling still leads back there.
      const original = ours ? withoutEntry(format, text, keys, known?.undo) : text;
      const edit = withEntry(format, original, keys, next);
      const isNewFile = !file || (known?.isNewFile ?? false);
      const addition = { file: path, keys, places, words: wordsOf(next), isNewFile, undo: edit.undo };
      this.commit(path, { ...(file ?? NEW_FILE), text: edit.text }, known, addition);
      return ours ? 'updated' : entry === undefined ? 'added' : 'replaced';
    });
  }

  remove(place: Place): Outcome {
    // A file that never had our entry is no concern of ours, however broken.
    const isRecorded = this.ledger.find(realPathOf(place.file), place) !== undefined;
    if (!isRecorded && (leavesProject(place) || !mentionsUs(place.file))) return { place, change: 'absent' };
    return this.attempt(place, (path, file) => {
      const known = this.ledger.find(path, place);
      const others = known?.places.filter(({ client }) => client !== place.client) ?? [];
      if (known && others.length > 0) {
        const wasReader = others.length < known.places.length;
        known.places = others;
        return wasReader ? 'shared' : 'absent';
      }
      if (!file) return this.forget(known, 'absent');
      const format = formatOf(place);
      const data = format.parse(file.text);
      const keys = [known?.keys ?? [], keysOf(place, data)].find((it) => it.length > 0 && valueAt(data, it));
      if (!keys) return this.forget(known, 'absent');
      if (!isOurs(place, valueAt(data, keys), known)) return this.forget(known, 'foreign');
      const text = withoutEntry(format, file.text, keys, known?.undo);
      const isOurFile = known?.isNewFile ?? basename(path).startsWith('codegraph.');
      const isEmpty = text.trim() === '{}' || isOnlyOpening(place, text);
      this.commit(path, isOurFile && isEmpty ? undefined : { ...file, text }, known);
      // Whatever else we have in a file that we made now answers for deleting it.
      for (const other of this.ledger.additions) other.isNewFile ||= isOurFile && other.file === path;
      return known?.undo.previous === undefined ? 'removed' : 'restored';
    });
  }

  finish(): void {
    if (!this.isDryRun) this.ledger.tidy();
  }

  private attempt(place: Place, work: (path: string, file: TextFile | undefined) => Change): Outcome {
    try {
      const path = realPathOf(place.file);
      return { place, change: work(path, this.#pretended.has(path) ? this.#pretended.get(path) : readTextFile(path)) };
    } catch (error) {
      return { place, change: 'refused', reason: reasonOf(error) };
    }
  }

  private forget(known: Addition | undefined, change: Change): Change {
    this.ledger.replace(known);
    return change;
  }

  /** The record is written before an entry goes in, so a run that is cut short can still be undone. */
  private commit(path: string, file: TextFile | undefined, known?: Addition, addition?: Addition): void {
    const before = this.ledger.additions;
    this.ledger.replace(known, addition);
    if (this.isDryRun) return void this.#pretended.set(path, file);
    try {
      if (addition) this.ledger.save(path);
      // Clients go on to keep credentials in the user's own settings.
      const isPrivate = addition?.places.some(({ root, part }) => root === undefined && part === 'server');
      if (file) writeTextFile(path, file, isPrivate ? 0o600 : undefined);
      else rmSync(path);
    } catch (error) {
      this.ledger.additions = before;
      throw error;
    }
  }
}
