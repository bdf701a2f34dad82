// A laid-out scene as SVG. Boxes are links and arrows are buttons, so the keyboard reaches both.
import { type Child, svg } from './dom.js';
import { FONTS, type Frame, fitted, type Layout, LINE, labelOf, PADDING, type Point, shortcut } from './layout.js';
import type { Arrow, Box, Scene } from './scene.js';

/** A smooth line through the points. */
function curve(points: readonly Point[]): string {
  const at = (index: number): Point => points[Math.max(0, Math.min(points.length - 1, index))] as Point;
  const handle = (point: Point, from: Point, to: Point, length: number): string => {
    const part = length / 3 / (Math.hypot(to.x - from.x, to.y - from.y) || 1);
    return `${point.x + (to.x - from.x) * part},${point.y + (to.y - from.y) * part}`;
  };
  const pieces = points.slice(1).map((end, index) => {
    const start = at(index);
    const length = Math.min(120, Math.hypot(end.x - start.x, end.y - start.y));
    return `C${handle(start, at(index - 1), end, length)} ${handle(end, at(index + 2), start, length)} ${end.x},${end.y}`;
  });
  return `M${at(0).x},${at(0).y}${pieces.join('')}`;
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

function drawArrow(arrow: Arrow, { points, label }: { points: Point[]; label: Point }, heaviest: number): SVGElement {
  const thickness = 1.2 + 4 * Math.sqrt((arrow.weight - 1) / Math.max(heaviest, 30));
  const tip = head(points.at(-1) as Point, points.at(-2) as Point, 7 + thickness * 1.3);
  const tail = arrow.against ? head(points[0] as Point, points[1] as Point, 7) : undefined;
  const d = curve([tail?.base ?? (points[0] as Point), ...points.slice(1, -1), tip.base]);
  const [text, against] = labelOf(arrow);
  const classes = ['arrow', arrow.isDashed && 'dashed', arrow.isBackward && 'backward', arrow.isMinor && 'minor'];
  return svg(
    'g',
    {
      class: classes.filter(Boolean).join(' '),
      role: 'button',
      tabindex: arrow.isMinor ? undefined : 0,
      'aria-label': arrow.about,
    },
    svg('title', {}, arrow.about),
    svg('path', { d, class: 'target' }),
    svg('path', { d, class: 'line', 'stroke-width': thickness }),
    svg('polygon', { points: tip.shape }),
    tail && svg('polygon', { points: tail.shape, class: 'against' }),
    svg(
      'text',
      { x: label.x, y: label.y + 4 },
      arrow.isBackward && '↺',
      text,
      svg('tspan', { class: 'against' }, against),
    ),
  );
}

function drawBox(box: Box, { x, y, width, height }: Frame): SVGElement {
  const room = width - 2 * PADDING;
  const bar = Math.max(2, room * (box.share ?? 0));
  return svg(
    box.address ? 'a' : 'g',
    {
      class: `box ${box.tone}`,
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
  const arrows = scene.arrows.map((arrow) => {
    const element = drawArrow(
      arrow,
      layout.routes.get(arrow) ?? shortcut(frameOf(arrow.from), frameOf(arrow.to)),
      heaviest,
    );
    element.addEventListener('click', () => showDetails(arrow.details()));
    element.addEventListener('keydown', ({ key }) => (key === 'Enter' || key === ' ') && showDetails(arrow.details()));
    return { arrow, element };
  });
  const inReadingOrder = [...scene.boxes].sort((a, b) => {
    const [first, second] = [frameOf(a), frameOf(b)];
    return layout.direction === 'TB'
      ? first.y - second.y || first.x - second.x
      : first.x - second.x || first.y - second.y;
  });
  const boxes = inReadingOrder.map((box) => ({ box, element: drawBox(box, frameOf(box)) }));
  const picture = svg(
    'svg',
    { viewBox: `0 0 ${layout.width} ${layout.height}`, role: 'group', 'aria-label': 'Graph' },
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
