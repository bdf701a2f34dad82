// Spends a budget on the statements, among many places, that are most likely to matter.

import type { Source, Whole } from '../search/context.js';
import { isPunctuation } from '../search/line-kinds.js';
import type { GraphSymbol } from '../store/rows.js';
import { numberedLines } from './source.js';
import { sizeOf } from './view.js';

/** How many lines away a match still lends interest. */
const REACH = 6;
/** The interest of any line, of one near a match, and the share left to a comment, against 1 for the best match. */
const INTEREST = { plain: 0.3, near: 0.3, comment: 0.15 };
/** Exponents below 1, so that a likely place does not take the whole budget and a short one is not always preferred. */
const SPREAD = { odds: 0.65, length: 0.3 };

/** The share of the budget that the best place may take to be whole, and that all whole places may take together. */
const WHOLE = { best: 0.6, all: 0.45 };

export interface Quotable {
  symbol: GraphSymbol;
  /** The line that declares the symbol. It is shown whenever anything is. */
  opening: string;
  passages: readonly { score: number; source: Source }[];
  whole?: Whole;
  /** What showing any of it costs besides its lines, such as a heading. */
  overhead: number;
}

interface Piece {
  owner: Quoting;
  lines: number[];
  /** The conditions around it, without which it would mislead. */
  around: number[];
  worth: number;
}

interface Quoting {
  quotable: Quotable;
  text: Map<number, string>;
  raw: Map<number, string>;
  chosen: Set<number>;
}

function prepare(quotable: Quotable): Quoting {
  const { symbol, opening, passages, whole } = quotable;
  const raw = new Map<number, string>();
  for (const source of [...passages.map((passage) => passage.source), ...(whole ? [whole] : [])])
    for (const [i, line] of source.lines.entries()) raw.set(source.startLine + i, line);
  const numbers = [...raw.keys()];
  const numbered = numberedLines(numbers, [...raw.values()]);
  const text = new Map(numbers.map((line, i) => [line, numbered[i] ?? '']));
  if (opening && !text.has(symbol.line)) text.set(symbol.line, numberedLines([symbol.line], [opening])[0] ?? '');
  return { quotable, text, raw, chosen: new Set() };
}

function piecesOf(owner: Quoting): Piece[] {
  const { passages } = owner.quotable;
  const strongest = Math.max(1, ...passages.flatMap(({ source }) => source.matches));
  return passages.flatMap(({ score, source: { startLine, lines, matches, statements, prose, guards } }) => {
    const interest = matches.map((own, i) => {
      let near = 0;
      for (let d = 1; d <= REACH; d++)
        near = Math.max(near, Math.max(matches[i - d] ?? 0, matches[i + d] ?? 0) * (1 - d / (REACH + 1)));
      return prose.includes(startLine + i)
        ? INTEREST.comment * (INTEREST.plain + (2 * own) / strongest)
        : INTEREST.plain + (own + INTEREST.near * near) / strongest;
    });
    return statements
      .filter(([first]) => !isPunctuation(lines[first - startLine] ?? ''))
      .map(([first, last]) => {
        const around = guards.filter(({ head, last: end }) => head[1] < first && first <= end).slice(-2);
        const peak = Math.max(...interest.slice(first - startLine, last - startLine + 1));
        return {
          owner,
          lines: Array.from({ length: last - first + 1 }, (_, i) => first + i),
          around: around.flatMap(({ head, otherwise }) =>
            otherwise > 0 && otherwise <= first ? [head[0], otherwise] : [head[0]],
          ),
          worth: (score ** SPREAD.odds * peak) / (lines.length + 8) ** SPREAD.length,
        };
      });
  });
}

/** The chosen lines in order, with a mark wherever code was skipped. */
function finish({ text, raw, chosen }: Quoting): string[] {
  const shown: string[] = [];
  let previous: number | undefined;
  for (const line of [...chosen].sort((a, b) => a - b)) {
    let isGap = false;
    for (let between = (previous ?? line) + 1; between < line && !isGap; between++)
      isGap = raw.get(between)?.trim() !== '';
    if (isGap) shown.push('..');
    shown.push(text.get(line) ?? '');
    previous = line;
  }
  return shown.filter(Boolean);
}

/** Takes the best places whole, in order, until one does not fit. Gives the bytes spent. */
function takeWhole(owners: readonly Quoting[], budget: number): number {
  let spent = 0;
  for (const [i, owner] of owners.entries()) {
    const { whole, overhead } = owner.quotable;
    if (!whole) continue;
    const chosen = new Set(
      whole.lines.map((_, at) => whole.startLine + at).filter((line) => !whole.manual.includes(line)),
    );
    const cost = overhead + sizeOf(finish({ ...owner, chosen }));
    if (spent + cost > budget * (i === 0 ? WHOLE.best : WHOLE.all)) break;
    owner.chosen = chosen;
    spent += cost;
  }
  return spent;
}

/** The lines to show of each place, numbered, in at most `budget` bytes in all. A place may get none. */
export function quote(quotables: readonly Quotable[], budget: number): string[][] {
  const owners = quotables.map(prepare);
  const pieces = owners.flatMap(piecesOf).sort((a, b) => b.worth - a.worth);
  let room = budget - takeWhole(owners, budget);
  for (const { owner, lines, around } of pieces) {
    const { chosen, text, raw, quotable } = owner;
    const wanted = new Set([...lines, ...around, ...(quotable.opening ? [quotable.symbol.line] : [])]);
    for (let next = (lines.at(-1) ?? 0) + 1; raw.has(next) && isPunctuation(raw.get(next) ?? ''); next++)
      wanted.add(next);
    const fresh = [...wanted].filter((line) => !chosen.has(line));
    const isShown = (line: number): boolean => chosen.has(line) || wanted.has(line);
    // A run of lines that touches nothing shown needs a mark before it, and one that joins two runs saves one.
    const marks =
      fresh.filter((line) => !isShown(line - 1)).length - fresh.filter((line) => chosen.has(line + 1)).length;
    const size = (line: number): number => (text.get(line) ? Buffer.byteLength(text.get(line) ?? '') + 1 : 0);
    const cost = fresh.reduce((sum, line) => sum + size(line), 3 * marks + (chosen.size === 0 ? quotable.overhead : 0));
    if (cost > room || (chosen.size === 0 && room < cost + 120)) continue;
    room -= cost;
    for (const line of fresh) chosen.add(line);
  }
  return owners.map(finish);
}
