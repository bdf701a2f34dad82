// The search box.
import { byId, figure, fill, html } from './dom.js';
import { type Item, isSymbol, type Model } from './model.js';
import { addressOf } from './places.js';

const MOST_MATCHES = 30;

/** Whole names, then starts of names, then any part; product code before tests, and the much used first. */
function matching(entries: readonly { item: Item; name: string }[], text: string): Item[] {
  const words = text.toLowerCase().replace(/::|#/g, '.').split(/\s+/).filter(Boolean);
  const phrase = words.join(' ');
  const closeness = (name: string): number => {
    const at = name.lastIndexOf(phrase);
    if (at < 0 || (at > 0 && !'./ '.includes(name.charAt(at - 1)))) return 2;
    return at + phrase.length === name.length ? 0 : 1;
  };
  return entries
    .filter(({ name }) => words.every((word) => name.includes(word)))
    .map(({ item, name }) => ({ item, rank: closeness(name) * 2 + (item.isTest ? 3 : 0) + (item.isLocal ? 1 : 0) }))
    .sort((a, b) => a.rank - b.rank || b.item.incoming.length - a.item.incoming.length)
    .map(({ item }) => item);
}

export function startSearch(model: Model, go: (address: string) => void): void {
  const input = byId<HTMLInputElement>('search');
  const list = byId('matches');
  let entries: { item: Item; name: string }[] | undefined;
  let shown: Item[] = [];
  let chosen = 0;

  const setOpen = (isOpen: boolean): void => {
    list.hidden = !isOpen;
    input.setAttribute('aria-expanded', String(isOpen));
  };
  const choose = (at: number): void => {
    chosen = (at + shown.length) % Math.max(1, shown.length);
    for (const [row, option] of [...list.children].entries())
      option.setAttribute('aria-selected', String(row === chosen));
    input.setAttribute('aria-activedescendant', `match-${chosen}`);
    list.children[chosen]?.scrollIntoView({ block: 'nearest' });
  };
  const open = (item?: Item): void => {
    if (!item) return;
    setOpen(false);
    go(addressOf(item));
  };
  const optionOf = (item: Item, at: number): HTMLElement => {
    const place = isSymbol(item) ? ` ${item.path}:${item.line}` : '';
    const option = html(
      'li',
      { role: 'option', id: `match-${at}` },
      item.name,
      html('span', { class: 'site' }, `${item.kind}${place}`),
    );
    option.addEventListener('click', () => open(item));
    return option;
  };
  const update = (): void => {
    setOpen(input.value.trim() !== '');
    if (list.hidden) return;
    entries ??= [...model.paths.values(), ...model.symbols.filter(isSymbol)].map((item) => ({
      item,
      name: item.name.toLowerCase().replace(/::|#/g, '.'),
    }));
    const all = matching(entries, input.value);
    shown = all.slice(0, MOST_MATCHES);
    const rest =
      all.length === 0
        ? 'Nothing is named so.'
        : all.length > shown.length && `${figure(all.length - shown.length)} more: type more of the name.`;
    fill(list, [...shown.map(optionOf), rest && html('li', { class: 'note' }, rest)]);
    choose(0);
  };

  input.addEventListener('input', update);
  input.addEventListener('focus', update);
  input.addEventListener('blur', () => setOpen(false));
  // Otherwise the box would lose the focus, and the list close, before the click.
  list.addEventListener('mousedown', (event) => event.preventDefault());
  input.addEventListener('keydown', (event) => {
    if (event.key === 'Escape') input.blur();
    else if (list.hidden || event.isComposing) return;
    else if (event.key === 'Enter') open(shown[chosen]);
    else if (event.key === 'ArrowDown' || event.key === 'ArrowUp') choose(chosen + (event.key === 'ArrowUp' ? -1 : 1));
    else return;
    event.preventDefault();
  });
}
