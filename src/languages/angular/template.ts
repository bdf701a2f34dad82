// An Angular template as TypeScript statements, in which `this` is the component.
import type { FactsBuilder } from '../../facts/builder.js';
import { labelled, local, member, string, typed } from '../../facts/expressions.js';
import type { Span } from '../../facts/source-text.js';
import { type Draft, type Expr, Space, UNKNOWN_EXPR } from '../../facts/vocabulary.js';
import { HostCode } from '../embedded/host-code.js';
import { type Attribute, type Element, elementsIn, readMarkup } from '../markup/markup.js';
import { pipeKey, selectorKey } from '../typescript/libraries/angular.js';
import type { Operator } from '../typescript/rules.js';
import { lowerStatement } from '../typescript/statements.js';
import { Walk } from '../typescript/walk.js';
import { ExpressionWriter, isName, split, type Token, tokensIn } from './expressions.js';

const BINDING = /^(?:\[\(?|\(|\*|bind-|on-|bindon-)/;
const INTERPOLATION = /\{\{(.*?)\}\}/gs;
/** Words of a structural directive or a block that introduce an expression. */
const INTRODUCER = /^(track|trackBy|else|then|when|prefetch|hydrate|context|of)$/;

const plainName = ({ name }: Attribute): string => name.replace(BINDING, '').replace(/[)\]]+$/, '');

class TemplateWriter {
  readonly code: HostCode;
  readonly expressions: ExpressionWriter;
  /** The tags of the components that references name. */
  readonly references = new Map<string, string>();
  private readonly text: string;

  constructor(facts: FactsBuilder, root: Element) {
    this.text = facts.source.text;
    this.code = new HostCode(facts).write('async () => {\n');
    this.expressions = new ExpressionWriter(this.code);
    // A reference such as `#picker` is in sight before its element too.
    for (const { tag, attributes } of elementsIn(root)) {
      for (const { name, value } of attributes.filter((attribute) => /^#[\w$]+$/.test(attribute.name))) {
        this.expressions.variables.push(name.slice(1));
        if (!value && tag.includes('-')) this.references.set(name.slice(1), tag);
      }
    }
    this.writeElement(root);
    this.code.write('}');
  }

  private statement(tokens: readonly Token[]): void {
    if (tokens.length === 0) return;
    this.code.write('(', tokens[0]?.start);
    this.expressions.write(tokens);
    this.code.write(');\n');
  }

  /** With `isLoop`, it opens a block, and says so. */
  private bind(name: Token | undefined, value: readonly Token[], isLoop = false): boolean {
    if (!isName(name)) return false;
    this.code
      .write(isLoop ? 'for (const ' : '{ const ', name.start)
      .copy(name)
      .write(isLoop ? ' of ' : ' = ');
    this.expressions.write(value);
    this.code.write(isLoop ? ') {\n' : ';\n');
    this.expressions.variables.push(name.text);
    return true;
  }

  /** What follows `*ngFor=`, `@if` and their kin: clauses that bind names or hold expressions. */
  private writeClauses(span: Span): void {
    let subject: Token[] | undefined;
    for (const clause of split(tokensIn(this.text, span), (text) => text === ';' || text === ',')) {
      const words = clause[0]?.text === 'let' ? clause.slice(1) : clause;
      const [[head = [], alias], [first, second]] = [split(words, (text) => text === 'as'), words];
      if (second?.text === 'of' && subject === undefined)
        this.bind(first, split(words.slice(2), isTracking)[0] ?? [], true);
      else if (words !== clause || second?.text === '=') this.bind(first, []);
      else if (alias) this.bind(alias[0], subject === undefined ? head : head.length === 0 ? subject : []);
      else if (first?.text !== 'on') {
        const isKeyed = subject !== undefined && (second?.text === ':' || INTRODUCER.test(first?.text ?? ''));
        const value = isKeyed ? words.slice(second?.text === ':' ? 2 : 1) : words;
        // The subject of `@if (x; as y)` is written where it is bound.
        const isBoundLater = subject === undefined && /;\s*as\s/.test(this.text.slice(span.start, span.end));
        for (const part of isBoundLater
          ? []
          : split(value, (text) => text === 'else' || text === 'then' || text === 'when'))
          this.statement(part);
      }
      subject ??= head;
    }
  }

  private writeAttribute({ name, value, start }: Attribute): void {
    const { text } = this;
    if (name.startsWith('let-')) this.bind({ text: name.slice(4), start: start + 4, end: start + name.length }, []);
    else if (value && name.startsWith('*')) this.writeClauses(value);
    else if (value && BINDING.test(name))
      for (const part of split(tokensIn(text, value), (mark) => mark === ';')) this.statement(part);
    else if (value) {
      for (const { 0: found, index } of text.slice(value.start, value.end).matchAll(INTERPOLATION))
        this.statement(tokensIn(text, { start: value.start + index + 2, end: value.start + index + found.length - 2 }));
    }
  }

  private writeElement({ tag, text, attributes, children }: Element): void {
    const { variables } = this.expressions;
    if (tag === '@let' && text) {
      const [name, , ...value] = tokensIn(this.text, text);
      this.bind(name, value);
      return;
    }
    const outer = variables.length;
    if (tag.startsWith('@') && text && !/^@(placeholder|loading)/.test(tag)) this.writeClauses(text);
    const isStructural = ({ name }: Attribute): boolean => /^(\*|let-)/.test(name);
    for (const attribute of attributes.filter(isStructural)) this.writeAttribute(attribute);
    for (const attribute of attributes.filter((other) => !isStructural(other))) this.writeAttribute(attribute);
    for (const child of attributes.some(({ name }) => name === 'ngNonBindable') ? [] : children) {
      if ('tag' in child) this.writeElement(child);
      else this.statement(tokensIn(this.text, child));
    }
    // Each variable has opened a block.
    this.code.write('}\n'.repeat(variables.splice(outer).length));
  }
}

const isTracking = (text: string): boolean => text === 'trackBy' || text === 'as';

function selected(facts: FactsBuilder, ...selectors: string[]): Expr {
  const keys = selectors.map((selector) => string(selectorKey(selector)));
  return facts.call(facts.operator<Operator>('declared', ...keys, string('angular-selector')));
}

/** The components and directives that an element's tag and attributes select, and their inputs and outputs. */
function useSelectors(facts: FactsBuilder, { tag, start, attributes }: Element): void {
  const component = tag.includes('-') && !tag.startsWith('ng-') ? selected(facts, tag) : undefined;
  if (component) facts.use('render', component, { start, end: start + tag.length });
  for (const attribute of attributes) {
    const name = plainName(attribute);
    const at = { start: attribute.start + attribute.name.indexOf(name), end: attribute.start + attribute.name.length };
    if (!/^[A-Za-z][\w-]*$/.test(name)) continue;
    facts.use('implied', selected(facts, `[${name}]`, `${tag}[${name}]`), at);
    if (!component) continue;
    if (attribute.name.startsWith('(')) facts.use('value', member(component, name, Space.Value), at);
    else facts.key(name, component, at);
  }
}

/** Lowers the template at `span`. Its uses belong to `owner`. */
export async function lowerTemplate(facts: FactsBuilder, owner: Draft, component: Expr, span: Span): Promise<void> {
  const root = readMarkup(facts.source.text, 'blocks', span);
  const writer = new TemplateWriter(facts, root);
  const body = (await writer.code.parse('typescript')).first?.first?.get('body');
  const walk = new Walk(facts, false, undefined);
  walk.self = component;
  facts.within(owner, () =>
    facts.within(facts.anonymous('lambda'), () => {
      for (const name of writer.expressions.variables) facts.locals.bind(name, local(name, UNKNOWN_EXPR));
      for (const [name, tag] of writer.references) facts.locals.bind(name, local(name, selected(facts, tag)));
      if (body) lowerStatement(walk, body);
      for (const element of elementsIn(root)) useSelectors(facts, element);
      for (const name of writer.expressions.pipes) {
        const pipe = facts.operator<Operator>('declared', string(pipeKey(name.text)), string('angular-pipe'));
        facts.use('call', facts.call(labelled(name.text, member(typed(pipe), 'transform'))), name);
      }
    }),
  );
}
