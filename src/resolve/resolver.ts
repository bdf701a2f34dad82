import type { Decl, Unit } from '../facts/vocabulary.js';
import { type Family, Project } from './project.js';
import type { Rules } from './rules.js';
import { type Memo, Tracker } from './tracker.js';
import type { Workspace } from './workspace.js';

/** What is remembered of one declaration. Most have one or two entries, for which a chain is far lighter than a map. */
interface Entry {
  key: string | number;
  held: Memo | Map<string, Memo> | undefined;
  next: Entry | undefined;
}

function entryOf(decl: Decl, key: string | number): Entry {
  const first = decl.cache as Entry | undefined;
  for (let entry = first; entry; entry = entry.next) if (entry.key === key) return entry;
  const made = { key, held: undefined, next: first };
  decl.cache = made;
  return made;
}

/** What every step of resolution is handed: the project, the languages' rules, and the memos. */
export class Resolver {
  readonly tracker = new Tracker();
  readonly project: Project;
  private readonly shared = new Map<string, Memo>();
  private lastUnit: Unit | undefined = undefined;
  private lastRules: Rules | undefined = undefined;

  constructor(
    workspace: Workspace,
    families: ReadonlyMap<string, Family>,
    private readonly rulesByLanguage: ReadonlyMap<string, Rules>,
  ) {
    this.project = new Project(workspace, this.tracker, families);
  }

  rules({ unit }: { unit: Unit }): Rules {
    if (unit !== this.lastUnit) {
      this.lastUnit = unit;
      this.lastRules = this.rulesByLanguage.get(unit.language);
    }
    return this.lastRules as Rules;
  }

  /**
   * `compute`, once for this declaration and key; without a declaration, once for the key. `onCycle` cuts a cycle.
   * A declaration has few keys: where there is one for each name, use `rememberIn`.
   */
  remember<T>(decl: Decl | undefined, key: string, onCycle: T, compute: () => T): T {
    const { tracker } = this;
    if (!decl) return tracker.remember(this.shared, key, onCycle, compute);
    const entry = entryOf(decl, key);
    const cached = entry.held;
    if (tracker.reuse(cached)) return cached.depth >= 0 ? onCycle : (cached.value as T);
    const memo = tracker.start(true);
    entry.held = memo;
    this.project.touch(decl);
    return tracker.finish(memo, compute());
  }

  /** Like `remember`, for a name in one of a declaration's tables. */
  rememberIn<T>(decl: Decl, table: number | string, name: string, onCycle: T, compute: () => T): T {
    const { tracker } = this;
    const entry = entryOf(decl, table);
    entry.held ??= new Map();
    const memos = entry.held as Map<string, Memo>;
    const cached = memos.get(name);
    if (tracker.reuse(cached)) return cached.depth >= 0 ? onCycle : (cached.value as T);
    const memo = tracker.start(true);
    memos.set(name, memo);
    this.project.touch(decl);
    return tracker.finish(memo, compute());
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
