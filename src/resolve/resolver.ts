import type { Decl, Unit } from '../facts/vocabulary.js';
import { type Family, Project } from './project.js';
import type { Rules } from './rules.js';
import { type Memo, Tracker } from './tracker.js';
import type { Workspace } from './workspace.js';

/** What every step of resolution is handed: the project, the languages' rules, and the memos. */
export class Resolver {
  readonly tracker = new Tracker();
  readonly project: Project;
  private readonly shared = new Map<string, Memo>();

  constructor(
    workspace: Workspace,
    families: ReadonlyMap<string, Family>,
    private readonly rulesByLanguage: ReadonlyMap<string, Rules>,
  ) {
    this.project = new Project(workspace, this.tracker, families);
  }

  rules(of: { unit: Unit }): Rules {
    return this.rulesByLanguage.get(of.unit.language) as Rules;
  }

  /** `compute`, once for this declaration and key; without a declaration, once for the key. `onCycle` cuts a cycle. */
  remember<T>(decl: Decl | undefined, key: string, onCycle: T, compute: () => T): T {
    return decl
      ? this.rememberIn(decl, 0, key, onCycle, compute)
      : this.tracker.remember(this.shared, key, onCycle, compute);
  }

  /** Like `remember`, in one of a declaration's numbered tables, which spares building a key around a name. */
  rememberIn<T>(decl: Decl, table: number, key: string, onCycle: T, compute: () => T): T {
    decl.cache ??= [];
    const tables = decl.cache as Map<string, Memo>[];
    tables[table] ??= new Map();
    const cached = tables[table].get(key);
    if (this.tracker.reuse(cached)) return cached.depth >= 0 ? onCycle : (cached.value as T);
    const memo = this.tracker.start(true);
    tables[table].set(key, memo);
    this.project.touch(decl);
    return this.tracker.finish(memo, compute());
  }

  /** Marks what is being worked out as `inferred`, by this rule. */
  doubt(rule: string): void {
    this.tracker.doubt(rule);
  }

  invalidate(paths: Iterable<string>): void {
    this.project.invalidate(paths);
    this.shared.clear();
  }

  relieveMemory(): void {
    if (this.project.relieveMemory()) this.shared.clear();
  }
}
