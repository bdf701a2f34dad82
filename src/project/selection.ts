import { type Dirent, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { PatternList } from '../files/patterns.js';
import { namesIn } from '../files/read.js';
import { IgnoreRules } from '../git/ignore.js';
import { layoutAt } from '../git/layout.js';
import { WorkTree, workTreeOf } from '../git/work-tree.js';
import type { ProjectConfig, Skipped } from './config.js';
import { DATA_FOLDER_NAME, sharedDataFolder } from './data-folder.js';
import {
  holdsInstalledCode,
  isVersionControl,
  marksGeneratedFolder,
  marksPackage,
  mayBeOutput,
} from './default-folders.js';
import { toProjectPath } from './paths.js';
import { isGone, unreadable } from './source.js';

/** The rules in force inside one folder. */
export interface Scope {
  /** What its files' paths start with: nothing at the root, else `src/`. */
  prefix: string;
  /** The same, from the top of the nearest work tree. */
  gitPrefix: string;
  tree: WorkTree | undefined;
  rules: IgnoreRules;
  /**
   * `open`: each entry is judged. `closed`: left out, and entered only for what is tracked or included.
   * `included`: the configuration asks for all of it.
   */
  state: 'open' | 'closed' | 'included';
}

export interface Folder {
  scope: Scope;
  entries: Dirent[];
}

/**
 * Decides what belongs to a project. Strongest first: the configuration's exclusions, its inclusions,
 * git's index, git's ignore rules, and the default folders.
 */
export class Selection {
  /** The work trees met so far, each with the prefix of the part that is in the project. */
  readonly trees: { tree: WorkTree; gitPrefix: string; prefix: string }[] = [];
  /** Files in folders that are left out, or not yet repositories, whose coming or going would change that. */
  readonly markers = new Set<string>();
  private readonly excluded: PatternList;
  /** The exclusions without their `!` lines. */
  private readonly everExcluded: PatternList;
  private readonly included: PatternList;
  private readonly sharedData: string | undefined;

  constructor(
    private readonly root: string,
    config: ProjectConfig,
  ) {
    this.excluded = new PatternList(config.exclude);
    this.everExcluded = new PatternList(config.exclude.filter((line) => !line.startsWith('!')));
    this.included = new PatternList(config.include);
    const shared = sharedDataFolder();
    this.sharedData = shared && toProjectPath(root, shared);
  }

  /** Throws if the root cannot be listed. */
  enterRoot(): Folder {
    const entries = readdirSync(this.root, { withFileTypes: true });
    const found = workTreeOf(this.root);
    const scope: Scope = found
      ? this.scopeOfTree(found.tree, found.prefix, '')
      : { prefix: '', gitPrefix: '', tree: undefined, rules: IgnoreRules.fromFiles([], false), state: 'open' };
    scope.rules = scope.rules.inside(this.root, scope.gitPrefix);
    return { scope, entries };
  }

  /** Whether the file `name` belongs, whatever its language. */
  admits(scope: Scope, name: string): boolean {
    const path = scope.prefix + name;
    if (this.excluded.verdict(path, false)) return false;
    if (scope.state === 'included' || this.isIncluded(path, false)) return true;
    const gitPath = scope.gitPrefix + name;
    if (scope.state === 'open' && !scope.rules.ignores(gitPath, false)) return true;
    return scope.tree?.tracks(gitPath, false) ?? false;
  }

  /** Whether a link to a folder stands where source is expected, and so deserves a mention. */
  wouldEnter(outer: Scope, name: string): boolean {
    if (holdsInstalledCode(name) || isVersionControl(name) || name === DATA_FOLDER_NAME) return false;
    return !this.excluded.verdict(outer.prefix + name, true) && !outer.rules.ignores(outer.gitPrefix + name, true);
  }

  /** The folder `name` inside `outer`; or why it is left out, where the user may not expect that. */
  enter(outer: Scope, name: string): Folder | Skipped | undefined {
    const path = outer.prefix + name;
    if (isVersionControl(name) || name === DATA_FOLDER_NAME || path === this.sharedData) return undefined;
    if (this.excluded.verdict(path, true)) return undefined;
    const gitPath = outer.gitPrefix + name;
    const tracked = (): boolean => outer.tree?.tracks(gitPath, true) ?? false;

    // A wide pattern such as `src/**` is not a wish for the packages installed there.
    const installed = holdsInstalledCode(name);
    const mayInclude = !installed || this.included.spells(name);
    const asked = mayInclude && this.isIncluded(path, true);
    const inherited = installed ? 'closed' : outer.state;
    let state = asked ? 'included' : inherited;
    if (state === 'open' && outer.rules.ignores(gitPath, true)) state = 'closed';
    const guessed = state === 'open' && this.isOutput(outer, name) && !tracked();
    if (guessed) state = 'closed';
    const wanted = (): boolean => tracked() || (mayInclude && this.included.reachesInto(path));
    if (state === 'closed' && !wanted()) {
      return guessed
        ? { path, reason: 'skipped as build output or vendored code: track it, or include it' }
        : undefined;
    }

    const folder = `${this.root}/${path}`;
    let entries: Dirent[];
    try {
      entries = readdirSync(folder, { withFileTypes: true });
    } catch (error) {
      return isGone(error) ? misnamed(path) : { path, reason: unreadable(error) };
    }
    let scope: Scope = { prefix: `${path}/`, gitPrefix: `${gitPath}/`, tree: outer.tree, rules: outer.rules, state };
    let hasIgnoreFile = false;
    for (const entry of entries) {
      if (entry.name === '.gitignore') hasIgnoreFile = true;
      else if (entry.name === '.git') {
        const layout = layoutAt(join(folder));
        if (!layout) this.markers.add(join(folder, '.git', 'HEAD'));
        if (layout?.linked) this.markers.add(join(folder, '.git'));
        if (layout?.linked) return { path, reason: 'nested linked work tree: a project of its own' };
        if (!layout) continue;
        const stays = state === 'closed' && !tracked();
        scope = this.scopeOfTree(new WorkTree(layout), '', scope.prefix);
        // Entered only to look for included files, so what this repository tracks does not count.
        if (stays) scope = { ...scope, tree: undefined, state: 'closed' };
      } else if (marksGeneratedFolder(entry.name) && !asked && !tracked()) {
        this.markers.add(join(folder, entry.name));
        if (!(this.included.spells(name) && wanted())) return undefined;
        scope.state = 'closed';
      }
    }
    if (hasIgnoreFile) scope.rules = scope.rules.inside(folder, scope.gitPrefix);
    return { scope, entries };
  }

  private scopeOfTree(tree: WorkTree, gitPrefix: string, prefix: string): Scope {
    this.trees.push({ tree, gitPrefix, prefix });
    const { rules, ignored } = tree.rulesAbove(gitPrefix);
    return { prefix, gitPrefix, tree, rules, state: ignored ? 'closed' : 'open' };
  }

  /** A `!` line that only takes back an exclusion leaves the path to git's rules. */
  private isIncluded(path: string, isFolder: boolean): boolean {
    return this.included.verdict(path, isFolder) === true && !this.everExcluded.verdict(path, isFolder);
  }

  private isOutput(outer: Scope, name: string): boolean {
    if (!mayBeOutput(name)) return false;
    return outer.prefix === '' || outer.gitPrefix === '' || namesIn(`${this.root}/${outer.prefix}`).some(marksPackage);
  }
}

/** A listed name that cannot be found again has either just been removed, or has bytes that Node cannot spell. */
export function misnamed(path: string): Skipped | undefined {
  return path.includes('\uFFFD') ? { path, reason: 'the encoding of its name is not UTF-8' } : undefined;
}
