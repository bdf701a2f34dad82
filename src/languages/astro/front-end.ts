import type { FrontEnd } from '../../extract/front-end.js';
import type { FactsBuilder } from '../../facts/builder.js';
import type { Span } from '../../facts/source-text.js';
import { Component } from '../markup/component.js';
import { type Element, elementsIn, readMarkup } from '../markup/markup.js';

const FRONTMATTER = /^(\s*---.*\n)([\s\S]*?)^---/m;

const expressionsIn = ({ children }: Element): Span[] => children.flatMap((child) => ('tag' in child ? [] : [child]));
const isModule = ({ tag, attributes }: Element): boolean => tag === 'script' && attributes.length === 0;

async function lower(facts: FactsBuilder): Promise<void> {
  const { text } = facts.source;
  const [whole = '', fence = '', script = ''] = (/^\s*---/.test(text) && FRONTMATTER.exec(text)) || [];
  const root = readMarkup(text, 'single', { start: whole.length, end: text.length });
  const elements = [root, ...elementsIn(root)];
  const frontmatter = { start: fence.length, end: fence.length + script.length };
  const scripts = [frontmatter, ...elements.filter(isModule).flatMap((element) => element.text ?? [])];
  const component = await Component.ofScripts(facts, 'typescript', scripts);
  await component.parse(elements.flatMap(expressionsIn), 'tsx');
  facts.within(component.decl, () => {
    for (const element of elements) {
      if (/^[A-Z]|\./.test(element.tag)) component.render(element.tag, element);
      for (const span of expressionsIn(element)) component.lower(span);
    }
  });
}

export const frontEnd: FrontEnd = { lower };
