import type { SymbolRecord } from '../facts/graph.js';
import { decodeLayout, NO_LAYOUT } from '../facts/layout.js';
import { readText } from '../files/read.js';
import { type Change, changesSince } from '../git/changes.js';
import { openRepository } from '../git/repository.js';
import { languagesIn } from '../languages/claims.js';
import type { Language } from '../languages/language.js';
import { loadConfig } from '../project/config.js';
import { redactSecrets } from '../project/redact.js';
import { decodeText, isBinary, isMinified } from '../project/text.js';
import { codeLines } from './code-lines.js';

export interface BaseFile extends Change {
  /** Its `codeLines`. Empty for a file that was added, or is not source. */
  code: string[];
  symbols: SymbolRecord[];
  /** Why some or all of its symbols may be missing. */
  problem?: string;
}

/** The files that a branch changed, as they were where it began. */
export interface BranchBase {
  since: string;
  base: string;
  files: BaseFile[];
}

export function changedPaths(root: string, since: string): string[] {
  return changesSince(root, since).files.map(({ path }) => path);
}

async function parse(path: string, bytes: Uint8Array, language: Language, maxSize: number): Promise<Partial<BaseFile>> {
  if (bytes.length > maxSize) return { problem: 'too large' };
  if (isBinary(bytes)) return { problem: 'binary' };
  const text = redactSecrets(decodeText(bytes), path);
  if (isMinified(text)) return { problem: 'minified' };
  const { extractFile } = await import('../extract/extract-file.js');
  try {
    const { symbols, layout, problem } = await extractFile(path, text, language);
    const docs = symbols.map(({ doc }) => doc);
    return { code: codeLines(text, layout ? decodeLayout(layout) : NO_LAYOUT, docs), symbols, problem };
  } catch {
    return { problem: 'the parser failed' };
  }
}

export async function readBranchBase(root: string, since: string): Promise<BranchBase> {
  const { base, files } = changesSince(root, since);
  const repository = openRepository(root);
  const { extensions, maxFileSize } = loadConfig(root);
  const read: BaseFile[] = [];
  const languageOf = languagesIn((path) => readText(`${root}/${path}`, false));
  for (const change of files) {
    const language = languageOf(change.path, extensions);
    const bytes = language && change.baseBlob ? repository?.readBlob(change.baseBlob) : undefined;
    const parsed = language && bytes && (await parse(change.path, bytes, language, maxFileSize));
    read.push({ ...change, code: [], symbols: [], ...parsed });
  }
  return { since, base, files: read };
}
