import type { FrontEnd } from '../../extract/front-end.js';
import type { FactsBuilder } from '../../facts/builder.js';
import { awaited, elementOf } from '../../facts/expressions.js';
import type { Span } from '../../facts/source-text.js';
import { Space, UNKNOWN_EXPR } from '../../facts/vocabulary.js';
import { Component } from '../markup/component.js';
import { type Element, readMarkup } from '../markup/markup.js';

/** Directives whose name is that of a function. */
const FUNCTION_DIRECTIVE = /^(?:use|transition|in|out|animate):([\w$]+)/;

/** A block's expression, and the pattern that it binds. */
function partsOf(component: Component, { tag, text }: Element): { span?: Span; pattern: string } {
  if (!text || !/^[#:@]/.test(tag)) return { pattern: '' };
  const written = component.textOf(text);
  const start = text.start + 1;
  if (tag === ':then' || tag === ':catch' || tag === '#snippet')
    return { pattern: tag === '#snippet' ? written.replace(/^[^(]*|:[^,]*/g, '') : written };
  if (tag === '@const')
    return { span: { start: start + written.indexOf('='), end: text.end }, pattern: written.split('=')[0] ?? '' };
  const split = tag === '#each' || tag === '#await' ? written.search(/\s(as|then|catch)\s/) : -1;
  const pattern = split < 0 ? '' : written.slice(split).replace(/^\s*\w+|\(.*/gs, '');
  return { span: start < text.end ? { start, end: split < 0 ? text.end : text.start + split } : undefined, pattern };
}

function spansIn(component: Component, element: Element): Span[] {
  return [
    partsOf(component, element).span ?? [],
    element.children.flatMap((child) => ('tag' in child ? spansIn(component, child) : [child])),
  ].flat();
}

function lowerElement(component: Component, element: Element): void {
  const { facts } = component;
  const { tag } = element;
  const { span, pattern } = partsOf(component, element);
  const value = span ? component.lower(span) : UNKNOWN_EXPR;
  const bound = tag === '#each' ? elementOf(value) : tag === '#await' ? awaited(value) : value;
  // What these bind holds for the rest of the block around them.
  if (/^[:@]/.test(tag)) component.bind(pattern, bound);
  facts.locals.scoped(() => {
    if (tag.startsWith('#')) component.bind(pattern, bound);
    else if (/^[A-Z]|\./.test(tag)) component.render(tag, element);
    for (const { name, value: written } of element.attributes) {
      const called = FUNCTION_DIRECTIVE.exec(name)?.[1];
      if (called)
        facts.use(
          'call',
          facts.call(facts.lookUp(called, Space.Value)),
          written ?? { start: element.start, end: element.start },
        );
      else if (name.startsWith('let:')) component.bind(name.slice(4), UNKNOWN_EXPR);
    }
    for (const child of element.children) {
      if ('tag' in child) lowerElement(component, child);
      else component.lower(child);
    }
  });
}

async function lower(facts: FactsBuilder): Promise<void> {
  const root = readMarkup(facts.source.text, 'single');
  const component = await Component.of(facts, root);
  await component.parse(spansIn(component, root));
  facts.within(component.decl, () => lowerElement(component, root));
}

export const frontEnd: FrontEnd = { lower };
