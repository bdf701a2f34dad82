// The window on the picture: zooming, dragging, and moving between boxes with the arrow keys.
import type { Child } from './dom.js';
import { draw } from './draw.js';
import { arrange, scaleToFit } from './layout.js';
import type { Size } from './routes.js';
import type { Scene } from './scene.js';

/** A press that moves further than this many pixels is a drag, and no click. */
const SLIP = 4;
const LARGEST_FIT = 1.25;
const STEPS: Record<string, [number, number]> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
};

export interface Viewpoint {
  scale: number;
  left: number;
  top: number;
}

function centreOf(element: Element): [number, number] {
  const { x, y, width, height } = element.getBoundingClientRect();
  return [x + width / 2, y + height / 2];
}

function scrollByDragging(element: HTMLElement): void {
  let start: { x: number; y: number; left: number; top: number } | undefined;
  let isDrag = false;
  element.addEventListener('pointerdown', ({ x, y, pointerType, button, target, offsetX, offsetY }) => {
    const isOnScrollbar = target === element && (offsetX >= element.clientWidth || offsetY >= element.clientHeight);
    const grabs = pointerType === 'mouse' && button === 0 && !isOnScrollbar;
    start = grabs ? { x, y, left: element.scrollLeft, top: element.scrollTop } : undefined;
    isDrag = false;
  });
  addEventListener('pointermove', ({ x, y, buttons }) => {
    if (buttons !== 1) start = undefined;
    if (!start) return;
    isDrag ||= Math.hypot(x - start.x, y - start.y) > SLIP;
    if (isDrag) element.scrollTo(start.left + start.x - x, start.top + start.y - y);
  });
  // A box is a link, which the browser would drag away, or open when the button comes up on it.
  element.addEventListener('dragstart', (event) => event.preventDefault());
  const swallow = (event: MouseEvent): void => {
    const isByKeyboard = event.detail === 0;
    if (!isDrag || isByKeyboard) return;
    event.preventDefault();
    event.stopPropagation();
  };
  element.addEventListener('click', swallow, { capture: true });
}

export class Canvas {
  private size: Size = { width: 1, height: 1 };
  private scale = 1;

  constructor(private readonly element: HTMLElement) {
    scrollByDragging(element);
    element.addEventListener('wheel', (event) => {
      if (!event.ctrlKey) return;
      event.preventDefault();
      this.zoom(event.deltaY < 0 ? 1.1 : 1 / 1.1);
    });
    element.addEventListener('keydown', (event) => {
      const step = STEPS[event.key];
      if (step && !event.altKey && !event.metaKey && this.moveFocus(step)) event.preventDefault();
    });
  }

  show(scene: Scene, showDetails: (details: Child[]) => void): void {
    const layout = arrange(scene, this.room());
    this.size = layout;
    this.element.replaceChildren(draw(scene, layout, showDetails));
    this.fit();
  }

  get viewpoint(): Viewpoint {
    return { scale: this.scale, left: this.element.scrollLeft, top: this.element.scrollTop };
  }

  set viewpoint({ scale, left, top }: Viewpoint) {
    this.resize(scale);
    this.element.scrollTo(left, top);
  }

  focus(): void {
    (this.element.querySelector<SVGElement>('.subject') ?? this.element.querySelector<SVGElement>('.box'))?.focus();
  }

  fit(): void {
    this.resize(Math.max(0.1, Math.min(LARGEST_FIT, scaleToFit(this.size, this.room()))));
  }

  /** Keeps the middle of the window in place. */
  zoom(factor: number): void {
    const { scrollLeft, scrollTop, clientWidth, clientHeight } = this.element;
    const before = this.scale;
    this.resize(Math.max(0.1, Math.min(4, before * factor)));
    const moved = (start: number, length: number): number => ((start + length / 2) * this.scale) / before - length / 2;
    this.element.scrollTo(moved(scrollLeft, clientWidth), moved(scrollTop, clientHeight));
  }

  private room(): Size {
    return { width: this.element.offsetWidth - 2, height: this.element.offsetHeight - 2 };
  }

  private resize(scale: number): void {
    this.scale = scale;
    this.element.firstElementChild?.setAttribute('width', String(this.size.width * scale));
    this.element.firstElementChild?.setAttribute('height', String(this.size.height * scale));
  }

  private moveFocus([dx, dy]: [number, number]): boolean {
    const [x, y] = centreOf(document.activeElement ?? this.element);
    const [nearest] = [...this.element.querySelectorAll<SVGElement>('.box')]
      .map((box) => {
        const [right, down] = centreOf(box);
        const ahead = (right - x) * dx + (down - y) * dy;
        return { box, ahead, cost: ahead + 2 * Math.abs((right - x) * dy + (down - y) * dx) };
      })
      .filter(({ ahead }) => ahead > 12)
      .sort((a, b) => a.cost - b.cost);
    nearest?.box.focus();
    return nearest !== undefined;
  }
}
