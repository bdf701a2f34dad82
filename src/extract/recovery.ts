// Keeps a syntax error inside its own statement or member. A parser's recovery may close a class early, or give up
// on all that follows. So the blocks near an error are parsed alone, between the lines that enclose them, to find
// those at fault. The file is parsed again without these, and what can be made of each is put back in its place.
import type { Span } from '../facts/source-text.js';
import { type Mend, mended, sizeOf } from './mending.js';
import { byStart, moved, shiftedBy } from './moving.js';
import { type Block, outlineOf, type Sections } from './outline.js';
import { blank, Respelling } from './respelling.js';
import { type Parse, StuckError, SyntaxNode, type SyntaxTree } from './syntax.js';

/** All trials together parse at most this much: a multiple of the file, and enough for any small one. */
const BUDGET = { perCharacter: 6, always: 50_000 };
/** What a trial costs beside its text, in characters. */
const TRIAL_COST = 40;
/** A block may need its neighbours: a decorator the member after it, a result type the name on the next line. */
const NEIGHBOURS: readonly (readonly [before: number, after: number])[] = [
  [0, 0],
  [1, 0],
  [0, 1],
  [2, 0],
  [0, 3],
];
/** What a heading may do without: what stands in a pair of brackets, or a word with its arguments. */
const DISPENSABLE = [/(?<=\()(?:[^()]|\([^()]*\))+(?=\))/g, /@?\w+(?:\([^()]*\))?/g];
/** So little damage, short of the file's end, is not worth a search through all of a file this long. */
const SLIGHT = { damage: 300, inLength: 15_000 };
const LONGEST_HEADING = 600;

/** The lines that enclose a block. */
interface Context {
  before: string;
  after: string;
}

interface Fault extends Span {
  /** Absent for a part of a heading, which is only left out. */
  context?: Context;
}

const overlaps = (a: Span, b: Span): boolean => a.start < b.end && b.start <= a.end;
export const contains = (outer: Span, inner: Span): boolean => outer.start <= inner.start && inner.end <= outer.end;

function tried(parse: Parse, text: string, original?: string): SyntaxTree | undefined {
  try {
    return parse(text, original);
  } catch (error) {
    if (error instanceof StuckError) return undefined;
    throw error;
  }
}

class FaultFinder {
  private budget: number;
  private faults: Fault[] = [];
  private suspects: readonly Span[] = [];

  constructor(
    private readonly parse: Parse,
    private readonly text: string,
  ) {
    this.budget = BUDGET.always + text.length * BUDGET.perCharacter;
  }

  /** The faults among the blocks that touch `suspects`, in order. */
  find(blocks: readonly Block[], context: Context, suspects: readonly Span[]): Fault[] {
    this.faults = [];
    this.suspects = suspects;
    this.search(blocks, context);
    return this.faults.sort(byStart);
  }

  /** Once the budget is spent, everything passes. */
  private parses({ before, after }: Context, code: string): boolean {
    const text = before + code + after;
    this.budget -= text.length + TRIAL_COST;
    return this.budget < 0 || tried(this.parse, text)?.errors.length === 0;
  }

  /** A block's own lines, cut where each of its children stands. */
  private ownParts({ start, end, children }: Block): string[] {
    const starts = [start, ...children.map((child) => child.end)];
    return starts.map((from, i) => this.text.slice(from, children[i]?.start ?? end));
  }

  private shell(blocks: readonly Block[]): string {
    return blocks.flatMap((block) => this.ownParts(block)).join('');
  }

  private search(blocks: readonly Block[], context: Context): void {
    for (const at of blocks.keys()) this.examine(blocks, at, context);
  }

  private examine(blocks: readonly Block[], at: number, context: Context): void {
    const block = blocks[at] as Block;
    if (this.budget < 0 || !this.suspects.some((suspect) => overlaps(suspect, block))) return;
    const { children } = block;
    const whole = this.text.slice(block.start, block.end);
    const isSwallowed = this.suspects.some((suspect) => contains(suspect, block));
    if (isSwallowed && this.parses(context, whole)) return;
    const parts = this.ownParts(block);
    const around = this.companyOf(blocks, at, context);
    if (!around && !this.goesOnBelow(block, parts, context) && !this.mendsHeading(block, parts, context)) {
      if (children.length === 0 || !this.parses(context, whole)) this.blame(block, context);
      return;
    }
    const outer = around ?? context;
    let [before, after] = [outer.before, parts.join('') + outer.after];
    for (const i of children.keys()) {
      const part = parts[i] as string;
      [before, after] = [before + part, after.slice(part.length)];
      this.examine(children, i, { before, after });
    }
  }

  /** The context, with as few neighbours as it takes, in which a block's own lines parse. */
  private companyOf(blocks: readonly Block[], at: number, { before, after }: Context): Context | undefined {
    const own = this.shell(blocks.slice(at, at + 1));
    return NEIGHBOURS.filter(([earlier, later]) => earlier <= at && (later === 0 || at + 1 < blocks.length))
      .map(([earlier, later]) => ({
        before: before + this.shell(blocks.slice(at - earlier, at)),
        after: this.shell(blocks.slice(at + 1, at + 1 + later)) + after,
      }))
      .find((context) => this.parses(context, own));
  }

  /** Whether its own lines only lack what is indented below them, as after a `=` or before an `extends`. */
  private goesOnBelow({ children }: Block, parts: readonly string[], context: Context): boolean {
    if (children.length === 0) return false;
    return [...new Set([0, children.length - 1])].some((at) =>
      this.parses(context, parts.toSpliced(at + 1, 0, this.shell(children.slice(at, at + 1))).join('')),
    );
  }

  /** Where a heading has cost its whole body, blanks a part of it without which it parses. */
  private mendsHeading({ start, children }: Block, parts: string[], context: Context): boolean {
    const [heading = '', ...rest] = parts;
    const isBodyLost = children.some((child) => this.suspects.some((suspect) => contains(suspect, child)));
    if (!isBodyLost || heading.length > LONGEST_HEADING) return false;
    for (const { 0: part, index } of DISPENSABLE.flatMap((pattern) => [...heading.matchAll(pattern)])) {
      const mended = heading.slice(0, index) + blank(part) + heading.slice(index + part.length);
      if (!this.parses(context, mended + rest.join(''))) continue;
      if (this.budget >= 0) this.faults.push({ start: start + index, end: start + index + part.length });
      parts[0] = mended;
      return true;
    }
    return false;
  }

  private blame({ start, end }: Block, context: Context): void {
    const previous = this.faults.at(-1);
    const isNeighbour = previous?.end === start && previous.context?.before === context.before;
    if (isNeighbour) this.faults.pop();
    this.faults.push({ start: isNeighbour ? previous.start : start, end, context });
  }
}

/** How much of the errors lies outside the faults. */
function damage(errors: readonly Span[], faults: readonly Span[]): number {
  const shared = (error: Span): number =>
    faults.reduce(
      (sum, { start, end }) => sum + Math.max(0, Math.min(end, error.end) - Math.max(start, error.start)),
      0,
    );
  const spilled = errors.filter((error) => !faults.some((fault) => contains(fault, error)));
  return spilled.reduce((sum, error) => sum + 1 + error.end - error.start - shared(error), 0);
}

export function nodesWithin(node: SyntaxNode, span: Span): SyntaxNode[] {
  return node.children.flatMap((child) =>
    contains(span, child) ? [child] : overlaps(child, span) ? nodesWithin(child, span) : [],
  );
}

/** The node of the whole file that stands where `parent` does in a trial. */
function counterpart(root: SyntaxNode, parent: SyntaxNode | undefined, place: Span): SyntaxNode | undefined {
  if (!parent?.parent) return parent?.type === root.type ? root : undefined;
  const alike = counterpart(root, parent.parent, place)?.filter(parent.type);
  // Without brackets, a body that has lost its first statement starts after it.
  return alike?.findLast(({ start }) => start <= place.start) ?? alike?.[0];
}

function innermostAround(node: SyntaxNode, place: Span): SyntaxNode {
  const child = node.children.find((inner) => contains(inner, place));
  return child ? innermostAround(child, place) : node;
}

/** Puts into `tree` what the parser makes of a fault when it stands alone. */
function graft(tree: SyntaxTree, fault: Fault, parse: Parse, text: string, source: string): void {
  const { before = '', after = '' } = fault.context ?? {};
  const alone = fault.context && tried(parse, before + text.slice(fault.start, fault.end) + after);
  const own = { start: before.length, end: before.length + fault.end - fault.start };
  const place = shiftedBy(fault.start - own.start);
  const errors = alone?.errors.filter((error) => contains(own, error)).map(place) ?? [];
  tree.errors.push(...(errors.length > 0 ? errors : [{ start: fault.start, end: fault.end - 1 }]));
  if (!alone) return;
  tree.comments.push(...alone.comments.filter((comment) => contains(own, comment)).map(place));
  const nodes = nodesWithin(alone.root, own);
  const copies = (parent: SyntaxNode): SyntaxNode[] =>
    nodes.map((node) => moved(node, parent, { place, source, marked: tree.marked }));
  const home =
    nodes.every(({ parent }) => parent === nodes[0]?.parent) && counterpart(tree.root, nodes[0]?.parent, fault);
  if (home) home.children = [...home.children, ...copies(home)].sort(byStart);
  else {
    const host = innermostAround(tree.root, fault);
    const wreck = new SyntaxNode('ERROR', '', fault.start, fault.end, host, source);
    wreck.children = copies(wreck);
    host.children = [...host.children, wreck].sort(byStart);
  }
}

export interface Reading {
  /** The text of which the parsed one is a respelled copy. */
  original?: string;
  /** What parsing gave, if that has been done. */
  tree?: SyntaxTree;
  /** Tried first, in order. */
  mends?: readonly Mend[];
  sections?: Sections;
  /** What any code must come after, such as `<?php`. */
  preamble?: string;
}

export function parseAroundFaults(parse: Parse, written: string, reading: Reading = {}): SyntaxTree {
  const { original = written, mends = [], preamble = '' } = reading;
  const first = { text: written, tree: reading.tree ?? parse(written, original) };
  const { text, tree } = mended(first, mends, (copy) => tried(parse, copy, original));
  if (tree.errors.length === 0 || tree.tooDeepAt !== undefined) return tree;
  const blocks = outlineOf(text, tree, reading.sections);
  const finder = new FaultFinder(parse, text);
  const holdsPreamble = ({ start, end }: Span): boolean =>
    preamble !== '' && text.slice(start, end).includes(preamble.trim());
  const lastLine = text.trimEnd().lastIndexOf('\n');
  let best: { sound: SyntaxTree; faults: Fault[] } | undefined;
  // A bracket that is left open is noticed only far from its line, so at a second attempt every block is suspected.
  for (const suspects of [tree.errors, [{ start: 0, end: text.length }]]) {
    const faults = finder
      .find(blocks, { before: preamble, after: '' }, suspects)
      .filter((fault) => !holdsPreamble(fault));
    const spilled = damage(tree.errors, faults);
    if (spilled === 0) break;
    const isSlight =
      spilled < SLIGHT.damage && text.length > SLIGHT.inLength && !tree.errors.some(({ end }) => end >= lastLine);
    const edits = new Respelling(text);
    for (const { start, end } of faults) edits.replace(start, end);
    const sound = faults.length > 0 ? tried(parse, edits.toString(), original) : undefined;
    if (sound && sizeOf(sound.errors) < (best ? sizeOf(best.sound.errors) : spilled)) best = { sound, faults };
    if (best?.sound.errors.length === 0 || isSlight) break;
  }
  if (!best) return tree;
  const { sound, faults } = best;
  for (const fault of faults) graft(sound, fault, parse, text, original);
  for (const spans of [sound.errors, sound.comments, sound.marked]) spans.sort(byStart);
  return sound;
}
