import type { FrontEnd } from '../../extract/front-end.js';
import type { FactsBuilder } from '../../facts/builder.js';
import { draftOf } from '../../facts/builder.js';
import { declared, elementOf, typeOf } from '../../facts/expressions.js';
import type { Span } from '../../facts/source-text.js';
import { type Draft, UNKNOWN_EXPR } from '../../facts/vocabulary.js';
import { Component, pascalCase } from '../markup/component.js';
import { type Attribute, type Element, readMarkup } from '../markup/markup.js';
import { autoImportKey } from '../typescript/flags.js';
import type { Operator } from '../typescript/rules.js';

const IS_SLOT = /^(v-slot|#|slot-scope$)/;
const IS_EXPRESSION = /^(v-|[:@.])/;
const LOOP = /^(.*?\s)(in|of)\s/s;

/** The expression in an attribute's value: for `v-for`, what follows `in`. */
function expressionIn(component: Component, { name, value }: Attribute): Span | undefined {
  if (!value || IS_SLOT.test(name) || !IS_EXPRESSION.test(name)) return undefined;
  return name === 'v-for'
    ? { start: value.start + (LOOP.exec(component.textOf(value))?.[0].length ?? 0), end: value.end }
    : value;
}

function spansIn(component: Component, element: Element): Span[] {
  const own = element.attributes.flatMap((attribute) => expressionIn(component, attribute) ?? []);
  return [...own, ...element.children.flatMap((child) => ('tag' in child ? spansIn(component, child) : [child]))];
}

function lowerElement(component: Component, element: Element): void {
  const { facts } = component;
  const isLoop = ({ name }: Attribute): boolean => name === 'v-for';
  facts.locals.scoped(() => {
    for (const attribute of [
      ...element.attributes.filter(isLoop),
      ...element.attributes.filter((other) => !isLoop(other)),
    ]) {
      const span = expressionIn(component, attribute);
      const value = span ? component.lower(span) : UNKNOWN_EXPR;
      const written = attribute.value ? component.textOf(attribute.value) : '';
      if (isLoop(attribute))
        component.bind(LOOP.exec(written)?.[1] ?? '', elementOf(facts.operator<Operator>('unref', value)));
      else if (IS_SLOT.test(attribute.name)) component.bind(written, UNKNOWN_EXPR);
      // A handler that is only named is called.
      else if (span && /^(@|v-on:)/.test(attribute.name) && value.kind === 'name')
        facts.references.splice(
          -1,
          1,
          ...facts.references.slice(-1).map((use) => ({ ...use, role: 'call' as const, expr: facts.call(value) })),
        );
    }
    if (/[A-Z-]/.test(element.tag)) component.render(element.tag.split('.').map(pascalCase).join('.'), element);
    for (const child of element.children) {
      if ('tag' in child) lowerElement(component, child);
      else component.lower(child);
    }
  });
}

/** With the options API, `this` and the template see the members of these sections. */
function adoptOptions({ facts, options }: Component): void {
  const value = options?.decl?.value;
  const root = draftOf(value?.kind === 'call' ? value.operands[1] : value);
  if (root?.kind !== 'object') return;
  const section = (name: string): Draft[] =>
    root.members.flatMap((member) =>
      member.name === name && member.value?.decl?.kind === 'object' ? [member.value.decl as Draft] : [],
    );
  const methods = section('methods');
  const callable = [...methods, ...section('computed')];
  for (const holder of [root, ...callable, ...section('watch')])
    holder.supers.push(
      ...(holder === root ? callable : methods)
        .filter((other) => other !== holder)
        .map((other) => typeOf(declared(other))),
    );
  for (const member of callable.flatMap(({ members }) => members)) facts.locals.bind(member.name, declared(member));
  for (const { name, value: registered } of section('components').flatMap(({ members }) => members))
    if (registered) facts.locals.bind(pascalCase(name), registered);
}

/** Below `components/`, a component can be used without an import: by its name, or with its folders before it. */
function publishForAutoImport({ facts, decl }: Component): void {
  const below = /(?:^|\/)components\/(.+?)(?:\.(?:client|server|global))?\.vue$/i.exec(facts.path)?.[1];
  const words =
    below
      ?.replace(/\/index$/, '')
      .split('/')
      .map(pascalCase) ?? [];
  const own = words.at(-1);
  const prefix = words.slice(0, -1).join('');
  if (own)
    for (const name of new Set([own, own.startsWith(prefix) ? own : prefix + own]))
      facts.publish(autoImportKey(name), decl);
}

async function lower(facts: FactsBuilder): Promise<void> {
  const root = readMarkup(facts.source.text, 'double');
  const component = await Component.of(facts, root);
  const templates = root.children.filter((child): child is Element => 'tag' in child && child.tag === 'template');
  await component.parse(templates.flatMap((template) => spansIn(component, template)));
  facts.within(component.decl, () => {
    adoptOptions(component);
    for (const template of templates) lowerElement(component, template);
  });
  publishForAutoImport(component);
}

export const frontEnd: FrontEnd = { lower };
