// The lines of arrows. They leave and enter boxes along the direction of the layers, and bend only between layers.
import type { Point } from '@dagrejs/dagre';
import { groupBy } from './model.js';
import type { Scene } from './scene.js';

export type { Point };

export interface Size {
  width: number;
  height: number;
}

/** `x` and `y` are its centre. */
export type Frame = Point & Size;

export interface Route {
  /** A start, then two handles and an end for each cubic curve. */
  points: Point[];
  label: Point;
}

/** An arrow as the layout left it, from the earlier layer to the later. */
export interface Way {
  from: Frame;
  to: Frame;
  /** Where it crosses the layers in between. */
  crossings: Point[];
  labelWidth: number;
}

const LABEL_HEIGHT = 14;
/** A line ends straight, so that its head points into the box. */
const NECK = 10;
/** Even between neighbours, a shortcut swings out far enough to be seen beside its label. */
const LEAST_BOW = 80;

function turned<T extends Point & Partial<Size>>(shape: T): T {
  return { ...shape, x: shape.y, y: shape.x, width: shape.height, height: shape.width };
}

/** Spreads the ends of arrows along each box's side, in the order of where they lead. */
function ports(ways: readonly Way[], end: 'from' | 'to'): Map<Way, number> {
  const next = (way: Way): number =>
    (end === 'from' ? (way.crossings[0] ?? way.to) : (way.crossings.at(-1) ?? way.from)).x;
  const found = new Map<Way, number>();
  for (const sharing of groupBy(ways, (way) => `${way[end].x} ${way[end].y}`).values()) {
    for (const [at, way] of sharing.sort((a, b) => next(a) - next(b)).entries()) {
      found.set(way, way[end].x + way[end].width * ((at + 1) / (sharing.length + 1) - 0.5));
    }
  }
  return found;
}

function pointOn(points: readonly Point[], piece: number, t: number): Point {
  const weights = [(1 - t) ** 3, 3 * t * (1 - t) ** 2, 3 * t * t * (1 - t), t ** 3];
  const mix = (axis: 'x' | 'y'): number =>
    weights.reduce((sum, weight, at) => sum + weight * (points[piece * 3 + at]?.[axis] ?? 0), 0);
  return { x: mix('x'), y: mix('y') };
}

function downward(ways: readonly Way[], frames: readonly Frame[]): Point[][] {
  const [starts, ends] = [ports(ways, 'from'), ports(ways, 'to')];
  const halfOf = (y: number): number =>
    Math.max(0, ...frames.filter((frame) => Math.abs(frame.y - y) < 1).map(({ height }) => height / 2));
  return ways.map((way) => {
    const { from, to, crossings } = way;
    const [startX, endX] = [starts.get(way) ?? from.x, ends.get(way) ?? to.x];
    const stops = [
      ...crossings.flatMap(({ x, y }) => [
        { x, y: y - halfOf(y) },
        { x, y: y + halfOf(y) },
      ]),
      { x: endX, y: to.y - to.height / 2 - NECK },
      { x: endX, y: to.y - to.height / 2 },
    ];
    const points = [{ x: startX, y: from.y + from.height / 2 }];
    for (const stop of stops) {
      const last = points.at(-1) as Point;
      const y = (last.y + stop.y) / 2;
      points.push({ x: last.x, y }, { x: stop.x, y }, stop);
    }
    return points;
  });
}

/** A place on the line that no box or earlier label has taken, if there is one. */
function labelOn(points: readonly Point[], width: number, taken: Frame[]): Point {
  const pieces = (points.length - 1) / 3 - 1;
  const order = Array.from({ length: pieces }, (_, piece) => piece).sort((a, b) => (b % 2) - (a % 2));
  const places = [0.5, 0.35, 0.65, 0.25, 0.75].flatMap((t) => order.map((piece) => pointOn(points, piece, t)));
  const isFree = ({ x, y }: Point): boolean =>
    taken.every(
      (other) =>
        Math.abs(other.x - x) > (other.width + width) / 2 || Math.abs(other.y - y) > (other.height + LABEL_HEIGHT) / 2,
    );
  const place = places.find(isFree) ?? (places[0] as Point);
  taken.push({ ...place, width, height: LABEL_HEIGHT });
  return place;
}

export function routesOf(ways: readonly Way[], frames: readonly Frame[], direction: Scene['direction']): Route[] {
  const turnedWay = (way: Way): Way => ({
    ...way,
    from: turned(way.from),
    to: turned(way.to),
    crossings: way.crossings.map(turned),
  });
  const lines =
    direction === 'TB'
      ? downward(ways, frames)
      : downward(ways.map(turnedWay), frames.map(turned)).map((points) => points.map(turned));
  const taken = [...frames];
  return lines.map((points, at) => ({ points, label: labelOn(points, ways[at]?.labelWidth ?? 0, taken) }));
}

/** The way of an arrow that the layers made no room for: from border to border, bowed to one side. */
export function shortcut(from: Frame, to: Frame): Route {
  const bow = Math.max(0.15, LEAST_BOW / Math.hypot(to.x - from.x, to.y - from.y));
  const middle = { x: (from.x + to.x) / 2 + (to.y - from.y) * bow, y: (from.y + to.y) / 2 - (to.x - from.x) * bow };
  const border = ({ x, y, width, height }: Frame): Point => {
    const [dx, dy] = [middle.x - x, middle.y - y];
    const part = Math.min(Math.abs(width / 2 / dx), Math.abs(height / 2 / dy));
    return { x: x + dx * part, y: y + dy * part };
  };
  const points = [border(from), middle, middle, border(to)];
  return { points, label: pointOn(points, 0, 0.5) };
}
