import { PatternList } from '../files/patterns.js';
import { readText } from '../files/read.js';

/** The ignore files in force in one folder, nearest first. Paths are relative to the work tree's top. */
export class IgnoreRules {
  private constructor(
    private readonly ignoreCase: boolean,
    private readonly list?: PatternList,
    private readonly prefix = '',
    private readonly outer?: IgnoreRules,
  ) {}

  /** The rules of files that hold for a whole work tree, weakest first. */
  static fromFiles(files: string[], ignoreCase: boolean): IgnoreRules {
    return files.reduce((rules, file) => rules.with(readText(file), ''), new IgnoreRules(ignoreCase));
  }

  /** Adds the `.gitignore` of `folder` (absolute), whose paths start with `prefix`. Like git, follows no link to one. */
  inside(folder: string, prefix: string): IgnoreRules {
    return this.with(readText(`${folder}/.gitignore`, false), prefix);
  }

  /** Judges the path alone: callers walk downwards, and know whether a folder above it is ignored. */
  ignores(path: string, isFolder: boolean): boolean {
    for (let rules: IgnoreRules | undefined = this; rules?.list; rules = rules.outer) {
      const verdict = rules.list.verdict(path.slice(rules.prefix.length), isFolder);
      if (verdict !== undefined) return verdict;
    }
    return false;
  }

  private with(text: string | undefined, prefix: string): IgnoreRules {
    const list = text ? new PatternList(text.split(/\r?\n/), this.ignoreCase) : undefined;
    return list && !list.isEmpty ? new IgnoreRules(this.ignoreCase, list, prefix, this) : this;
  }
}
