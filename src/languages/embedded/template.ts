// The facts of a template itself, and of a place that renders one.
import type { FactsBuilder } from '../../facts/builder.js';
import { declared, either, mayHoldValues } from '../../facts/expressions.js';
import type { SymbolKind } from '../../facts/graph.js';
import { renderingKey, TEMPLATE_SYMBOL, templateKey } from '../../facts/templates.js';
import { Draft, type Expr, enclosing } from '../../facts/vocabulary.js';

export type Variables = Iterable<readonly [name: string, value: Expr]>;

/** Makes `decl` the symbol of the whole file, on its first line. */
export function makeFileSymbol(facts: FactsBuilder, decl: Draft, kind: SymbolKind): void {
  const whole = { start: 0, end: facts.source.text.length };
  facts.makeSymbol(decl, { name: { start: 0, end: 0 }, whole, doc: '' }, kind);
}

/** A template is a function, in which its expressions stand. Others find it by `key`. */
export function declareTemplate(facts: FactsBuilder, name: string, key = name): Draft {
  const decl = new Draft('function', name, facts.scope);
  makeFileSymbol(facts, decl, 'template');
  facts.publish(templateKey(key), decl);
  return decl;
}

/** Tells the template `name` what is passed to it here. */
export function publishRendering(facts: FactsBuilder, name: string, variables: Variables): Draft {
  const rendering = new Draft('object', '', facts.file);
  facts.publish(renderingKey(name), rendering);
  passVariables(rendering, variables);
  return rendering;
}

/** For a template that includes another, which then sees all that it sees itself. */
export function publishInclusion(facts: FactsBuilder, name: string, variables: Variables): void {
  const includer = enclosing(facts.scope, ({ symbol }) => symbol === TEMPLATE_SYMBOL);
  publishRendering(facts, name, new Map([...facts.locals.inSight(), ...variables])).value =
    includer && declared(includer);
}

export function passVariables(rendering: Draft, variables: Variables): void {
  for (const [name, value] of variables) {
    const known = rendering.members.find((member) => member.name === name);
    const variable = known ?? new Draft('property', name, rendering);
    if (!known) rendering.members.push(variable);
    if (mayHoldValues(value)) variable.value = variable.value ? either([variable.value, value]) : value;
  }
}

/** The labelled items of a call or a literal. */
export function labelledIn(items: readonly Expr[]): [name: string, value: Expr][] {
  return items.flatMap(({ kind, text, operands: [value] }) => (kind === 'labelled' && value ? [[text, value]] : []));
}
