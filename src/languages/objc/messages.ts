// The expressions and the types that Objective-C adds to C.

import type { SyntaxNode } from '../../extract/syntax.js';
import { both, declared, local, member, param, string, tuple, typed, typeOf } from '../../facts/expressions.js';
import { type Expr, type Role, Space, UNKNOWN_EXPR } from '../../facts/vocabulary.js';
import { lowerExpression, lowerStatement } from '../c/bodies.js';
import { declaredType, lowerParameters, lowerType, readDeclarator } from '../c/types.js';
import type { Walk } from '../c/walk.js';
import { PROTOCOLS } from './keys.js';
import type { Operator } from './rules.js';

const COLLECTIONS = /Array|Set|Dictionary|Table|Enumerator|Cache/;

export function protocolsIn({ facts }: Walk, list: SyntaxNode | undefined, role: Role = 'type'): Expr[] {
  return (list?.children ?? []).map((name) =>
    facts.use(role, member(facts.packageNamed(PROTOCOLS), name.text, Space.Type), name),
  );
}

export function lowerTypeOf(walk: Walk, node: SyntaxNode): Expr | undefined {
  const { facts } = walk;
  const all = (types: Expr[]): Expr => (types.length > 0 ? both(types.map((type) => typed(type))) : UNKNOWN_EXPR);
  switch (node.type) {
    case 'type_name': {
      const base = node.children.find(({ type }) => !/qualifier|attribute/.test(type));
      const declarator = readDeclarator(node.children.find(({ type }) => type.endsWith('declarator')));
      const protocols = protocolsIn(walk, node.find('protocol_reference_list'));
      const type = lowerType(walk, base, 'type', true);
      return declaredType(walk, protocols.length > 0 ? all([type, ...protocols]) : type, declarator);
    }
    case 'typedefed_specifier':
      return all(protocolsIn(walk, node.first));
    case 'generic_specifier': {
      const [base, ...rest] = node.children;
      // `Widget<Drawable>` and `NSArray<Widget *>` look alike.
      const isGeneric = COLLECTIONS.test(base?.text ?? '') || rest.some(({ text }) => /\W|^id$/.test(text));
      if (isGeneric)
        return facts.operator<Operator>(
          'collection',
          lowerType(walk, base),
          ...rest.map((type) => lowerType(walk, type)),
        );
      return all([lowerType(walk, base), ...protocolsIn(walk, node).slice(1)]);
    }
    case 'macro_type_specifier':
    case 'typeof_specifier': {
      const subject = /^_*typeof_*\s*\(\s*(?:&\*)?(\w+)\s*\)$/.exec(node.text)?.[1];
      return subject ? typeOf(facts.lookUp(subject)) : UNKNOWN_EXPR;
    }
    default:
      return undefined;
  }
}

function lowerMessage(walk: Walk, node: SyntaxNode): Expr {
  const { facts } = walk;
  const words = node.all('method');
  const receiver = lowerExpression(walk, node.get('receiver'));
  const args = node.children.filter(({ field }) => !field).map((arg) => lowerExpression(walk, arg));
  const [first] = words;
  if (!first) return UNKNOWN_EXPR;
  const selector = node.has(':') ? words.map(({ text }) => `${text}:`).join('') : first.text;
  if (selector === 'class') return facts.operator<Operator>('class', receiver);
  return facts.operator<Operator>(
    'sent',
    facts.use('call', facts.call(member(receiver, selector, Space.Value), args), first),
  );
}

function lowerBlock(walk: Walk, node: SyntaxNode): Expr {
  const { facts } = walk;
  const block = facts.anonymous('lambda');
  facts.within(block, () => {
    const typed = readDeclarator(node.find('type_name')?.children.find(({ type }) => type.endsWith('declarator')));
    lowerParameters(walk, block, node.find('parameter_list') ?? typed.signature?.get('parameters'));
    for (const [i, { name }] of block.params.entries()) facts.locals.bind(name, param(block, i));
    lowerStatement(walk, node.find('compound_statement'));
  });
  return declared(block);
}

/** `for (Widget *each in all)`. */
function lowerEnumeration(walk: Walk, node: SyntaxNode): Expr {
  const name = readDeclarator(node.children[1]).name?.text;
  if (name) walk.facts.locals.bind(name, local(name, typed(lowerType(walk, node.get('type')))));
  for (const child of node.children.slice(2)) lowerStatement(walk, child);
  return UNKNOWN_EXPR;
}

function lowerCatch(walk: Walk, node: SyntaxNode): Expr {
  const { locals } = walk.facts;
  const caught = node.find('type_name');
  const { name } = readDeclarator(caught?.children.find(({ type }) => type.endsWith('declarator')));
  locals.scoped(() => {
    const type = lowerType(walk, caught);
    if (name) locals.bind(name.text, local(name.text, typed(type)));
    lowerStatement(walk, node.find('compound_statement'));
  });
  return UNKNOWN_EXPR;
}

export function lowerExpressionOf(walk: Walk, node: SyntaxNode): Expr | undefined {
  const { facts } = walk;
  switch (node.type) {
    case 'message_expression':
      return lowerMessage(walk, node);
    case 'catch_clause':
      return lowerCatch(walk, node);
    case 'block_literal':
      return lowerBlock(walk, node);
    case 'field_expression': {
      const name = node.get('field');
      const object = lowerExpression(walk, node.get('argument'));
      if (name?.text === 'class') return facts.operator<Operator>('class', object);
      return name
        ? facts.operator<Operator>('read', facts.use('value', member(object, name.text, Space.Value), name))
        : UNKNOWN_EXPR;
    }
    case 'subscript_expression':
      return facts.operator<Operator>('entry', ...node.children.map((part) => lowerExpression(walk, part)));
    case 'selector_expression': {
      // A selector nearly always names a method of the class that makes it.
      const [self, selector] = [
        facts.locals.find('self'),
        node.text.slice(node.text.indexOf('(') + 1, -1).replace(/\s/g, ''),
      ];
      if (self) facts.use('value', member(facts.operator<Operator>('likely', self), selector, Space.Callable), node);
      return UNKNOWN_EXPR;
    }
    case 'string_literal':
      return string(node.find('string_content')?.text ?? '');
    case 'array_literal':
      return tuple(
        node.children.map((item) => lowerExpression(walk, item)),
        'NSArray',
      );
    case 'for_statement':
      return node.has('in') ? lowerEnumeration(walk, node) : undefined;
    default:
      return undefined;
  }
}
