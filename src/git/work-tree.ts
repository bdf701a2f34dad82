import { join } from 'node:path';
import { UserError } from '../errors.js';
import { IgnoreRules } from './ignore.js';
import { IndexFile } from './index-file.js';
import { findLayout, type Layout, prefixOf } from './layout.js';
import { Settings } from './settings.js';

/** What git tracks and ignores in one work tree, as of first use. Paths are relative to its top. */
export class WorkTree {
  readonly settings: Settings;
  /** The length of an object's id, in bytes. */
  readonly idSize: number;
  private loaded: IndexFile | UserError | undefined;

  constructor(readonly layout: Layout) {
    this.settings = new Settings(layout);
    this.idSize = this.settings.get('extensions.objectformat') === 'sha256' ? 32 : 20;
  }

  /** Throws a `UserError` if the index cannot be read. */
  index(): IndexFile {
    const index = this.load();
    if (index instanceof UserError) throw index;
    return index;
  }

  readableIndex(): IndexFile | undefined {
    const index = this.load();
    return index instanceof UserError ? undefined : index;
  }

  /** Why `tracks` has had to answer no to everything, if it has. */
  get problem(): UserError | undefined {
    return this.loaded instanceof UserError ? this.loaded : undefined;
  }

  /** Whether `path` is tracked or, as a folder, is a submodule or holds something tracked. */
  tracks(path: string, isFolder: boolean): boolean {
    const index = this.readableIndex();
    if (!index) return false;
    const spelled = this.spelling(path);
    return index.has(spelled) || (isFolder && index.hasUnder(`${spelled}/`));
  }

  /** A name from the disk as git records it: on macOS, with its accents composed. */
  spelling(path: string): string {
    return this.settings.isOn('core.precomposeunicode') ? path.normalize('NFC') : path;
  }

  /** The ignore rules that reach the folder at `prefix` from outside it, and whether they ignore it. */
  rulesAbove(prefix: string): { rules: IgnoreRules; ignored: boolean } {
    let rules = IgnoreRules.fromFiles(this.settings.ignoreFiles(), this.settings.isOn('core.ignorecase'));
    let ignored = false;
    for (const above of prefixesAbove(prefix)) {
      rules = rules.inside(join(this.layout.top, above), above);
      ignored ||= rules.ignores(prefix.slice(0, prefix.indexOf('/', above.length)), true);
    }
    return { rules, ignored };
  }

  /** The files outside the folder at `prefix` that decide what is tracked and ignored in it. Some may be absent. */
  ruleFiles(prefix: string): string[] {
    const { top, gitFolder } = this.layout;
    return [
      join(gitFolder, 'index'),
      join(gitFolder, 'HEAD'),
      ...this.settings.files,
      ...this.settings.ignoreFiles(),
      ...prefixesAbove(prefix).map((above) => join(top, above, '.gitignore')),
    ];
  }

  private load(): IndexFile | UserError {
    try {
      this.loaded ??= IndexFile.read(this.layout.gitFolder, this.idSize);
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      this.loaded = error;
    }
    return this.loaded;
  }
}

/** For `a/b/`: the top's empty prefix, and `a/`. */
function prefixesAbove(prefix: string): string[] {
  const above: string[] = [];
  for (let end = 0; end < prefix.length; end = prefix.indexOf('/', end) + 1) above.push(prefix.slice(0, end));
  return above;
}

/** The work tree that `folder` belongs to. A folder that it ignores, and tracks nothing in, belongs to none. */
export function workTreeOf(folder: string): { tree: WorkTree; prefix: string } | undefined {
  const layout = findLayout(folder);
  if (!layout) return undefined;
  const tree = new WorkTree(layout);
  const prefix = prefixOf(layout, folder);
  const disowned = prefix && tree.rulesAbove(prefix).ignored && !tree.tracks(prefix.slice(0, -1), true);
  return disowned ? undefined : { tree, prefix };
}
