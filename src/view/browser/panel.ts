// The pieces of which the side panel is made.
import { type Child, count, figure, html } from './dom.js';
import type { Item, Use } from './model.js';
import { addressOf } from './places.js';

const FIRST_ROWS = 8;
const MORE_ROWS = 200;

export const CHANGE_WORDS = {
  signature: 'signature changed',
  body: 'body changed',
  added: 'added',
  removed: 'removed',
};

export function link(item: Item, text = item.name): HTMLElement {
  return html('a', { href: addressOf(item) }, text);
}

export function note(...children: Child[]): HTMLElement {
  return html('p', { class: 'note' }, ...children);
}

export function aside(text: string): HTMLElement {
  return html('span', { class: 'aside' }, text);
}

export function site({ file, line }: { file: string; line: number }, ...more: Child[]): HTMLElement {
  return html('span', { class: 'site' }, `${file}:${line}`, ...more);
}

export function symbolRow(item: Item): Child[] {
  return [link(item), site({ file: item.path, line: item.line })];
}

export function tag(text: string, reason?: string): HTMLElement {
  return html('span', { class: `tag ${text}`, title: reason }, text);
}

export function button(text: string, act: () => void): HTMLElement {
  const element = html('button', { type: 'button', class: 'plain' }, text);
  element.addEventListener('click', act);
  return element;
}

/** A titled list that grows on request; nothing if it has no rows. */
export function section<T>(title: string, rows: readonly T[], show: (row: T) => Child[], first = FIRST_ROWS): Child {
  if (rows.length === 0) return undefined;
  const list = html('ul');
  const more = button('', () => {
    const next = list.children.length;
    extend(MORE_ROWS);
    list.children[next]?.querySelector<HTMLElement>('a, button')?.focus();
  });
  const extend = (by: number): void => {
    const start = list.children.length;
    list.append(...rows.slice(start, start + by).map((row) => html('li', {}, ...show(row))));
    more.textContent = list.children.length > 0 ? `${figure(rows.length - list.children.length)} more` : 'List them';
    more.hidden = list.children.length === rows.length;
  };
  extend(first);
  return html('section', { 'aria-label': title }, html('h2', {}, title, aside(figure(rows.length))), list, more);
}

export function useSite(use: Use): HTMLElement {
  return site(use, use.manner && ` ${use.manner}`, ' ', tag(use.confidence, use.rule));
}

/** Calls say more than the imports that serve them. */
function callsFirst(uses: readonly Use[]): Use[] {
  const rank = ({ kind }: Use): number => (kind === 'imports' ? 2 : kind === 'references' ? 1 : 0);
  return [...uses].sort((a, b) => rank(a) - rank(b));
}

/** What an arrow stands for. */
export function usesPanel(from: string, to: string, uses: readonly Use[], against: readonly Use[] = []): Child[] {
  const row = (use: Use): Child[] => [link(use.from), ' → ', link(use.to), useSite(use)];
  return [
    html('h1', {}, `${from} → ${to}`),
    note(count(uses.length, 'use'), against.length > 0 && `, and ${figure(against.length)} the other way: a cycle`),
    section('The other way', callsFirst(against), row),
    section('Uses', callsFirst(uses), row, 30),
  ];
}
