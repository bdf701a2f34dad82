// A `SerializerMethodField` takes its value from a method of its serializer.
import { lastName, operand } from '../../../facts/expressions.js';
import { type Decl, Space } from '../../../facts/vocabulary.js';
import { type Links, ownInstance, type Resolver } from '../../../resolve/api.js';

export function linkMethodField(resolver: Resolver, field: Decl, links: Links): void {
  const { value, parent } = field;
  if (value?.kind !== 'call' || parent?.kind !== 'class' || lastName(operand(value)) !== 'SerializerMethodField')
    return;
  const callee = resolver.valueFrom(operand(value));
  if (callee.tag !== 'external' || !callee.origin.startsWith('rest_framework')) return;
  const written = value.operands.slice(1).find(({ kind, text }) => kind !== 'labelled' || text === 'method_name');
  const name = written ? (written.operands[0] ?? written).text : `get_${field.name}`;
  const found = resolver.findMember(ownInstance(parent), name, Space.Any, field.unit);
  for (const method of found?.tag === 'named' ? found.decls : [])
    links.add('references', method, 'serializer-method-field', field, true);
}
