// Memoises evaluation, and records the keys that each file's resolution asked for.
//
// No result may depend on what happens to be cached. So a memo replays its keys and its confidence whenever it is
// used; whatever was touched by a cycle is kept for the current file only; and a memo counts with the height of
// its own computation, so that a chain is too long whether or not its links are cached.

import { KeySet } from './key-set.js';

/** Nested evaluations. Real chains stay far below this, and the stack holds a few times as many. */
const DEEPEST_EVALUATION = 250;

/** Gives up the site that is being resolved. */
export class TooDeep extends Error {}
const TOO_DEEP = new TooDeep();

/** Up to this many inputs are copied to the memo that uses them, which then does not keep their own memo alive. */
const FEW_INPUTS = 4;

const KEPT = 0;
const DISCARDED = -1;
/** Not Infinity, which the engine would box in every memo. */
const NO_CYCLE = 2 ** 30;

export class Memo {
  value: unknown = undefined;
  /** Keys, and the memos that were used. What belongs to one file's body is never replayed, and keeps none. */
  inputs: (number | Memo)[] | undefined = undefined;
  /** While it is being computed: where its inputs start in the tracker's list, or -1 if it keeps none. */
  firstInput: number;
  /** The rule by which the value is only inferred, or ''. */
  inferredBy = '';
  height = 1;
  /** Its place on the stack while it is being computed; afterwards -1. */
  depth: number;
  /** The lowest place on the stack that a cycle through it came back to. */
  cycle = NO_CYCLE;
  /** `KEPT`, `DISCARDED`, or the number of the only file for which it holds. */
  life = KEPT;
  /** The last file for which its keys were recorded. */
  replayed: number;

  constructor(
    readonly epoch: number,
    depth: number,
    file: number,
    firstInput: number,
  ) {
    this.firstInput = firstInput;
    this.depth = depth;
    this.replayed = file;
  }
}

export class Tracker {
  private epoch = 0;
  private file = 0;
  private readonly asked = new KeySet();
  private readonly stack: Memo[] = [];
  /** The inputs of all memos on the stack. Each takes its own when it ends, in a list of just their length. */
  private readonly inputs: (number | Memo)[] = [];
  private inputCount = 0;
  /** Results inside a cycle that is still open. They hold until it closes. */
  private readonly provisional: Memo[] = [];

  /** Drops every memo. */
  forget(): void {
    this.epoch++;
    this.inputs.length = 0;
  }

  /** Runs one file's resolution, and gives the keys that it asked for. */
  recording(resolve: () => void): Int32Array {
    this.file++;
    this.asked.clear();
    resolve();
    return this.asked.sorted();
  }

  /** Runs the work for one site. Gives its value and the rule that inferred it, or undefined if it went too deep. */
  site<T>(work: () => T): { value: T; inferredBy: string } | undefined {
    const memo = this.start(false);
    try {
      return { value: this.finish(memo, work()), inferredBy: memo.inferredBy };
    } catch (error) {
      for (const open of [...this.stack.splice(0), ...this.provisional.splice(0)]) open.life = DISCARDED;
      this.inputCount = 0;
      if (error instanceof TooDeep) return undefined;
      throw error;
    }
  }

  ask(key: number): void {
    const { stack } = this;
    if (stack.length > 0) this.noteInput(stack[stack.length - 1] as Memo, key);
    this.asked.add(key);
  }

  /** Marks whatever is being computed as inferred by `rule`. */
  markInferred(rule: string): void {
    const top = this.stack[this.stack.length - 1];
    if (top) top.inferredBy ||= rule;
  }

  /** Runs `work` without letting its inferences mark what is being computed. */
  speculate<T>(work: () => T): T {
    const top = this.stack[this.stack.length - 1];
    const inferredBy = top?.inferredBy ?? '';
    const value = work();
    if (top) top.inferredBy = inferredBy;
    return value;
  }

  /** Whether `cached` is being computed. */
  isOpen(cached: unknown): boolean {
    const memo = cached as Memo | undefined;
    return memo !== undefined && memo.depth >= 0 && memo.life !== DISCARDED;
  }

  /** Whether `cached` may be used. If so it counts as used, and its value is undefined only inside a cycle. */
  reuse(cached: unknown): cached is Memo {
    const memo = cached as Memo | undefined;
    if (!memo || memo.epoch !== this.epoch || (memo.life !== KEPT && memo.life !== this.file)) return false;
    const top = this.stack[this.stack.length - 1];
    if (memo.depth >= 0) {
      if (top) top.cycle = Math.min(top.cycle, memo.depth);
      return true;
    }
    if (memo.replayed !== this.file) this.replay(memo);
    if (this.stack.length + memo.height > DEEPEST_EVALUATION) throw TOO_DEEP;
    if (top) this.absorb(top, memo);
    return true;
  }

  /** `isShared`: other files may use the result. */
  start(isShared: boolean): Memo {
    if (this.stack.length >= DEEPEST_EVALUATION) throw TOO_DEEP;
    const memo = new Memo(this.epoch, this.stack.length, this.file, isShared ? this.inputCount : -1);
    this.stack.push(memo);
    return memo;
  }

  finish<T>(memo: Memo, value: T): T {
    const { stack } = this;
    stack.pop();
    memo.value = value;
    if (memo.firstInput >= 0 && memo.firstInput < this.inputCount) {
      memo.inputs = this.inputs.slice(memo.firstInput, this.inputCount);
      this.inputCount = memo.firstInput;
    }
    if (memo.cycle !== NO_CYCLE) {
      memo.life = this.file;
      if (memo.cycle < memo.depth) this.provisional.push(memo);
      else this.closeCycle(memo);
    }
    memo.depth = -1;
    if (stack.length > 0) this.absorb(stack[stack.length - 1] as Memo, memo);
    return value;
  }

  /** `compute`, memoised in `table` under `key`. Inside a cycle the answer is `onCycle`. */
  remember<K, T>(table: Map<K, Memo>, key: K, onCycle: T, compute: () => T): T {
    const cached = table.get(key);
    if (this.reuse(cached)) return cached.depth >= 0 ? onCycle : (cached.value as T);
    const memo = this.start(true);
    table.set(key, memo);
    return this.finish(memo, compute());
  }

  private closeCycle(head: Memo): void {
    for (let last = this.provisional.at(-1); last && last.cycle >= head.depth; last = this.provisional.at(-1)) {
      last.life = DISCARDED;
      this.provisional.pop();
    }
    head.cycle = NO_CYCLE;
  }

  private noteInput({ firstInput }: Memo, input: number | Memo): void {
    if (firstInput < 0 || (this.inputCount > firstInput && this.inputs[this.inputCount - 1] === input)) return;
    this.inputs[this.inputCount++] = input;
  }

  private absorb(user: Memo, used: Memo): void {
    const { inputs } = used;
    if (inputs && user.firstInput >= 0) {
      if (inputs.length > FEW_INPUTS) this.noteInput(user, used);
      else for (let at = 0; at < inputs.length; at++) this.noteInput(user, inputs[at] as number | Memo);
    }
    user.inferredBy ||= used.inferredBy;
    if (used.height >= user.height) user.height = used.height + 1;
    if (used.life !== KEPT) user.life = this.file;
    if (used.cycle < user.cycle) user.cycle = used.cycle;
  }

  private replay(memo: Memo): void {
    memo.replayed = this.file;
    const { inputs } = memo;
    for (let at = 0; inputs && at < inputs.length; at++) {
      const input = inputs[at] as number | Memo;
      if (typeof input === 'number') this.asked.add(input);
      else if (input.replayed !== this.file) this.replay(input);
    }
  }
}
