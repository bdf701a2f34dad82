// Boxes and arrows as Mermaid text, within a budget.
import type { Confidence } from '../facts/graph.js';
import { mermaidLabel } from './export.js';
import { clip, count, join, type Optional, printable } from './text.js';
import { CODE_BUDGET, sizeOf, type View } from './view.js';

const USUAL_BOXES = 30;
/** Mermaid refuses a diagram of more than 500 arrows or 50,000 characters. */
const MOST_ARROWS = 400;
const MOST_BYTES = 45_000;
const LONGEST_LINE = 70;
/** Room kept for the line that says what was left out. */
const CUT_LINE = 100;

export interface Box {
  key: string;
  lines: string[];
  /** What the question is about. */
  isSubject?: boolean;
  /** A route, or tests. */
  isEntry?: boolean;
}

export interface Arrow {
  from: Box;
  to: Box;
  confidence?: Confidence;
  label?: string;
}

export interface Chart {
  title: string;
  /** Drawn whether or not an arrow touches them. */
  boxes: Box[];
  /** The most important first. */
  arrows: Arrow[];
  notes: (Optional | null)[];
}

function label(lines: readonly string[], longest = LONGEST_LINE): string {
  // The end of a path says more than its start.
  const shorten = (line: string): string =>
    line.length > longest && /^\S+\/\S+$/.test(line)
      ? `...${[...line].slice(3 - longest).join('')}`
      : clip(line, longest);
  return `"${lines.map((line) => mermaidLabel(shorten(printable(line))).slice(1, -1)).join('<br/>')}"`;
}

function boxLine(id: string, { lines, isSubject, isEntry }: Box): string {
  return `  ${id}${isEntry ? `([${label(lines)}])` : `[${label(lines)}]`}${isSubject ? ':::subject' : ''}`;
}

function arrowLine(from: string, to: string, { confidence = 'exact', label: text }: Arrow): string {
  const words = join([text, confidence === 'guess' && 'guess'], ', ');
  return `  ${from} ${confidence === 'exact' ? '-->' : '-.->'}${words && `|${label([words])}|`} ${to}`;
}

/** One arrow for each pair of boxes: the first of the surest. */
function distinct(arrows: readonly Arrow[]): Arrow[] {
  const weakness = ({ confidence = 'exact' }: Arrow): number => ['exact', 'inferred', 'guess'].indexOf(confidence);
  const pairs = new Map<string, Arrow>();
  for (const arrow of arrows) {
    const key = `${arrow.from.key}\n${arrow.to.key}`;
    const known = pairs.get(key);
    if (!known || weakness(arrow) < weakness(known)) pairs.set(key, arrow);
  }
  return [...pairs.values()];
}

export function flowchart({ title, boxes, arrows, notes }: Chart, view: View): string {
  const all = distinct(arrows);
  const caption = [
    ...view.heading(clip(title, 120)),
    ...notes.filter((note): note is string => Boolean(note)),
    ...(all.some(({ confidence = 'exact' }) => confidence !== 'exact') ? ['Dashed arrows are inferred'] : []),
  ];
  const ending = (): string[] => [
    `  about[${label(caption, 160)}]:::about`,
    '  classDef subject stroke-width:3px',
    '  classDef about fill:none,stroke:none',
    '  %%{init: {"flowchart": {"wrappingWidth": 480}}}%%',
  ];
  const lines = ['flowchart LR'];
  const ids = new Map<string, string>();
  const mostBoxes = view.options.limit ?? USUAL_BOXES;
  let room = Math.min(MOST_BYTES, view.budget(CODE_BUDGET)) - sizeOf([...lines, ...ending()]) - CUT_LINE;

  /** Draws all of it or nothing. The first box is always drawn. */
  const draw = (ends: readonly Box[], arrow?: Arrow): boolean => {
    const fresh = [...new Map(ends.filter(({ key }) => !ids.has(key)).map((box) => [box.key, box])).values()];
    const idOf = ({ key }: Box): string => ids.get(key) ?? `n${ids.size + fresh.findIndex((box) => box.key === key)}`;
    const added = fresh.map((box) => boxLine(idOf(box), box));
    if (arrow) added.push(arrowLine(idOf(arrow.from), idOf(arrow.to), arrow));
    if (ids.size > 0 && (ids.size + fresh.length > mostBoxes || sizeOf(added) > room)) return false;
    for (const { key } of fresh) ids.set(key, `n${ids.size}`);
    room -= sizeOf(added);
    lines.push(...added);
    return true;
  };
  for (const box of boxes) draw([box]);
  let drawn = 0;
  for (const arrow of all) if (drawn < MOST_ARROWS && draw([arrow.from, arrow.to], arrow)) drawn++;

  const everyBox = new Set([...boxes, ...all.flatMap(({ from, to }) => [from, to])].map(({ key }) => key));
  if (drawn < all.length || ids.size < everyBox.size) {
    caption.push(
      `Drawn: ${ids.size} of ${count(everyBox.size, 'box', 'boxes')}, ${drawn} of ${count(all.length, 'arrow')}`,
    );
  }
  return [...lines, ...ending()].join('\n');
}
