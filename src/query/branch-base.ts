import type { SymbolRecord } from '../facts/graph.js';
import { type Change, changesSince } from '../git/changes.js';
import { openRepository } from '../git/repository.js';
import { languageOf } from '../languages/registry.js';
import { loadConfig } from '../project/config.js';
import { redactSecrets } from '../project/redact.js';
import { decodeText, isBinary, isMinified } from '../project/text.js';

export interface BaseFile extends Change {
  /** Empty for a file that was added, or is not source. */
  text: string;
  symbols: SymbolRecord[];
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

export async function readBranchBase(root: string, since: string): Promise<BranchBase> {
  const { base, files } = changesSince(root, since);
  const repository = openRepository(root);
  const { extensions, maxFileSize } = loadConfig(root);
  const read: BaseFile[] = [];
  for (const change of files) {
    const language = languageOf(change.path, extensions);
    const bytes = language && change.baseBlob ? repository?.readBlob(change.baseBlob) : undefined;
    const text =
      bytes && bytes.length <= maxFileSize && !isBinary(bytes) ? redactSecrets(decodeText(bytes), change.path) : '';
    if (!language || !text || isMinified(text)) {
      read.push({ ...change, text: '', symbols: [] });
      continue;
    }
    const { extractFile } = await import('../extract/extract-file.js');
    // Like a minified file, one that defeats the parser has no symbols.
    const file = await extractFile(change.path, text, language).catch(() => undefined);
    read.push({ ...change, text, symbols: file?.symbols ?? [] });
  }
  return { since, base, files: read };
}
