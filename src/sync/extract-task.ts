import { extractFile } from '../extract/extract-file.js';
import type { Notes } from '../extract/front-end.js';
import type { ExtractedFile } from '../facts/extracted.js';
import { FileFlag } from '../facts/graph.js';
import type { FileWords } from '../facts/passages.js';
import { SourceText } from '../facts/source-text.js';
import type { Language } from '../languages/language.js';
import { isTestPath, LANGUAGES, languageNamed } from '../languages/registry.js';
import { redactSecrets } from '../project/redact.js';
import { readSource, withoutConflictMarkers } from '../project/source.js';
import { LARGEST_TEXT, TEXT } from '../project/text-files.js';
import { vocabularyOf, wordsOf } from '../search/words/file-words.js';
import type { Unparsed } from '../store/file-writer.js';
import { FIRST_COMPOSED_SLOT } from '../store/schema.js';

export interface Task {
  path: string;
  language: string;
}

export interface Project {
  root: string;
  maxFileSize: number;
  /** By family. */
  notes?: ReadonlyMap<string, Notes>;
}

export type Outcome =
  /** A manifest has only a vocabulary. `readAs` is the language that a text file proved to be in. */
  | { kind: 'parsed'; hash: string; size: number; file: ExtractedFile; words: FileWords | string; readAs?: string }
  | ({ kind: 'unparsed'; hash: string; size: number } & Unparsed)
  | { kind: 'gone' };

/** A file that is only searched. `reason` says why, if it should have been parsed. */
export function unparsed({ root }: Project, path: string, reason?: string): Outcome {
  const source = readSource(root, path, LARGEST_TEXT);
  if (!source) return { kind: 'gone' };
  const common = { kind: 'unparsed', hash: source.hash, size: source.size } as const;
  const flags = FileFlag.Text | (isTestPath(path) ? FileFlag.Test : 0);
  if ('reason' in source)
    return { ...common, flags, state: reason || !source.hash ? 'skipped' : 'ignored', reason: reason ?? source.reason };
  const text = redactSecrets(source.text, path);
  const lines = new SourceText(text).lineCount;
  return { ...common, state: reason ? 'skipped' : 'indexed', reason, flags, lines, vocabulary: vocabularyOf(text) };
}

async function asLooseManifest({ root, maxFileSize }: Project, path: string): Promise<Outcome | undefined> {
  const language = LANGUAGES.find(({ looseManifests }) => looseManifests?.paths.test(path));
  const source = language && readSource(root, path, maxFileSize);
  if (!source || 'reason' in source || !language.looseManifests?.text.test(source.text)) return undefined;
  const text = redactSecrets(source.text, path);
  const file = await extractFile(path, text, language);
  // What does not parse was only a text file that mentions the word.
  if (file.problem) return undefined;
  return {
    kind: 'parsed',
    hash: source.hash,
    size: source.size,
    file: { ...file, flags: file.flags | FileFlag.Text },
    words: vocabularyOf(text),
  };
}

function looseLanguageOf({ root, maxFileSize }: Project, path: string): Language | undefined {
  const language = LANGUAGES.find(({ looseSources }) => looseSources?.paths.test(path));
  const source = language && readSource(root, path, maxFileSize);
  return source && 'text' in source && language.looseSources?.text.test(source.text) ? language : undefined;
}

/** Reads one file and takes all that the index keeps of it. If it throws, this thread's parser is not to be used again. */
export async function runTask(project: Project, { path, language }: Task): Promise<Outcome> {
  const reader = language === TEXT ? looseLanguageOf(project, path) : (languageNamed(language) as Language);
  if (!reader) return (await asLooseManifest(project, path)) ?? unparsed(project, path);
  const source = readSource(project.root, path, project.maxFileSize);
  if (!source) return { kind: 'gone' };
  if ('reason' in source) return unparsed(project, path, source.reason);
  const { hash, size } = source;
  const whole = redactSecrets(source.text, path);
  const text = withoutConflictMarkers(whole);
  const file = await extractFile(path, text, reader, project.notes?.get(reader.family));
  if (file.symbols.length > FIRST_COMPOSED_SLOT)
    return unparsed(project, path, `more than ${FIRST_COMPOSED_SLOT} symbols, which is the limit`);
  const words = file.symbols.length > 0 ? wordsOf(whole, file.symbols) : vocabularyOf(whole);
  return { kind: 'parsed', hash, size, file, words, readAs: language === TEXT ? reader.name : undefined };
}
