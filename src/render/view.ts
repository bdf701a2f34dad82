import type { Stamp } from '../query/ask.js';
import type { GraphSymbol } from '../store/rows.js';
import { count, type Optional, printable, some } from './text.js';

export const INCLUDES = ['tests', 'guesses', 'unresolved', 'partial'] as const;
export type Include = (typeof INCLUDES)[number];

export const CHARACTERS_PER_TOKEN = 4;
export const FEWEST_TOKENS = 200;
export const MOST_TOKENS = 25_000;
export const LIST_BUDGET = 4000;
export const CODE_BUDGET = 8000;

/** How the reader of an answer asks for more. */
export interface Voice {
  /** `--page 2` at the command line, `page: 2` over MCP. `project` stands for the door's way to name a folder. */
  option(name: string, value: string | number): string;
  /** Undefined if this reader has no such call. */
  call(question: string, ...words: string[]): string | undefined;
}

/** What a door knows of its readers. */
export interface Reader {
  voice: Voice;
  /** No answer is longer than this many bytes, whatever is asked for. */
  ceiling?: number;
}

export interface ViewOptions extends Reader {
  maxTokens?: number;
  page?: number;
  limit?: number;
  include?: readonly Include[];
  /** Write the commit after every anchor. */
  anchors?: boolean;
  /** One of several answers in a reply, which has said the commit and the notices already. */
  isPart?: boolean;
}

export interface Listing<T> {
  /** The answer in one line. The commit is added. */
  head: string;
  /** Lines before the rows, on every page. */
  lead?: readonly Optional[];
  rows?: readonly T[];
  /** One row; it may take several lines. */
  show?: (row: T) => string | readonly string[];
  /** What a row is called when some are left out. */
  noun?: string;
  /** Lines after the rows, on the first page, the most important first. */
  notes?: readonly Optional[];
  budget?: number;
  /** The reader can ask for a limit, and so for all rows at once. */
  takesLimit?: boolean;
  /** Pages mean something else here, so rows that do not fit are had only with a greater budget. */
  isUnpaged?: boolean;
}

/** Room kept for the line that says what was left out. */
const CUT_LINE = 90;
/** How far a list may pass the usual budget if that completes it, and the most rows that could then fit. */
const OVERRUN = 2000;
const MOST_OVERRUNNING = 150;
/** About as many rows as the greatest budget holds. */
const MOST_AT_ONCE = 500;

export function sizeOf(lines: readonly string[]): number {
  return lines.reduce((sum, line) => sum + Buffer.byteLength(line) + 1, 0);
}

/** One reader's wishes for one answer, and the layout that all answers share. */
export class View {
  readonly page: number;
  readonly voice: Voice;

  constructor(
    readonly options: ViewOptions,
    readonly stamp: Stamp,
  ) {
    this.page = options.page ?? 1;
    this.voice = options.voice;
  }

  includes(what: Include): boolean {
    return this.options.include?.includes(what) ?? false;
  }

  /** ` (--include tests)` */
  hint(what: Include): string {
    return ` (${this.voice.option('include', what)})`;
  }

  /** ` (node Cart.total)`, or nothing where the reader has no such call. */
  callHint(question: string, argument: string, label = ''): string {
    const call = this.voice.call(question, ...(argument ? [argument] : []));
    return call ? ` (${label}${call})` : '';
  }

  /** In bytes, since that is what clients cut by. */
  budget(byDefault: number): number {
    const { maxTokens, limit, ceiling = Infinity } = this.options;
    const tokens = maxTokens ?? (limit === undefined ? undefined : MOST_TOKENS);
    return Math.min(ceiling, tokens === undefined ? byDefault : tokens * CHARACTERS_PER_TOKEN);
  }

  /** The room for one note's list: `length` under the usual budget, more under a greater one. */
  room(length: number): number {
    return this.options.maxTokens === undefined ? length : (length * this.budget(LIST_BUDGET)) / LIST_BUDGET;
  }

  at({ file, line }: { file: string; line: number }, endLine = line): string {
    const commit = this.options.anchors ? this.commit() : '';
    return `${file}:${line}${endLine > line ? `-${endLine}` : ''}${commit}`;
  }

  /** `Cart.total src/cart.ts:41` */
  named(symbol: GraphSymbol): string {
    return symbol.kind === 'file' ? symbol.file : `${symbol.qualifiedName} ${this.at(symbol)}`;
  }

  /** The first line, with the commit, and the notices. */
  heading(head: string): string[] {
    if (this.options.isPart) return [head];
    return [`${head}${this.commit() || ' (no commit)'}`, ...this.notices()];
  }

  /** Why the code that is described may not be the reader's. */
  notices(): string[] {
    const { workTree } = this.stamp;
    if (!workTree) return this.staleNotice();
    const others = some(workTree.others, 160, (folder) => folder);
    const tree = `Work tree: ${workTree.root}. For another (${others}) give ${this.voice.option('project', '<folder>')}`;
    return [...this.staleNotice(), tree];
  }

  staleNotice(): string[] {
    const { pending, pendingReason } = this.stamp;
    if (pending.length === 0) return [];
    const why = pendingReason ? ` (${pendingReason})` : '';
    const files = some(pending, 300, (path) => path);
    return [`Stale: ${count(pending.length, 'file')} changed since indexing${why}; read directly: ${files}`];
  }

  /** Lays out one page of a list within the budget, and says what was left out. */
  list<T>({
    head,
    lead = [],
    rows = [],
    show,
    noun = 'row',
    notes = [],
    budget = LIST_BUDGET,
    takesLimit,
    isUnpaged,
  }: Listing<T>): string {
    const wanted = isUnpaged ? 1 : this.page;
    const present = (lines: readonly Optional[]): string[] => lines.filter((line): line is string => Boolean(line));
    const whole = this.budget(budget) - sizeOf([...this.heading(head), ...present(lead)]) - CUT_LINE;
    const kept = present(notes);
    const allNotes = kept.length;
    while (kept.length > 1 && sizeOf(kept) > whole * (rows.length > 0 ? 0.6 : 1)) kept.pop();
    if (kept.length < allNotes) kept.push(`${count(allNotes - kept.length, 'note')} cut: ${this.moreTokens(budget)}`);

    const linesOf = (row: T): string[] => [show?.(row) ?? []].flat();
    // A second call costs the reader more than a few rows over the usual budget.
    const isUsual = this.budget(budget) === LIST_BUDGET && this.options.maxTokens === undefined;
    const isNearlyWhole = (): boolean => sizeOf([...kept, ...rows.flatMap(linesOf)]) <= whole + OVERRUN;
    const overrun = isUsual && rows.length <= MOST_OVERRUNNING && isNearlyWhole() ? OVERRUN : 0;
    let shown: string[] = [];
    let [start, end, page] = [0, 0, 0];
    while (page < wanted && (page === 0 || end < rows.length)) {
      let room = whole + overrun - (++page === 1 ? sizeOf(kept) : 0);
      shown = [];
      for (start = end; end < rows.length && end - start < (this.options.limit ?? Infinity); end++) {
        const lines = linesOf(rows[end] as T);
        room -= sizeOf(lines);
        if (room < 0 && end > start) break;
        shown.push(...lines);
      }
    }
    if (page < wanted) return this.text(head, [`No page ${this.page}: the last is ${page}.`]);
    const all =
      takesLimit && page === 1 && rows.length <= MOST_AT_ONCE && this.options.maxTokens === undefined
        ? `, or all with ${this.voice.option('limit', rows.length)}`
        : '';
    const rest = isUnpaged ? this.moreTokens(budget) : `${this.voice.option('page', page + 1)}${all}`;
    const next = end < rows.length ? `; the rest: ${rest}` : '';
    const cut = end - start < rows.length && `Shown: ${start + 1}-${end} of ${count(rows.length, noun)}${next}`;
    return this.text(head, present([...lead, ...shown, cut, ...(page === 1 ? kept : [])]));
  }

  text(head: string, lines: readonly string[]): string {
    const all = [...this.heading(head), ...lines].map(printable);
    const { ceiling = Infinity } = this.options;
    if (sizeOf(all) <= ceiling) return all.join('\n');
    // One row, or one note, is larger than any budget.
    const kept = Buffer.from(all.join('\n')).toString('utf8', 0, ceiling - CUT_LINE);
    return `${kept}\nCut here: no answer may pass ${ceiling} bytes.`;
  }

  /** `--max-tokens 2000`: twice the present budget. */
  moreTokens(byDefault: number): string {
    const tokens = Math.ceil((2 * this.budget(byDefault)) / CHARACTERS_PER_TOKEN);
    return this.voice.option(
      'maxTokens',
      Math.min(MOST_TOKENS, tokens, (this.options.ceiling ?? Infinity) / CHARACTERS_PER_TOKEN),
    );
  }

  private commit(): string {
    const { commit, dirty } = this.stamp;
    return commit ? ` @ ${commit.slice(0, 7)}${dirty ? '+dirty' : ''}` : '';
  }
}
