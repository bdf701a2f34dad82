// Where boxes and arrows go: layers for the boxes that have arrows, and a shelf below for the rest.
import { Graph, layout, type Point } from '@dagrejs/dagre';
import { legible } from './dom.js';
import type { Arrow, Box, Scene } from './scene.js';

export type { Point };

export const PADDING = 10;
export const LINE = 16;
const GAP = 18;
const MARGIN = 16;
const [NARROWEST, WIDEST] = [150, 280];
/** The other direction is taken if it can be drawn this much larger. */
const WORTH_TURNING = 1.25;

const FAMILY = getComputedStyle(document.body).fontFamily;
export const FONTS = { title: `600 15px ${FAMILY}`, note: `12px ${FAMILY}` };
const ruler = document.createElement('canvas').getContext('2d');

export interface Size {
  width: number;
  height: number;
}

/** `x` and `y` are its centre. */
export type Frame = Point & Size;

export interface Layout extends Size {
  frames: Map<Box, Frame>;
  routes: Map<Arrow, { points: Point[]; label: Point }>;
  direction: Scene['direction'];
}

function widthOf(text: string, font: string): number {
  if (!ruler) return text.length * 8;
  ruler.font = font;
  return ruler.measureText(text).width;
}

/** Shortens a text to a width. A path keeps its end, anything else its start. */
export function fitted(text: string, font: string, width: number): string {
  const whole = legible(text);
  if (widthOf(whole, font) <= width) return whole;
  const isPath = /^\S*\/\S*$/.test(whole);
  const letters = isPath ? [...whole].slice(-80) : [...whole].slice(0, 80);
  const shown = (): string => (isPath ? `…${letters.join('')}` : `${letters.join('')}…`);
  while (letters.length > 1 && widthOf(shown(), font) > width) letters.splice(isPath ? 0 : -1, 1);
  return isPath ? shown() : shown().replace(/, [^,]*…$|,…$/, ', …');
}

export function labelOf({ label, against }: Arrow): [string, string] {
  return [label, against ? ` ↺${against.toLocaleString('en')}` : ''];
}

function sizeOf({ title, notes, isInCycle }: Box): Size {
  // A list of contents may be cut; a name or a place should not be.
  const whole = notes.filter((note) => !note.includes(', ')).map((note) => widthOf(legible(note), FONTS.note));
  const wanted = Math.max(widthOf(legible(title), FONTS.title) + (isInCycle ? GAP : 0), ...whole) + 2 * PADDING + 1;
  return { width: Math.min(WIDEST, Math.max(NARROWEST, Math.ceil(wanted))), height: 32 + LINE * notes.length };
}

function layers({ boxes, arrows }: Scene, direction: Scene['direction'], room: Size): Layout {
  const drawn = arrows.filter(({ isMinor }) => !isMinor);
  const linked = new Set(drawn.flatMap(({ from, to }) => [from, to]));
  const id = (box: Box): string => String(boxes.indexOf(box));
  const ends = ({ from, to, isBackward }: Arrow): [string, string] =>
    isBackward ? [id(to), id(from)] : [id(from), id(to)];
  const graph = new Graph({ multigraph: true });
  graph.setGraph({
    rankdir: direction,
    nodesep: direction === 'TB' ? GAP : 12,
    edgesep: 10,
    ranksep: direction === 'TB' ? 30 : 56,
    marginx: MARGIN,
    marginy: MARGIN,
  });
  for (const box of linked) graph.setNode(id(box), sizeOf(box));
  for (const [at, arrow] of drawn.entries()) {
    const label = { width: widthOf(labelOf(arrow).join(''), FONTS.note) + 4, height: 14, labelpos: 'c' };
    graph.setEdge(...ends(arrow), { ...label, weight: Math.ceil(Math.log10(1 + arrow.weight)) }, String(at));
  }
  if (linked.size > 0) layout(graph);

  const frames = new Map([...linked].map((box) => [box, graph.node(id(box)) as Frame]));
  const routes: Layout['routes'] = new Map();
  for (const [at, arrow] of drawn.entries()) {
    const { points, x, y } = graph.edge(...ends(arrow), String(at)) as Point & { points: Point[] };
    routes.set(arrow, { points: arrow.isBackward ? points.reverse() : points, label: { x, y } });
  }
  let { width = 0, height = 0 } = graph.graph() as Partial<Size>;
  const shelf = boxes.filter((box) => !linked.has(box));
  const shelfWidth = Math.max(width, room.width * 0.9);
  let [x, y] = [MARGIN, height || MARGIN];
  for (const box of shelf) {
    const size = sizeOf(box);
    if (x > MARGIN && x + size.width + MARGIN > shelfWidth) [x, y] = [MARGIN, height];
    frames.set(box, { ...size, x: x + size.width / 2, y: y + size.height / 2 });
    x += size.width + GAP;
    width = Math.max(width, x - GAP + MARGIN);
    height = Math.max(height, y + size.height + MARGIN);
  }
  return { frames, routes, direction, width: width || 1, height: height || 1 };
}

export function scaleToFit(size: Size, room: Size): number {
  return Math.min(room.width / size.width, room.height / size.height);
}

export function arrange(scene: Scene, room: Size): Layout {
  const usual = layers(scene, scene.direction, room);
  if (scaleToFit(usual, room) > 0.8) return usual;
  const turned = layers(scene, scene.direction === 'TB' ? 'LR' : 'TB', room);
  return scaleToFit(turned, room) > scaleToFit(usual, room) * WORTH_TURNING ? turned : usual;
}

/** The way of an arrow that the layers made no room for: from border to border, bowed to one side. */
export function shortcut(from: Frame, to: Frame): { points: Point[]; label: Point } {
  const bow = 0.12;
  const middle = { x: (from.x + to.x) / 2 + (to.y - from.y) * bow, y: (from.y + to.y) / 2 - (to.x - from.x) * bow };
  const border = ({ x, y, width, height }: Frame): Point => {
    const [dx, dy] = [middle.x - x, middle.y - y];
    const part = Math.min(Math.abs(width / 2 / dx), Math.abs(height / 2 / dy));
    return { x: x + dx * part, y: y + dy * part };
  };
  return { points: [border(from), middle, border(to)], label: middle };
}
