import type { SyntaxNode } from '../../extract/syntax.js';
import { awaited, declared, elementOf, param, self, spread, tuple, typed } from '../../facts/expressions.js';
import { DeclFlag, type Draft, type Expr, ParamFlag, UNKNOWN_EXPR } from '../../facts/vocabulary.js';
import { lowerDecorators } from './classes.js';
import { lowerExpression } from './expressions.js';
import { PREDICATE } from './flags.js';
import { docType } from './jsdoc.js';
import { lowerStatements } from './statements.js';
import { lowerType, lowerTypeParameters } from './types.js';
import { bindPattern } from './variables.js';
import { siteOf, type Walk } from './walk.js';

/** `constructor(private disk: Disk)` declares a property too. */
function declareParameterProperty(
  walk: Walk,
  owner: Draft,
  node: SyntaxNode,
  name: SyntaxNode,
  position: number,
): Draft | undefined {
  const access = node.find('accessibility_modifier');
  if (owner.kind !== 'constructor' || (!access && !node.has('readonly') && !node.find('override_modifier')))
    return undefined;
  const flags = access?.text === 'private' ? DeclFlag.Private : 0;
  const property = walk.facts.declare('property', name.text, {
    site: { name, whole: node, headEnd: node.end },
    parent: owner.parent,
    flags,
  });
  property.value = param(owner, position);
  return property;
}

/** `...stages: [Stage, Pack?, ...Pack[]]` is a parameter for each item. */
function lowerTupleParameter(walk: Walk, owner: Draft, item: SyntaxNode): Expr {
  const isRest = item.type === 'rest_type' || item.get('name')?.type === 'rest_pattern';
  const isOptional = item.type === 'optional_type' || item.type === 'optional_parameter';
  const written = lowerType(walk, item.get('type') ?? (isRest || isOptional ? item.first : item));
  const type = isRest ? elementOf(typed(written)) : written;
  const flags = (isRest ? ParamFlag.Rest : 0) | (isOptional ? ParamFlag.Optional : 0);
  const value = param(owner, owner.params.push({ name: '', flags, type, value: undefined }) - 1);
  return isRest ? spread(value) : value;
}

function lowerParameter(walk: Walk, owner: Draft, node: SyntaxNode, documented: SyntaxNode): void {
  const isTyped = node.type === 'required_parameter' || node.type === 'optional_parameter';
  const hasDefault = node.type === 'assignment_pattern';
  const pattern = isTyped ? node.get('pattern') : hasDefault ? node.get('left') : node;
  if (!pattern) return;
  const isRest = pattern.type === 'rest_pattern';
  const name = pattern.type === 'identifier' ? pattern.text : isRest ? (pattern.first?.text ?? '') : '';
  const annotation = isTyped ? node.get('type') : undefined;
  if (isRest && annotation?.first?.type === 'tuple_type') {
    bindPattern(
      walk,
      pattern,
      tuple(
        annotation.first.children.map((item) => lowerTupleParameter(walk, owner, item)),
        'Array',
      ),
    );
    return;
  }
  const type = annotation ? lowerType(walk, annotation) : name ? docType(walk, documented, 'param', name) : undefined;
  if (pattern.type === 'this') {
    walk.self = type ? typed(type) : walk.self;
    return;
  }
  const fallback = isTyped ? node.get('value') : hasDefault ? node.get('right') : undefined;
  const value = fallback && lowerExpression(walk, fallback, type && typed(type));
  const flags = (isRest ? ParamFlag.Rest : 0) | (value || node.type === 'optional_parameter' ? ParamFlag.Optional : 0);
  const each = type && isRest && annotation ? elementOf(typed(type)) : type;
  const position = owner.params.push({ name, flags, type: each, value }) - 1;
  bindPattern(walk, pattern, param(owner, position));
  if (!isTyped) return;
  const property = declareParameterProperty(walk, owner, node, pattern, position);
  const decorators = lowerDecorators(walk, node.children);
  if (property) property.decorators = decorators;
}

function lowerResultType(walk: Walk, decl: Draft, node: SyntaxNode): void {
  const written = node.get('return_type') ?? node.get('type');
  const predicate = written?.type === 'type_predicate' ? written : written?.find('type_predicate');
  if (predicate) decl.flags |= PREDICATE;
  decl.type = written
    ? lowerType(walk, predicate?.get('type') ?? written)
    : (docType(walk, node, 'returns') ?? docType(walk, node, 'return'));
}

function lowerBody(walk: Walk, decl: Draft, body: SyntaxNode): void {
  const { facts } = walk;
  const expected = decl.type ? typed(decl.type) : decl.context && facts.call(decl.context);
  walk.expectedResult = expected && decl.has(DeclFlag.Async) ? awaited(expected) : expected;
  if (walk.isJavaScript) decl.flags |= DeclFlag.Flow;
  if (body.type === 'statement_block') lowerStatements(walk, body);
  else facts.returns(lowerExpression(walk, body, walk.expectedResult), decl);
}

/** Anything with parameters: a function, a method, a signature, a function type. `receiver` is its `this`. */
export function lowerFunction(walk: Walk, decl: Draft, node: SyntaxNode, receiver?: Expr): void {
  const { facts, self: outerSelf, functionDepth, expectedResult } = walk;
  // By convention, a function with a capital is a constructor.
  if (node.type !== 'arrow_function') walk.self = receiver ?? (/^[A-Z]/.test(decl.name) ? self(decl) : UNKNOWN_EXPR);
  if (node.has('async')) decl.flags |= DeclFlag.Async;
  facts.within(decl, () => {
    walk.functionDepth = facts.locals.depth;
    const ownName = node.type === 'function_expression' ? node.get('name') : undefined;
    if (ownName) facts.locals.bind(ownName.text, declared(decl));
    lowerTypeParameters(walk, decl, node);
    const single = node.get('parameter');
    for (const parameter of single ? [single] : (node.get('parameters')?.children ?? []))
      lowerParameter(walk, decl, parameter, node);
    lowerResultType(walk, decl, node);
    const body = node.get('body');
    if (body) lowerBody(walk, decl, body);
  });
  walk.self = outerSelf;
  walk.functionDepth = functionDepth;
  walk.expectedResult = expectedResult;
}

/** A function literal that nothing names, unless it names itself. */
export function lowerLambda(walk: Walk, node: SyntaxNode, context: Expr | undefined): Expr {
  const { facts } = walk;
  const name = node.get('name');
  const decl = facts.anonymous(name ? 'function' : 'lambda');
  decl.context = context;
  if (name) {
    decl.name = name.text;
    decl.flags = DeclFlag.Private;
    facts.makeSymbol(decl, siteOf(name, node));
  }
  lowerFunction(walk, decl, node);
  return declared(decl);
}
