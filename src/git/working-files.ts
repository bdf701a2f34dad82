import { type Dirent, readdirSync, readlinkSync, type Stats } from 'node:fs';
import { join } from 'node:path';
import { PatternList } from '../files/patterns.js';
import { isRealFolder, readBytes, readText, statOf } from '../files/read.js';
import { objectIdOf } from './hash.js';
import type { IgnoreRules } from './ignore.js';
import { type IndexEntry, Mode } from './index-file.js';
import { layoutAt } from './layout.js';
import type { Repository } from './repository.js';
import type { WorkTree } from './work-tree.js';

/** The `text` and `eol` lines of a `.gitattributes`, as patterns that select what git converts. */
function conversionPatterns(text: string): PatternList {
  const lines = text.split(/\r?\n/).flatMap((line) => {
    const [pattern, ...attributes] = line.trim().split(/\s+/);
    if (!pattern || /^[#!]/.test(pattern)) return [];
    if (attributes.some((attribute) => /^(-text|-crlf|binary)$/.test(attribute))) return [`!${pattern}`];
    return attributes.some((attribute) => /^(text|eol|crlf)(=|$)/.test(attribute)) ? [pattern] : [];
  });
  return new PatternList(lines);
}

function entriesIn(folder: string): Dirent[] {
  try {
    return readdirSync(folder, { withFileTypes: true });
  } catch {
    return [];
  }
}

/** The files on disk under a repository's root, seen as git would see them. For one comparison: it caches. */
export class WorkingFiles {
  private readonly tree: WorkTree;
  private staged: Map<string, IndexEntry> | undefined;
  private readonly realFolders = new Map<string, boolean>();
  private readonly conversions = new Map<string, PatternList>();

  constructor(private readonly repository: Repository) {
    this.tree = repository.workTree();
  }

  /** Git's index, by path from the root. Without a readable one, every file is hashed instead. */
  get index(): ReadonlyMap<string, IndexEntry> {
    if (this.staged) return this.staged;
    const { prefix, objects } = this.repository;
    this.staged = new Map();
    for (const entry of this.tree.readableIndex()?.entriesUnder(prefix) ?? []) {
      const path = entry.path.slice(prefix.length);
      if (entry.kind !== Mode.folder) this.staged.set(path, entry);
      else
        for (const [rest, inner] of objects.entriesOf(entry.id)) this.staged.set(path + rest, { ...entry, ...inner });
    }
    return this.staged;
  }

  /** A name from the disk as git records it. */
  spelling(path: string): string {
    return this.tree.spelling(path);
  }

  /** What is at `path`. Like git, sees nothing behind a link to a folder. */
  statOf(path: string): Stats | undefined {
    const folder = path.slice(0, Math.max(0, path.lastIndexOf('/')));
    const real = this.realFolders.get(folder) ?? (folder === '' || isRealFolder(this.repository.root, folder));
    this.realFolders.set(folder, real);
    return real && !/(^|\/)\.{0,2}$/.test(path) ? statOf(`${this.repository.root}/${path}`) : undefined;
  }

  /** Whether the file or link at `path` would be committed as the blob `id`. */
  holds(path: string, stats: Stats, id: string): boolean {
    const entry = this.index.get(path);
    if (entry && this.isUntouched(entry, stats)) return entry.id === id;
    const bytes = this.bytesOf(path, stats);
    if (!bytes) return false;
    const { idSize } = this.repository.objects;
    if (objectIdOf('blob', bytes, idSize) === id) return true;
    if (!bytes.includes('\r\n') || bytes.includes(0) || !this.convertsLineEnds(path)) return false;
    return objectIdOf('blob', Buffer.from(bytes.toString('latin1').replaceAll('\r\n', '\n'), 'latin1'), idSize) === id;
  }

  bytesOf(path: string, stats: Stats): Buffer | undefined {
    const file = `${this.repository.root}/${path}`;
    if (!stats.isSymbolicLink()) return readBytes(file, { followLink: false });
    try {
      return readlinkSync(file, 'buffer');
    } catch {
      return undefined;
    }
  }

  /** Whether git stores `path` with LF whatever is on disk, by `core.autocrlf` or an attribute. */
  convertsLineEnds(path: string): boolean {
    const { layout, prefix } = this.repository;
    const gitPath = prefix + path;
    const ask = (file: string, from: number): boolean | undefined => {
      const patterns = this.conversions.get(file) ?? conversionPatterns(readText(file, false) ?? '');
      this.conversions.set(file, patterns);
      return patterns.verdict(gitPath.slice(from), false);
    };
    let verdict = ask(join(layout.commonFolder, 'info', 'attributes'), 0);
    for (let end = gitPath.length; verdict === undefined && end > 0; ) {
      end = gitPath.slice(0, end - 1).lastIndexOf('/') + 1;
      verdict = ask(`${layout.top}/${gitPath.slice(0, end)}.gitattributes`, end);
    }
    const { settings } = this.tree;
    return verdict ?? (settings.isOn('core.autocrlf') || settings.get('core.autocrlf') === 'input');
  }

  /** What git neither tracks nor ignores. A nested repository is not entered. */
  untracked(): { files: string[]; repositories: string[] } {
    const { root, prefix } = this.repository;
    const files: string[] = [];
    const repositories: string[] = [];
    const above = this.tree.rulesAbove(prefix);
    const waiting: { folder: string; rules: IgnoreRules }[] = above.ignored ? [] : [{ folder: '', rules: above.rules }];
    for (let next = waiting.pop(); next; next = waiting.pop()) {
      const { folder } = next;
      const entries = entriesIn(`${root}/${folder}`);
      const has = (name: string): boolean => entries.some((entry) => entry.name === name);
      if (folder && has('.git') && layoutAt(join(root, folder))) {
        repositories.push(folder.slice(0, -1));
        continue;
      }
      const rules = has('.gitignore') ? next.rules.inside(`${root}/${folder}`, prefix + folder) : next.rules;
      for (const entry of entries) {
        const path = folder + this.spelling(entry.name);
        const staged = this.index.get(path);
        const known = entry.isDirectory() ? staged?.kind === Mode.submodule : staged !== undefined;
        if (known || entry.name === '.git' || rules.ignores(prefix + path, entry.isDirectory())) continue;
        if (entry.isDirectory()) waiting.push({ folder: `${path}/`, rules });
        else if (entry.isFile() || entry.isSymbolicLink()) files.push(path);
      }
    }
    return { files, repositories };
  }

  /** Whether the file is as git last saw it. That also vouches for files that filters rewrite, such as LFS's. */
  private isUntouched(entry: IndexEntry, stats: Stats): boolean {
    const same = (a: number, b: number): boolean => Math.abs(a - b) < 0.001;
    // Git for Windows notes the time of creation where other systems have the time of change.
    const changedMs = process.platform === 'win32' ? stats.birthtimeMs : stats.ctimeMs;
    return (
      !entry.unsettled &&
      entry.size === stats.size % 2 ** 32 &&
      same(entry.modifiedMs, stats.mtimeMs) &&
      same(entry.changedMs, changedMs) &&
      stats.mtimeMs < this.tree.index().writtenMs
    );
  }
}
