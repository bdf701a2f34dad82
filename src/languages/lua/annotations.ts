// Luau's types as facts.

import { apply, both, declared, either, member, typeOf } from '../../facts/expressions.js';
import { type Draft, type Expr, INDEX_MEMBER, ParamFlag, Space, UNKNOWN_EXPR } from '../../facts/vocabulary.js';
import type { Lowering } from './lowering.js';
import type { Operator } from './rules.js';
import type { TypeNode } from './tree.js';

/** Undefined where the annotation says nothing, as `any` does. */
export function lowerType(walk: Lowering, node: TypeNode | undefined, alias?: Draft): Expr | undefined {
  const { facts } = walk;
  const each = (nodes: TypeNode[], owner?: Draft): Expr[] =>
    nodes.map((part) => lowerType(walk, part, owner) ?? UNKNOWN_EXPR);
  switch (node?.kind) {
    case 'named': {
      const { text } = node.name;
      const base = node.module
        ? member(walk.places.find(node.module)?.module ?? UNKNOWN_EXPR, text, Space.Type)
        : facts.name(text, Space.Type);
      return apply(facts.use('type', base, node.name), each(node.args));
    }
    case 'typeof':
      return typeOf(facts.operator<Operator>('instance', walk.value(node.value)));
    case 'either':
      return either(each(node.parts, alias));
    case 'both':
      return both(each(node.parts, alias).map((part) => facts.operator<Operator>('type', part)));
    case 'table': {
      const object = facts.anonymous('object');
      for (const { name, type, end } of node.fields) {
        const site = name && alias && { name, whole: { start: name.start, end }, headEnd: end };
        const field = facts.declare('property', name?.text ?? INDEX_MEMBER, { parent: object, site });
        field.type = lowerType(walk, type);
      }
      return declared(object);
    }
    case 'function': {
      const lambda = facts.anonymous('lambda');
      for (const { text } of node.generics) facts.typeParameter(lambda, text);
      facts.within(lambda, () => {
        lambda.params = node.params
          .map(({ name, type }) => ({ name, flags: ParamFlag.Optional, type: lowerType(walk, type), value: undefined }))
          .filter(({ name }, i) => i > 0 || name !== 'self');
        lambda.type = lowerType(walk, node.result) ?? UNKNOWN_EXPR;
      });
      return declared(lambda);
    }
    default:
      return undefined;
  }
}
