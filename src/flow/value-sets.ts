// Small sets of values that only grow, and the work list that carries each new value to the sets that depend on it.
import type { PlaceAddress } from '../facts/constraints.js';

/** A set with more values than this stands for anything, and links nothing. */
const MOST_VALUES = 64;
/** Containers within containers. Without a bound, one that is put into itself would grow for ever. */
const DEEPEST_CONTAINER = 3;

/** A function, a class or an instance, by identity; or a container that holds `inner` under the key `text`. */
export class Value {
  private containers: Map<string, Value> | undefined;
  /** What it is, or what it holds in the end. */
  readonly core: Value;
  private readonly depth: number;

  constructor(
    readonly kind: 'function' | 'instance' | 'type' | 'container',
    readonly text: string,
    /** Whether its core is declared in a test. */
    readonly isTest: boolean,
    readonly inner?: Value,
  ) {
    this.core = inner?.core ?? this;
    this.depth = inner ? inner.depth + 1 : 0;
  }

  heldUnder(key: string): Value | undefined {
    if (this.depth >= DEEPEST_CONTAINER) return undefined;
    this.containers ??= new Map();
    if (!this.containers.has(key)) this.containers.set(key, new Value('container', key, this.isTest, this));
    return this.containers.get(key);
  }
}

/** The write by which `value` started on its way. What is found through a value has that value's origin. */
export interface Origin {
  value: Value;
  slot: string;
  place: PlaceAddress | undefined;
}

export type Listener = (value: Value, origin: Origin | undefined) => void;

export class ValueSet {
  readonly values = new Map<Value, Origin | undefined>();
  hasOverflowed = false;
  /** The values that the listeners have been given. */
  readonly told: Value[] = [];
  readonly listeners: Listener[] = [];
  readonly dependants: ValueSet[] = [];
}

export class Propagation {
  private tasks: (() => void)[] = [];

  /** Nothing is done at once, so that a long chain of sets costs no stack. */
  later(task: () => void): void {
    this.tasks.push(task);
  }

  run(): void {
    while (this.tasks.length > 0) {
      const { tasks } = this;
      this.tasks = [];
      for (const task of tasks) task();
    }
  }

  add(set: ValueSet, value: Value | undefined, origin: Origin | undefined): void {
    if (!value || set.hasOverflowed || set.values.has(value)) return;
    if (set.values.size >= MOST_VALUES) {
      this.overflow(set);
      return;
    }
    set.values.set(value, origin);
    this.later(() => {
      if (set.hasOverflowed) return;
      set.told.push(value);
      for (let at = 0, end = set.listeners.length; at < end; at++) set.listeners[at]?.(value, origin);
    });
  }

  /** Gives `listener` each value of `set`, now and later. `dependant` is the set that it fills. */
  listen(set: ValueSet, dependant: ValueSet | undefined, listener: Listener): void {
    if (set.hasOverflowed) {
      if (dependant) this.overflow(dependant);
      return;
    }
    set.listeners.push(listener);
    if (dependant) set.dependants.push(dependant);
    for (const value of set.told) listener(value, set.values.get(value));
  }

  /** `fallback` is the origin of the values that have none. */
  include(from: ValueSet, into: ValueSet, fallback?: Origin): void {
    this.listen(from, into, (value, origin) => this.add(into, value, origin ?? fallback));
  }

  private overflow(set: ValueSet): void {
    if (set.hasOverflowed) return;
    set.hasOverflowed = true;
    set.values.clear();
    this.later(() => {
      for (const dependant of set.dependants) this.overflow(dependant);
    });
  }
}
