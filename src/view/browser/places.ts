// Where the reader is, kept in the address so that Back and bookmarks work.
import { type Item, isSymbol, type Model, within } from './model.js';

export interface Place {
  item: Item;
  /** `map`: what is inside it. `files`: only a folder's own files. `uses`: what uses it, and what it uses. */
  show: 'map' | 'files' | 'uses';
  /** Of a map with more parts than one picture holds. */
  page: number;
}

export function addressOf(item: Item, show: Place['show'] = isSymbol(item) ? 'uses' : 'map', page = 0): string {
  const fields = new URLSearchParams({ [show]: item.path });
  if (isSymbol(item)) {
    fields.set('name', item.name);
    fields.set('line', String(item.line));
  }
  if (page > 0) fields.set('page', String(page));
  return `#${fields.toString().replaceAll('%2F', '/')}`;
}

/** An address from an older page leads to the nearest thing that is still there. */
export function placeAt(model: Model, address: string): Place {
  const fields = new URLSearchParams(address.slice(1));
  const show = (['uses', 'files'] as const).find((name) => fields.has(name)) ?? 'map';
  const home = model.paths.get(fields.get(show) ?? '') ?? model.root;
  const named = home.kind === 'file' ? within(home).filter(({ name }) => name === fields.get('name')) : [];
  const item = named.find(({ line }) => line === Number(fields.get('line'))) ?? named[0] ?? home;
  const page = Math.max(0, Math.floor(Number(fields.get('page'))) || 0);
  return { item, show: show === 'uses' && item.kind === 'folder' ? 'map' : show, page };
}
