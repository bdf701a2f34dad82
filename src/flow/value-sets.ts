// Small sets of values that only grow, and the work list that carries each new value to the sets that depend on it.
import type { PlaceAddress } from '../facts/constraints.js';

/** A set with more values than this stands for anything, and links nothing. */
const MOST_VALUES = 64;
/** A table may well hold many functions, but what gets objects of many classes is generic, and costly to follow. */
const MOST_CLASSES = 32;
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
  readonly values: Value[] = [];
  readonly origins: (Origin | undefined)[] = [];
  classes = 0;
  hasOverflowed = false;
  /** How many of the values the listeners have been given. */
  told = 0;
  /** Each with the set that it fills. */
  readonly listeners: { hear: Listener; dependant: ValueSet | undefined }[] = [];
}

export class Propagation {
  private tasks: (ValueSet | (() => void))[] = [];

  /** Nothing is done at once, so that a long chain of sets costs no stack. */
  later(task: () => void): void {
    this.tasks.push(task);
  }

  run(): void {
    while (this.tasks.length > 0) {
      const { tasks } = this;
      this.tasks = [];
      for (const task of tasks) {
        if (task instanceof ValueSet) this.tell(task);
        else task();
      }
    }
  }

  add(set: ValueSet, value: Value | undefined, origin: Origin | undefined): void {
    const { values } = set;
    if (!value || set.hasOverflowed || values.includes(value)) return;
    if (value.core.kind === 'instance' && !values.some(({ core }) => core === value.core)) set.classes++;
    if (values.length >= MOST_VALUES || set.classes > MOST_CLASSES) {
      this.overflow(set);
      return;
    }
    if (set.told === values.length) this.tasks.push(set);
    values.push(value);
    set.origins.push(origin);
  }

  /** Gives `hear` each value of `set`, now and later. `dependant` is the set that it fills. */
  listen(set: ValueSet, dependant: ValueSet | undefined, hear: Listener): void {
    if (set.hasOverflowed) {
      if (dependant) this.overflow(dependant);
      return;
    }
    set.listeners.push({ hear, dependant });
    for (let at = 0; at < set.told; at++) hear(set.values[at] as Value, set.origins[at]);
  }

  /** `fallback` is the origin of the values that have none. */
  include(from: ValueSet, into: ValueSet, fallback?: Origin): void {
    this.listen(from, into, (value, origin) => this.add(into, value, origin ?? fallback));
  }

  private tell(set: ValueSet): void {
    const { values, origins, listeners } = set;
    while (set.told < values.length && !set.hasOverflowed) {
      const [value, origin] = [values[set.told] as Value, origins[set.told]];
      set.told++;
      for (let at = 0, end = listeners.length; at < end; at++) listeners[at]?.hear(value, origin);
    }
    if (set.hasOverflowed) for (const { dependant } of listeners.splice(0)) if (dependant) this.overflow(dependant);
  }

  private overflow(set: ValueSet): void {
    if (!set.hasOverflowed) this.tasks.push(set);
    set.hasOverflowed = true;
  }
}
