import { either, local } from './expressions.js';
import type { Expr } from './vocabulary.js';

type Frame = Map<string, Expr>;

/** The local names in sight while a front end walks a file, innermost scope last. */
export class Locals {
  private readonly frames: (Frame | undefined)[] = [undefined];

  constructor(private readonly onBind: (name: string, value: Expr) => void) {}

  get depth(): number {
    return this.frames.length;
  }

  /** Runs `walk` in a new scope. */
  scoped<T>(walk: () => T): T {
    this.frames.push(undefined);
    const result = walk();
    this.frames.pop();
    return result;
  }

  /** Binds in the innermost scope, or in the one that was innermost at `depth`. */
  bind(name: string, value: Expr, depth = this.frames.length): void {
    const frame = this.frames[depth - 1] ?? new Map();
    this.frames[depth - 1] = frame.set(name, value);
    this.onBind(name, value);
  }

  /** Looks no further out than the scope that was innermost at `outermost`. */
  find(name: string, outermost = 1): Expr | undefined {
    for (let at = this.frames.length - 1; at >= outermost - 1; at--) {
      const found = this.frames[at]?.get(name);
      if (found) return found;
    }
    return undefined;
  }

  /** Every name with its value, innermost last. */
  inSight(): [string, Expr][] {
    return this.frames.flatMap((frame) => [...(frame ?? [])]);
  }

  /**
   * For languages in which an assignment rebinds: walks each branch from the same bindings, after which a name
   * holds what any branch left in it. A branch returns false if control never leaves it at its end.
   * With `exhaustive` false, it may be that none of them runs.
   */
  branches(walks: (() => boolean)[], exhaustive: boolean): void {
    const outcomes: Frame[] = exhaustive ? [] : [new Map()];
    const leftBehind: Frame = new Map();
    for (const walk of walks) {
      const frame: Frame = new Map();
      this.frames.push(frame);
      if (walk()) outcomes.push(frame);
      // Closures made in a branch that leaves may still be walked afterwards, and must not take its locals for globals.
      else for (const [name, value] of frame) if (!leftBehind.has(name)) leftBehind.set(name, value);
      this.frames.pop();
    }
    for (const name of new Set(outcomes.flatMap((frame) => [...frame.keys()]))) {
      const before = this.find(name);
      const merged = either(outcomes.flatMap((frame) => frame.get(name) ?? before ?? []));
      this.bind(name, merged.kind === 'either' ? local(name, ...merged.operands) : merged);
    }
    for (const [name, value] of leftBehind) if (value.kind !== 'narrowed' && !this.find(name)) this.bind(name, value);
  }
}
