// Elements from text. No string is ever parsed as markup.

export type Child = Node | string | false | undefined;
type Attributes = Record<string, string | number | undefined>;

// biome-ignore lint/suspicious/noControlCharactersInRegex: these would hide or reorder the text around them
const INVISIBLE = /[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069]/g;

export function legible(text: string): string {
  return text.replace(INVISIBLE, (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`);
}

export function fill<T extends Element>(element: T, children: readonly Child[]): T {
  element.replaceChildren(...children.flatMap((child) => (typeof child === 'string' ? legible(child) : child || [])));
  return element;
}

function made<T extends Element>(element: T, attributes: Attributes, children: readonly Child[]): T {
  for (const [name, value] of Object.entries(attributes)) {
    if (value !== undefined) element.setAttribute(name, String(value));
  }
  return fill(element, children);
}

export function html(tag: string, attributes: Attributes = {}, ...children: Child[]): HTMLElement {
  return made(document.createElement(tag), attributes, children);
}

export function svg(tag: string, attributes: Attributes = {}, ...children: Child[]): SVGElement {
  return made(document.createElementNS('http://www.w3.org/2000/svg', tag), attributes, children);
}

export function byId<T extends HTMLElement>(id: string): T {
  return document.getElementById(id) as T;
}

export function figure(n: number): string {
  return String(n).replace(/\B(?=(\d{3})+$)/g, ',');
}

/** `1 use`, `3,000 uses`. */
export function count(n: number, noun: string, plural = `${noun}s`): string {
  return `${figure(n)} ${n === 1 ? noun : plural}`;
}
