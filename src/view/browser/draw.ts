// A laid-out scene as SVG. Boxes are links and arrows are buttons, so the keyboard reaches both.
import { type Child, svg } from './dom.js';
import { FONTS, fitted, type Layout, LINE, labelOf, labelWidth, PADDING } from './layout.js';
import type { Frame, Point, Route } from './routes.js';
import type { Arrow, Box, Scene } from './scene.js';

/** Uses the other way get a head of their own from this share on; below it, two heads would hide the direction. */
const MUTUAL = 0.25;
/** Boxes this small beside the largest are pale. */
const SLIGHT = 0.04;

function curve(points: readonly Point[]): string {
  const [start, ...rest] = points.map(({ x, y }) => `${x},${y}`);
  return `M${start}C${rest.join(' ')}`;
}

/** An arrowhead with its tip at `tip`, and the point where the line should stop. */
function head(tip: Point, from: Point, size: number): { shape: string; base: Point } {
  const length = Math.hypot(tip.x - from.x, tip.y - from.y) || 1;
  const [dx, dy] = [((tip.x - from.x) / length) * size, ((tip.y - from.y) / length) * size];
  const base = { x: tip.x - dx, y: tip.y - dy };
  return {
    base,
    shape: `${tip.x},${tip.y} ${base.x - dy / 2},${base.y + dx / 2} ${base.x + dy / 2},${base.y - dx / 2}`,
  };
}

/** The line and its label, which are apart so that no later line crosses the label. */
function drawArrow(arrow: Arrow, { points, label }: Route, heaviest: number): [SVGElement, SVGElement] {
  const thickness = 1.2 + 4 * Math.sqrt((arrow.weight - 1) / Math.max(heaviest, 30));
  const tip = head(points.at(-1) as Point, points.at(-2) as Point, 7 + thickness * 1.3);
  const isMutual = (arrow.against ?? 0) >= arrow.weight * MUTUAL;
  const tail = isMutual ? head(points[0] as Point, points[1] as Point, 7) : undefined;
  const handles = points.length > 4 && !arrow.isBackward ? [tip.base, tip.base] : points.slice(-3, -1);
  const d = curve([tail?.base ?? (points[0] as Point), ...points.slice(1, -3), ...handles, tip.base]);
  const [text, against] = labelOf(arrow);
  const width = labelWidth(arrow);
  const classes = [arrow.isDashed && 'dashed', arrow.isBackward && 'backward', arrow.isMinor && 'minor']
    .filter(Boolean)
    .join(' ');
  const line = svg(
    'g',
    { class: `arrow ${classes}`, role: 'button', tabindex: arrow.isMinor ? undefined : 0, 'aria-label': arrow.about },
    svg('title', {}, arrow.about),
    svg('path', { d, class: 'target' }),
    svg('path', { d, class: 'line', 'stroke-width': thickness }),
    svg('polygon', { points: tip.shape }),
    tail && svg('polygon', { points: tail.shape, class: 'against' }),
  );
  const words = svg(
    'g',
    { class: `arrow label ${classes}`, 'aria-hidden': 'true' },
    svg('title', {}, arrow.about),
    text && svg('rect', { x: label.x - width / 2, y: label.y - 7, width, height: 14, rx: 4 }),
    svg('text', { x: label.x, y: label.y + 4 }, text, svg('tspan', { class: 'against' }, against)),
  );
  return [line, words];
}

function drawBox(box: Box, { x, y, width, height }: Frame): SVGElement {
  const room = width - 2 * PADDING;
  const bar = Math.max(2, room * (box.share ?? 0));
  return svg(
    box.address ? 'a' : 'g',
    {
      class: `box ${box.tone}${(box.share ?? 1) < SLIGHT ? ' slight' : ''}`,
      href: box.address,
      tabindex: 0,
      role: box.address ? 'link' : 'img',
      'aria-label': `${box.about}${box.isInCycle ? ', in a cycle' : ''}`,
      transform: `translate(${x - width / 2},${y - height / 2})`,
    },
    svg('title', {}, box.about),
    svg('rect', { width, height, rx: box.tone === 'route' ? 16 : 6, class: 'frame' }),
    box.share !== undefined &&
      svg('rect', { x: PADDING, y: height - 6, width: bar, height: 3, rx: 1.5, class: 'share' }),
    svg('text', { x: PADDING, y: 20, class: 'title' }, fitted(box.title, FONTS.title, room - (box.isInCycle ? 16 : 0))),
    box.isInCycle && svg('text', { x: width - PADDING - 10, y: 20, class: 'against' }, '↺'),
    ...box.notes.map((note, at) =>
      svg('text', { x: PADDING, y: 20 + LINE * (at + 1), class: 'note' }, fitted(note, FONTS.note, room)),
    ),
  );
}

export function draw(scene: Scene, layout: Layout, showDetails: (details: Child[]) => void): SVGElement {
  const frameOf = (box: Box): Frame => layout.frames.get(box) as Frame;
  const heaviest = Math.max(...scene.arrows.map(({ weight }) => weight));
  const drawn = scene.arrows.map((arrow) => ({
    arrow,
    pieces: drawArrow(arrow, layout.routes.get(arrow) as Route, heaviest),
  }));
  const arrows = ([0, 1] as const).flatMap((layer) =>
    drawn.map(({ arrow, pieces }) => ({ arrow, element: pieces[layer] })),
  );
  for (const { arrow, element } of arrows) {
    element.addEventListener('click', () => showDetails(arrow.details()));
    element.addEventListener('keydown', ({ key }) => (key === 'Enter' || key === ' ') && showDetails(arrow.details()));
  }
  const inReadingOrder = [...scene.boxes].sort((a, b) => {
    const [first, second] = [frameOf(a), frameOf(b)];
    return layout.direction === 'TB'
      ? first.y - second.y || first.x - second.x
      : first.x - second.x || first.y - second.y;
  });
  const boxes = inReadingOrder.map((box) => ({ box, element: drawBox(box, frameOf(box)) }));
  const picture = svg(
    'svg',
    {
      viewBox: `${layout.origin.x} ${layout.origin.y} ${layout.width} ${layout.height}`,
      role: 'group',
      'aria-label': 'Graph',
    },
    ...[...boxes, ...arrows].map(({ element }) => element),
  );
  const highlight = (chosen?: Box): void => {
    const touches = ({ from, to }: Arrow): boolean => from === chosen || to === chosen;
    const near = new Set([chosen, ...scene.arrows.filter(touches).flatMap(({ from, to }) => [from, to])]);
    picture.classList.toggle('pointing', near.size > 1);
    for (const { arrow, element } of arrows) element.classList.toggle('near', touches(arrow));
    for (const { box, element } of boxes) element.classList.toggle('near', near.has(box));
  };
  for (const { box, element } of boxes) {
    for (const event of ['pointermove', 'focus']) element.addEventListener(event, () => highlight(box));
    for (const event of ['pointerleave', 'blur']) element.addEventListener(event, () => highlight());
  }
  return picture;
}
