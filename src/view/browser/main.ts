// Starts the page, and shows whatever the address names.
import type { PageData } from '../page-data.js';
import { branchScene } from './branch-scene.js';
import { Canvas } from './canvas.js';
import { byId, type Child, count, fill, html, legible } from './dom.js';
import { mapScene } from './map-scene.js';
import { baseName, type Item, isSymbol, lineage, Model } from './model.js';
import { button } from './panel.js';
import { addressOf, placeAt } from './places.js';
import type { Scene } from './scene.js';
import { startSearch } from './search.js';
import { symbolScene } from './symbol-scene.js';

const ZOOM_STEP = 1.25;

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
      this.show();
      if (this.usesKeys) this.canvas.focus();
    });
    addEventListener('resize', () => this.scene && this.canvas.show(this.scene, this.showDetails));
    addEventListener('keydown', (event) => this.onKey(event));
    addEventListener('pointerdown', () => {
      this.usesKeys = false;
    });
    for (const id of ['tests', 'all-arrows']) byId(id).addEventListener('change', () => this.show());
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
    if (isBranch) this.scene = branchScene(model, branch);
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
    this.showOverview();
    this.canvas.show(this.scene, this.showDetails);
  }

  private showOverview(): void {
    fill(this.panel, this.scene?.panel ?? []).scrollTo(0, 0);
    this.opener = undefined;
  }

  private closeDetails(): void {
    const { opener } = this;
    this.showOverview();
    opener?.focus();
  }

  private readonly showDetails = (details: Child[]): void => {
    this.opener = (document.activeElement ?? document.body) as HTMLElement;
    fill(this.panel, [button('← Back', () => this.closeDetails()), ...details]).scrollTo(0, 0);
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
    else if (key === 'Escape' && this.opener) this.closeDetails();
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
