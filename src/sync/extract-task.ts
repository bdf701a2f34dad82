import { extractFile } from '../extract/extract-file.js';
import type { ExtractedFile } from '../facts/extracted.js';
import type { FileWords } from '../facts/passages.js';
import type { Language } from '../languages/language.js';
import { languageNamed } from '../languages/registry.js';
import { redactSecrets } from '../project/redact.js';
import { readSource, withoutConflictMarkers } from '../project/source.js';
import { wordsOf } from '../search/words/file-words.js';

export interface Task {
  path: string;
  language: string;
}

export interface Project {
  root: string;
  maxFileSize: number;
}

export type Outcome =
  /** A manifest has no words. */
  | { kind: 'parsed'; hash: string; size: number; file: ExtractedFile; words: FileWords | undefined }
  | { kind: 'skipped'; hash: string; size: number; reason: string }
  | { kind: 'gone' };

/** Reads one file and takes all that the index keeps of it. If it throws, this thread's parser is not to be used again. */
export async function runTask({ root, maxFileSize }: Project, { path, language }: Task): Promise<Outcome> {
  const source = readSource(root, path, maxFileSize);
  if (!source) return { kind: 'gone' };
  const { hash, size } = source;
  if ('reason' in source) return { kind: 'skipped', hash, size, reason: source.reason };
  const text = redactSecrets(withoutConflictMarkers(source.text), path);
  const file = await extractFile(path, text, languageNamed(language) as Language);
  const words = file.symbols.length > 0 ? wordsOf(text, file.symbols) : undefined;
  return { kind: 'parsed', hash, size, file, words };
}
