// Where boxes and arrows go: layers for the boxes that have arrows, and a shelf for the rest.
import { Graph, layout } from '@dagrejs/dagre';
import { figure, legible } from './dom.js';
import { groupBy } from './model.js';
import { type Frame, type Point, type Route, routesOf, type Size, shortcut, type Way } from './routes.js';
import type { Arrow, Box, Scene } from './scene.js';

export const PADDING = 10;
export const LINE = 16;
const GAP = 18;
const MARGIN = 16;
const [NARROWEST, WIDEST] = [176, 300];
/** The other direction is taken if it can be drawn this much larger. */
const WORTH_TURNING = 1.25;

const FAMILY = getComputedStyle(document.body).fontFamily;
export const FONTS = { title: `600 15px ${FAMILY}`, note: `12px ${FAMILY}` };
const ruler = document.createElement('canvas').getContext('2d');

export interface Layout extends Size {
  /** Its top left corner. */
  origin: Point;
  frames: Map<Box, Frame>;
  routes: Map<Arrow, Route>;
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

export function labelOf({ label, against, isBackward }: Arrow): [string, string] {
  return [isBackward ? `↺${label}` : label, against && !isBackward ? ` ↺${figure(against)}` : ''];
}

export function labelWidth(arrow: Arrow): number {
  return widthOf(labelOf(arrow).join(''), FONTS.note) + 4;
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
  const ranksep = direction === 'TB' ? 48 : Math.max(30, ...drawn.map(labelWidth)) + 40;
  graph.setGraph({
    rankdir: direction,
    nodesep: direction === 'TB' ? GAP : 12,
    edgesep: 24,
    ranksep,
    marginx: 2 * MARGIN,
    marginy: MARGIN,
  });
  for (const box of [...linked].reverse()) graph.setNode(id(box), sizeOf(box));
  // dagre puts the last arrow first.
  for (const [at, arrow] of [...drawn.entries()].reverse())
    graph.setEdge(...ends(arrow), { weight: Math.ceil(Math.log10(1 + arrow.weight)) }, String(at));
  if (linked.size > 0) layout(graph);

  const frames = new Map([...linked].map((box) => [box, graph.node(id(box)) as Frame]));
  if (direction === 'LR') {
    for (const column of groupBy(frames.values(), ({ x }) => Math.round(x)).values()) {
      const widest = Math.max(...column.map(({ width }) => width));
      for (const frame of column) frame.width = widest;
    }
  }
  const ways = drawn.map((arrow, at): Way => {
    const [from, to] = ends(arrow);
    // dagre gives a point in each layer, and one between each two.
    const { points } = graph.edge(from, to, String(at)) as { points: Point[] };
    const crossings = points.slice(1, -1).filter((_, step) => step % 2 === 1);
    return { from: graph.node(from) as Frame, to: graph.node(to) as Frame, crossings, labelWidth: labelWidth(arrow) };
  });
  const routes = new Map(
    routesOf(ways, [...frames.values()], direction).map((route, at) => [drawn[at] as Arrow, route]),
  );
  for (const [{ isBackward }, { points }] of routes) if (isBackward) points.reverse();
  const { width = 0, height = 0 } = graph.graph() as Partial<Size>;
  const size = shelve(
    boxes.filter((box) => !linked.has(box)),
    { width, height },
    room,
    frames,
  );
  for (const arrow of arrows) {
    if (arrow.isMinor) routes.set(arrow, shortcut(frames.get(arrow.from) as Frame, frames.get(arrow.to) as Frame));
  }
  return { frames, routes, direction, ...boundsOf(size, routes) };
}

/** Widens the boxes' area to the lines and labels that swing out of it. */
function boundsOf({ width, height }: Size, routes: ReadonlyMap<Arrow, Route>): Size & { origin: Point } {
  let [left, top, right, bottom] = [0, 0, width, height];
  for (const [arrow, { points, label }] of routes) {
    const reach = labelWidth(arrow) / 2;
    const ends = points.filter((_, at) => at % 3 === 0);
    for (const { x, y } of [...ends, { ...label, x: label.x - reach }, { ...label, x: label.x + reach }]) {
      [left, right] = [Math.min(left, x - MARGIN), Math.max(right, x + MARGIN)];
      [top, bottom] = [Math.min(top, y - MARGIN), Math.max(bottom, y + MARGIN)];
    }
  }
  return { origin: { x: left, y: top }, width: right - left, height: bottom - top };
}

/** Gives frames to the boxes without arrows: beside the layers if that costs no room, or else in rows below them. */
function shelve(boxes: readonly Box[], layered: Size, room: Size, frames: Map<Box, Frame>): Size {
  let { width, height } = layered;
  const sizes = boxes.map(sizeOf);
  const column = {
    width: Math.max(0, ...sizes.map((size) => size.width + MARGIN)),
    height: sizes.reduce((sum, size) => sum + size.height + MARGIN, 0),
  };
  const isBeside = column.height <= height && (width + column.width) / height <= room.width / room.height;
  const left = isBeside ? width : MARGIN;
  const right = isBeside ? 0 : Math.max(width, room.width * 0.9);
  let [x, y] = [left, isBeside ? height - column.height : height || MARGIN];
  let bottom = y;
  for (const box of boxes) {
    const size = sizeOf(box);
    if (x > left && x + size.width + MARGIN > right) [x, y] = [left, bottom];
    frames.set(box, { ...size, x: x + size.width / 2, y: y + size.height / 2 });
    x += size.width + GAP;
    bottom = Math.max(bottom, y + size.height + MARGIN);
    width = Math.max(width, x - GAP + MARGIN);
    height = Math.max(height, bottom);
  }
  return { width: width || 1, height: height || 1 };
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
