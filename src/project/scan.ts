import { lstatSync, type Stats, statSync } from 'node:fs';
import { UserError } from '../errors.js';
import { namesIn } from '../files/read.js';
import { CONFIG_FILE, IGNORE_FILE, loadConfig, type ProjectConfig, type Skipped } from './config.js';
import { marksGeneratedFolder, marksPackage } from './default-folders.js';
import { foldsCase } from './paths.js';
import { type Folder, misnamed, type Scope, Selection } from './selection.js';
import { isGone, reasonToSkip, staysInside, unreadable } from './source.js';
import { isSearched, LARGEST_TEXT, TEXT } from './text-files.js';

export type { Skipped } from './config.js';

/** The name of the language that reads a path, given the configuration's further extensions. */
export type Classify = (path: string, extensions: Record<string, string>) => string | undefined;

export interface ScannedFile {
  path: string;
  language: string;
  size: number;
  /** Size, modification time, change time and inode. While it stays the same, so does the content, unless `recent`. */
  stamp: string;
  /** Written so lately that another write could leave the same stamp. */
  recent: boolean;
  /** Set, as the reason, for source that is searched but too large to parse. */
  tooLarge?: string;
}

export interface Scan {
  config: ProjectConfig;
  /** Sorted by path. */
  files: ScannedFile[];
  /** What is left out although no rule of the user's says so, and the configuration's problems. Sorted by path. */
  skipped: Skipped[];
  /** Every folder that was entered; the root is the empty string. */
  folders: string[];
  /** Judges one file as it is now, by this scan's rules. Undefined if it is absent, ignored or not text. */
  examine(path: string): ScannedFile | Skipped | undefined;
  /** Absolute paths of files outside `folders` whose change calls for a new scan. Some may not exist yet. */
  ruleFiles: string[];
}

/** The coarsest clock that a file system keeps (FAT's). */
const CLOCK_STEP_MS = 2000;
const RULE_FILE_NAMES = new Set(['.gitignore', '.git', CONFIG_FILE, IGNORE_FILE]);

/** Whether a change at `path` can alter which other files belong to the project. */
export function changesRules(path: string): boolean {
  const name = path.slice(path.lastIndexOf('/') + 1);
  return RULE_FILE_NAMES.has(name) || marksGeneratedFolder(name) || marksPackage(name);
}

function byPath(a: { path: string }, b: { path: string }): number {
  return a.path < b.path ? -1 : a.path > b.path ? 1 : 0;
}

/** Whole microseconds, since integers are much cheaper to print than fractions. */
function stampOf({ size, mtimeMs, ctimeMs, ino }: Stats): string {
  const seconds = (ms: number): number => Math.floor(ms / 1000);
  const micros = (ms: number): number => Math.floor((ms % 1000) * 1000);
  return [size, seconds(mtimeMs), micros(mtimeMs), seconds(ctimeMs), micros(ctimeMs), ino].join(':');
}

function leadsToFolder(link: string): boolean {
  try {
    return statSync(link).isDirectory();
  } catch {
    return false;
  }
}

class Scanner {
  readonly selection: Selection;
  /** By prefix. */
  private readonly scopes = new Map<string, Scope>();

  constructor(
    private readonly root: string,
    private readonly config: ProjectConfig,
    private readonly classify: Classify,
  ) {
    this.selection = new Selection(root, config);
  }

  walk(): Pick<Scan, 'files' | 'skipped' | 'folders'> {
    const files: ScannedFile[] = [];
    const skipped: Skipped[] = [];
    const folders: string[] = [];
    const now = Date.now();
    const waiting = [this.enterRoot()];
    for (let folder = waiting.pop(); folder; folder = waiting.pop()) {
      const { scope, entries } = folder;
      this.scopes.set(scope.prefix, scope);
      folders.push(scope.prefix.slice(0, -1));
      for (const entry of entries) {
        const found = entry.isDirectory()
          ? this.selection.enter(scope, entry.name)
          : this.judge(scope, entry.name, entry.isSymbolicLink(), now);
        if (!found) continue;
        if ('stamp' in found) files.push(found);
        else if ('scope' in found) waiting.push(found);
        else skipped.push(found);
      }
    }
    return { files: files.sort(byPath), skipped, folders: folders.sort() };
  }

  examine(path: string): ScannedFile | Skipped | undefined {
    const problem = this.config.problems.find((each) => each.path === path);
    if (problem || !staysInside(this.root, path)) return problem;
    const prefix = path.slice(0, path.lastIndexOf('/') + 1);
    const name = path.slice(prefix.length);
    const scope = this.scopeAt(prefix);
    // After a rename that changes only letter case, the old name still opens the file.
    if (!scope || (foldsCase() && !namesIn(`${this.root}/${prefix}`).includes(name))) return undefined;
    return this.judge(scope, name, true, Date.now());
  }

  private enterRoot(): Folder {
    try {
      return this.selection.enterRoot();
    } catch (error) {
      if (!(error as NodeJS.ErrnoException).syscall) throw error;
      const fault = isGone(error) ? 'does not exist' : unreadable(error);
      throw new UserError('no-folder', `${this.root} ${fault}.`, "Check the project's path and its permissions.");
    }
  }

  /** A folder that is newer than the scan is judged afresh each time. */
  private scopeAt(prefix: string): Scope | undefined {
    const known = this.scopes.get(prefix);
    if (known) return known;
    const outerPrefix = prefix.slice(0, prefix.lastIndexOf('/', prefix.length - 2) + 1);
    const outer = this.scopeAt(outerPrefix);
    const entered = outer && this.selection.enter(outer, prefix.slice(outerPrefix.length, -1));
    return entered && 'scope' in entered ? entered.scope : undefined;
  }

  private judge(scope: Scope, name: string, mayBeLink: boolean, now: number): ScannedFile | Skipped | undefined {
    const path = scope.prefix + name;
    const language = this.classify(path, this.config.extensions);
    const isText = !language && isSearched(path);
    if (!(language || isText || mayBeLink) || !this.selection.admits(scope, name)) return undefined;
    const file = `${this.root}/${path}`;
    let stats: Stats;
    try {
      stats = lstatSync(file);
    } catch (error) {
      if (!language) return undefined;
      return isGone(error) ? misnamed(path) : { path, reason: unreadable(error) };
    }
    const reason = reasonToSkip(stats, Math.max(LARGEST_TEXT, this.config.maxFileSize));
    if (reason) {
      const hidesSource =
        language || (isText && stats.isFile())
          ? !stats.isDirectory()
          : stats.isSymbolicLink() && leadsToFolder(file) && this.selection.wouldEnter(scope, name);
      return hidesSource ? { path, reason } : undefined;
    }
    if (!language && !isText) return undefined;
    const tooLarge = language && reasonToSkip(stats, this.config.maxFileSize);
    const recent = Math.abs(now - stats.mtimeMs) < CLOCK_STEP_MS || Math.abs(now - stats.ctimeMs) < CLOCK_STEP_MS;
    return { path, language: language ?? TEXT, size: stats.size, stamp: stampOf(stats), recent, tooLarge };
  }
}

/** Extensions that the configuration gives to a language that does not exist. */
function unknownLanguages({ extensions }: ProjectConfig, classify: Classify): string[] {
  return Object.entries(extensions)
    .filter(([extension, language]) => classify(`file${extension}`, extensions) !== language)
    .map(([, language]) => JSON.stringify(language.slice(0, 40)));
}

/** Lists the project's source files, manifests and other text, without reading them. */
export function scanProject(root: string, classify: Classify): Scan {
  const config = loadConfig(root);
  const unknown = unknownLanguages(config, classify);
  if (unknown.length > 0 && !config.problems.some(({ path }) => path === CONFIG_FILE)) {
    const reason = `configuration error in "extensions": no language is named ${unknown.slice(0, 3).join(', ')}`;
    config.problems.push({ path: CONFIG_FILE, reason });
  }
  const scanner = new Scanner(root, config, classify);
  const { files, skipped, folders } = scanner.walk();
  const { trees, markers } = scanner.selection;
  for (const { tree, prefix } of trees) {
    if (!tree.problem) continue;
    const reason = `tracked files that match an ignore rule are skipped. ${tree.problem.message}`;
    skipped.push({ path: `${prefix}.git`, reason });
  }
  const isSound = ({ path }: { path: string }): boolean => !config.problems.some((problem) => problem.path === path);
  return {
    config,
    files: files.filter(isSound),
    skipped: [...config.problems, ...skipped.filter(isSound)].sort(byPath),
    folders,
    examine: (path) => scanner.examine(path),
    ruleFiles: [...new Set(trees.flatMap(({ tree, gitPrefix }) => tree.ruleFiles(gitPrefix))), ...markers],
  };
}
