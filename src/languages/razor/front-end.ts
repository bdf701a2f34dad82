// A Razor view or a Blazor component is a class, whose markup is the body of one method.

import type { FrontEnd } from '../../extract/front-end.js';
import type { SyntaxNode } from '../../extract/syntax.js';
import { draftOf, type FactsBuilder } from '../../facts/builder.js';
import { declared, labelled, lastName, local, operand, string, typed } from '../../facts/expressions.js';
import { baseNameOf } from '../../facts/published.js';
import type { Span } from '../../facts/source-text.js';
import { COMPONENT_CALL, INCLUDE_CALL, ROUTE_CALL, templateKey } from '../../facts/templates.js';
import { Draft, UNKNOWN_EXPR } from '../../facts/vocabulary.js';
import { lowerMembers } from '../csharp/declarations.js';
import { lowerStatements } from '../csharp/statements.js';
import { lowerType } from '../csharp/types.js';
import { HostCode } from '../embedded/host-code.js';
import { makeFileSymbol } from '../embedded/template.js';
import { Walk } from '../managed/walk.js';
import { componentKey, type Directives } from './keys.js';
import { type Piece, RazorReader, type Tag } from './reader.js';
import type { Operator } from './rules.js';

const LAYOUT = /\bLayout\s*=\s*"([^"]+)"/g;

const isComponent = (path: string): boolean => /\.razor$/i.test(path);
const textOf = ({ source }: FactsBuilder, span: Span | undefined): string =>
  span ? source.text.slice(span.start, span.end) : '';

function valuesOf({ directives }: RazorReader, ...names: string[]): Span[] {
  return directives
    .filter(({ name, value }) => names.includes(name) && value.end > value.start)
    .map(({ value }) => value);
}

function programOf(facts: FactsBuilder, reader: RazorReader): HostCode {
  const each = (names: string[], before: string, after: string): Piece[] =>
    valuesOf(reader, ...names).flatMap((value) => [before, value, after]);
  const pieces = [
    each(['using'], 'using ', ';\n'),
    'class Template : ',
    each(['inherits', 'implements'], '', ', '),
    'Base {\nvoid Render() {\n',
    each(['model'], '', ' Model;\n'),
    reader.statements,
    '}\n',
    each(['inject'], '', ' { get; }\n'),
    reader.members,
    '}\n',
  ];
  const code = new HostCode(facts);
  code.comments.push(...reader.comments);
  for (const piece of pieces.flat()) {
    if (typeof piece === 'string') code.write(piece);
    else code.copy(piece);
  }
  return code;
}

function declareClass(facts: FactsBuilder): Draft {
  const { path } = facts;
  const name = baseNameOf(path).replace(/\.\w+$/, '');
  const type = isComponent(path)
    ? facts.declare('class', name)
    : new Draft('class', /(?:^|\/)(?:Views|Pages)\/(.*)\.\w+$/.exec(path)?.[1] ?? name, facts.scope);
  makeFileSymbol(facts, type, isComponent(path) ? 'component' : 'template');
  facts.publish(templateKey(path), type);
  if (!isComponent(path)) return type;
  // A tag is a call of this, and so leads to the component rather than to a constructor.
  const factory = Object.assign(new Draft('function', name, type.parent), {
    symbol: type.symbol,
    type: declared(type),
  });
  facts.publish(componentKey(name), factory);
  return type;
}

function useComponent(facts: FactsBuilder, { name, start, attributes }: Tag): void {
  const tag = facts.call(labelled(name, facts.operator<Operator>('component', string(name))));
  facts.use('render', tag, { start, end: start + name.length });
  for (const { name: written, start: at } of attributes) {
    const parameter = written.replace(/^@bind-/, '');
    if (/^[A-Z]/.test(parameter))
      facts.key(parameter, tag, { start: at + written.length - parameter.length, end: at + written.length });
  }
}

/** Tag helpers become calls, which the framework knows. */
function useTagHelper(facts: FactsBuilder, { name, start, attributes }: Tag): void {
  const find = (key: string): Span | undefined => attributes.find((attribute) => attribute.name === key)?.value;
  const use = (callee: string, at: Span, ...args: string[]): unknown =>
    facts.use('call', facts.call(facts.name(callee), args.map(string)), at);
  const [at, action] = [{ start, end: start + name.length }, find('asp-action')];
  if (name === 'partial') use(INCLUDE_CALL, at, textOf(facts, find('name')));
  else if (name.startsWith('vc:')) use(COMPONENT_CALL, at, name.slice(3));
  else if (action && !attributes.some((other) => other.name === 'asp-controller' && !other.value)) {
    const method = textOf(facts, find('method')) || (name === 'a' ? 'get' : 'post');
    use(ROUTE_CALL, action, textOf(facts, action), textOf(facts, find('asp-controller')), method);
  }
}

function useMarkup(facts: FactsBuilder, reader: RazorReader): void {
  if (isComponent(facts.path)) {
    const layouts = valuesOf(reader, 'layout').map((at) => ({
      name: textOf(facts, at),
      start: at.start,
      attributes: [],
    }));
    for (const tag of [...layouts, ...reader.tags]) if (/^[A-Z]/.test(tag.name)) useComponent(facts, tag);
    return;
  }
  for (const tag of reader.tags) useTagHelper(facts, tag);
  for (const code of reader.statements.filter((piece) => typeof piece !== 'string')) {
    for (const { 1: layout = '', index } of textOf(facts, code).matchAll(LAYOUT)) {
      const start = code.start + index;
      facts.use('call', facts.call(facts.name(INCLUDE_CALL), [string(layout)]), { start, end: start });
    }
  }
}

/** The first statement declares `Model`, if the file has one. */
function lowerMarkup(walk: Walk, reader: RazorReader, statements: readonly SyntaxNode[]): void {
  const { facts } = walk;
  const written = valuesOf(reader, 'model').length > 0 ? statements[0]?.first?.get('type') : undefined;
  const model = written && lowerType(walk, written);
  const bind = (name: string, value = UNKNOWN_EXPR): void => facts.locals.bind(name, local(name, value));
  bind(isComponent(facts.path) ? 'context' : 'Model', model && typed(model));
  for (const { name, value } of reader.tags.flatMap(({ attributes }) => attributes))
    if (name === 'Context') bind(textOf(facts, value));
  lowerStatements(walk, statements.slice(model ? 1 : 0));
  // `Html.DisplayFor(m => m.Name)` is given the model.
  for (const { expr } of facts.references.filter(({ role }) => role === 'call')) {
    const [selected] = draftOf(expr.operands[1])?.params ?? [];
    const isHelper = lastName(operand(operand(expr))) === 'Html' && lastName(operand(expr)).endsWith('For');
    if (selected && isHelper) selected.type ??= model;
  }
  useMarkup(facts, reader);
}

async function lower(facts: FactsBuilder): Promise<void> {
  const reader = new RazorReader(facts.source.text);
  const root = await programOf(facts, reader).parse('csharp');
  const [usings, [namespace]] = ['using', 'namespace'].map((name) =>
    valuesOf(reader, name).map((at) => textOf(facts, at)),
  ) as [string[], string[]];
  facts.data = { usings, namespace } satisfies Directives;
  const walk = new Walk(facts);
  const written = root.find('class_declaration');
  const [render, ...members] = written?.get('body')?.children ?? [];
  facts.within(facts.package(''), () => {
    lowerMembers(walk, root.filter('using_directive'));
    // Without `@namespace` it depends on the project's file, which only the rules can read.
    const home = namespace ? facts.package(namespace) : facts.anonymous('object');
    const type = facts.within(home, () => declareClass(facts));
    facts.heading(type, () => {
      const bases = written?.find('base_list')?.children.slice(0, -1) ?? [];
      type.supers.push(
        facts.operator<Operator>('code behind'),
        ...bases.map((base) => lowerType(walk, base, 'extends')),
      );
    });
    facts.within(type, () => {
      lowerMembers(walk, members);
      facts.within(facts.anonymous('lambda'), () => lowerMarkup(walk, reader, render?.get('body')?.children ?? []));
    });
  });
}

export const frontEnd: FrontEnd = { lower };
