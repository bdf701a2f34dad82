// Starts the page, and shows whatever the address names.
import type { PageData } from '../page-data.js';
import { branchScene } from './branch-scene.js';
import { Canvas, type Viewpoint } from './canvas.js';
import { byId, type Child, count, fill, html, legible } from './dom.js';
import { mapScene } from './map-scene.js';
import { baseName, type Item, isSymbol, lineage, Model } from './model.js';
import { button } from './panel.js';
import { addressOf, placeAt } from './places.js';
import type { Scene } from './scene.js';
import { startSearch } from './search.js';
import { symbolScene } from './symbol-scene.js';

const ZOOM_STEP = 1.25;
/** Each holds a scene, which on a large map is many uses. */
const VISITS_KEPT = 50;

/** The panel's own elements, so that a list that was opened stays open. */
interface PanelState {
  children: Child[];
  top: number;
}

/** A screen as the reader left it. */
interface Visit {
  scene: Scene;
  viewpoint: Viewpoint;
  overview: PanelState;
  details?: PanelState;
}

async function readData(): Promise<PageData> {
  const packed = atob(byId('data').textContent ?? '');
  const bytes = new Uint8Array(packed.length);
  for (let at = 0; at < packed.length; at++) bytes[at] = packed.charCodeAt(at);
  return new Response(new Response(bytes).body?.pipeThrough(new DecompressionStream('gzip'))).json();
}

class Page {
  private readonly canvas = new Canvas(byId('canvas'));
  private readonly panel = byId('panel');
  private scene?: Scene;
  /** Where Escape leads. */
  private above?: string;
  /** What had the focus before the panel showed an arrow's uses. */
  private opener?: HTMLElement | SVGElement;
  private usesKeys = false;
  private address = '';
  /** The scene's own panel, while an arrow's uses cover it. */
  private covered?: PanelState;
  private readonly visits = new Map<string, Visit>();

  constructor(private readonly model: Model) {
    const { branch, pending } = model.data;
    if (branch) fill(byId('changes'), [`Changes since ${branch.since}`]).hidden = false;
    const stale = `Stale: ${count(pending.length, 'file')} changed since indexing: ${pending.slice(0, 5).join(', ')}`;
    if (pending.length > 0) fill(byId('stale'), [stale]).hidden = false;
    startSearch(model, (address) => {
      byId('search').blur();
      location.hash = address;
    });
    addEventListener('hashchange', () => {
      this.remember();
      this.show();
    });
    addEventListener('resize', () => this.scene && this.canvas.show(this.scene, this.showDetails));
    addEventListener('keydown', (event) => this.onKey(event));
    addEventListener('pointerdown', () => {
      this.usesKeys = false;
    });
    for (const id of ['tests', 'all-arrows'])
      byId(id).addEventListener('change', () => {
        this.visits.clear();
        this.show();
      });
    byId('zoom-in').addEventListener('click', () => this.canvas.zoom(ZOOM_STEP));
    byId('zoom-out').addEventListener('click', () => this.canvas.zoom(1 / ZOOM_STEP));
    byId('zoom-fit').addEventListener('click', () => this.canvas.fit());
    byId('theme').addEventListener('click', () => {
      const { style } = document.documentElement;
      const isDark = style.colorScheme
        ? style.colorScheme === 'dark'
        : matchMedia('(prefers-color-scheme: dark)').matches;
      style.colorScheme = isDark ? 'light' : 'dark';
    });
  }

  show(): void {
    const { model } = this;
    const { start, branch, project } = model.data;
    const address = location.hash || (start !== undefined ? addressOf(model.symbol(start)) : branch ? '#changes' : '');
    const place = placeAt(model, address);
    const settings = {
      tests: byId<HTMLInputElement>('tests').checked,
      allArrows: byId<HTMLInputElement>('all-arrows').checked,
    };
    const isBranch = branch && address === '#changes';
    // A new entry of the history has no state, so one that has was reached by Back or Forward.
    const visit = history.state === null ? undefined : this.visits.get(address);
    const hasMoved = this.scene !== undefined && address !== this.address;
    history.replaceState('visited', '');
    this.address = address;
    if (visit) this.scene = visit.scene;
    else if (isBranch) this.scene = branchScene(model, branch);
    else if (place.show === 'uses') this.scene = symbolScene(model, place.item, settings);
    else this.scene = mapScene(model, place, settings, this.showDetails);

    const last = isBranch ? 'changes' : place.page > 0 ? `page ${place.page + 1}` : place.show === 'files' && '*';
    const steps = lineage(place.item);
    const above = steps.at(last ? -1 : -2);
    this.above = above && addressOf(above);
    const step = (item: Item): Child =>
      html('a', { href: addressOf(item) }, isSymbol(item) ? item.name : baseName(item.name));
    fill(byId('trail'), [...steps.map(step), last && html('span', {}, last)]);
    document.title = legible(`${place.item.parent ? `${place.item.name} · ` : ''}${project} · CodeGraph`);
    fill(byId('legend'), this.scene.legend);
    this.canvas.show(this.scene, this.showDetails);
    if (hasMoved && this.usesKeys) this.canvas.focus();
    if (visit) this.canvas.viewpoint = visit.viewpoint;
    this.opener = undefined;
    this.covered = visit?.details && visit.overview;
    this.setPanel(visit?.details ?? visit?.overview ?? { children: this.scene.panel, top: 0 });
  }

  private remember(): void {
    const { scene, covered, visits, address } = this;
    if (!scene) return;
    const shown = this.panelState();
    visits.delete(address);
    visits.set(address, {
      scene,
      viewpoint: this.canvas.viewpoint,
      overview: covered ?? shown,
      details: covered && shown,
    });
    for (const old of [...visits.keys()].slice(0, -VISITS_KEPT)) visits.delete(old);
  }

  private panelState(): PanelState {
    return { children: [...this.panel.childNodes], top: this.panel.scrollTop };
  }

  private setPanel({ children, top }: PanelState): void {
    fill(this.panel, children).scrollTo(0, top);
  }

  private closeDetails(): void {
    if (this.covered) this.setPanel(this.covered);
    this.covered = undefined;
    this.opener?.focus();
  }

  private readonly showDetails = (details: Child[]): void => {
    this.opener = (document.activeElement ?? document.body) as HTMLElement;
    this.covered ??= this.panelState();
    this.setPanel({ children: [button('← Back', () => this.closeDetails()), ...details], top: 0 });
    this.panel.focus();
  };

  private onKey(event: KeyboardEvent): void {
    this.usesKeys = true;
    if (event.target === byId('search') || event.ctrlKey || event.metaKey || event.altKey) return;
    const { key } = event;
    if (key === '/') byId<HTMLInputElement>('search').select();
    else if (key === '+' || key === '=') this.canvas.zoom(ZOOM_STEP);
    else if (key === '-') this.canvas.zoom(1 / ZOOM_STEP);
    else if (key === '0') this.canvas.fit();
    else if (key === 'Escape' && this.covered) this.closeDetails();
    else if (key === 'Escape' && this.above) location.hash = this.above;
    else if (key.startsWith('Arrow') && event.target === document.body) this.canvas.focus();
    else return;
    if (key === '/') byId('search').focus();
    event.preventDefault();
  }
}

readData().then(
  (data) => new Page(new Model(data)).show(),
  () =>
    fill(byId('canvas'), [
      html('p', {}, 'The graph in this file cannot be read. Run `codegraph view` again, or use a newer browser.'),
    ]),
);
