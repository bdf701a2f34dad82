// `Pet(name = "Rex")`, `pet.copy(name = "Max")` and `{ name: "Rex" }` in place of a `Pet` write the field `name`.
import { bare, operand } from '../facts/expressions.js';
import { type Decl, type Expr, isVariable, Space } from '../facts/vocabulary.js';
import { choicesOf } from './calls.js';
import type { Engine } from './engine.js';
import { valueFrom } from './evaluate.js';
import type { FileLinks } from './links.js';
import { findMember } from './members.js';
import { optionsOf, type Type } from './types.js';

function fieldsOf(resolver: Engine, type: Type, name: string, call: Expr): Decl[] {
  const found = findMember(resolver, type, name, Space.Any, call.unit);
  return (found ? optionsOf(found) : []).flatMap((option) =>
    option.tag === 'named' ? option.decls.filter(isVariable) : [],
  );
}

/** A label that is neither a field nor a known parameter is left alone, and so remains a possible use. */
export function linkLabel(resolver: Engine, call: Expr, label: string, links: FileLinks): void {
  const known = resolver.rules(call).fieldsOfLabel?.(resolver, call, label);
  if (known) {
    links.useAs(known.access);
    for (const field of known.fields) links.add('references', field, 'named-argument');
    return;
  }
  const callee = bare(operand(call));
  if (callee.kind === 'member' && resolver.rules(call).copyMembers?.includes(callee.text)) {
    const fields = fieldsOf(resolver, valueFrom(resolver, operand(callee)), label, call);
    if (fields.filter((field) => links.add('references', field, 'named-argument')).length > 0) return;
  }
  for (const { made, signature } of choicesOf(resolver, call)) {
    const param = signature?.params.find(({ name }) => name === label);
    for (const field of made ? fieldsOf(resolver, made, label, call) : []) {
      // A parameter that does not itself declare the field is only likely to fill it.
      const isLikely = param !== undefined && (!param.type || param.type !== field.type);
      links.add('references', field, 'named-argument', undefined, isLikely);
    }
    if (param && links.count === 0) links.noteOrigin('use', '');
  }
}

/** A key that the expected type lacks is left alone too. */
export function linkKey(resolver: Engine, expected: Expr, key: string, links: FileLinks): void {
  for (const field of fieldsOf(resolver, valueFrom(resolver, expected), key, expected))
    if (field.parent?.kind !== 'object' || !field.value) links.add('references', field, 'expected-type');
}
