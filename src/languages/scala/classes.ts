// Classes, traits, objects, enums and givens, and the bodies that hold definitions.
import type { SyntaxNode } from '../../extract/syntax.js';
import { apply, both, declared, literal, local, self, typed } from '../../facts/expressions.js';
import {
  DeclFlag,
  type DeclKind,
  Draft,
  Expr,
  isFunction,
  LiteralKind,
  ParamFlag,
  UNKNOWN_EXPR,
} from '../../facts/vocabulary.js';
import { COMPANION, FINAL } from '../managed/flags.js';
import { declareEnumMembers, decorate, twinOf, type Walk } from '../managed/walk.js';
import { lowerAnnotations, lowerArguments, lowerValue } from './expressions.js';
import { TAKES_IMPLICITS } from './flags.js';
import {
  declareFunction,
  flagsOf,
  hasModifier,
  isImplicitList,
  lowerExtension,
  lowerFunction,
  lowerParameters,
  lowerTypeDefinition,
  lowerValueDefinition,
  plainNames,
  publishConversion,
  siteOf,
} from './members.js';
import { lowerImport, lowerPackage } from './packages.js';
import { lowerParents, lowerType, lowerTypeParameters, nameOf, parentsIn, wordIn } from './types.js';

const TYPE_KINDS = new Map<string, DeclKind>([
  ['class_definition', 'class'],
  ['full_enum_case', 'class'],
  ['trait_definition', 'trait'],
  ['enum_definition', 'enum'],
]);
const VALUES = /^va[lr]_(definition|declaration)$/;

function declareClass(walk: Walk, node: SyntaxNode, name: SyntaxNode, kind: DeclKind): Draft {
  const { facts } = walk;
  const term = facts.locals.find(nameOf(name));
  const decl = facts.declare(kind, nameOf(name), { site: siteOf(name, node), flags: flagsOf(node) });
  if (!isFunction(facts.scope)) return decl;
  walk.bindType(decl.name, declared(decl));
  if (term?.decl?.has(DeclFlag.Singleton)) facts.locals.bind(decl.name, term);
  return decl;
}

/** An object is a constant, whose class no name leads to: a class or a trait may have the same name. */
function declareObject(walk: Walk, node: SyntaxNode, at: SyntaxNode, name: string): Draft {
  const { facts } = walk;
  const body = new Draft('class', name, facts.scope);
  body.flags = flagsOf(node) | FINAL;
  facts.makeSymbol(body, siteOf(at, node));
  const constant = facts.declare('constant', name, { flags: DeclFlag.Singleton });
  constant.symbol = body.symbol;
  constant.type = declared(body);
  return body;
}

function lowerConstructor(walk: Walk, type: Draft, node: SyntaxNode): void {
  const { facts } = walk;
  const lists = [...node.filter('class_parameters'), ...node.filter('parameters')];
  if (lists.length === 0 && type.kind !== 'class') return;
  const decl = facts.declare('constructor', type.name, { flags: lists.length > 1 ? TAKES_IMPLICITS : 0 });
  const main = lists.find((list) => !isImplicitList(list));
  const isCase = node.has('case') || node.type === 'full_enum_case';
  const values = facts.within(decl, () =>
    lists.flatMap((list) => [...lowerParameters(walk, list === main ? decl : undefined, list)]),
  );
  for (const [part, value] of values) {
    const name = part.get('name') ?? part;
    const decorators = lowerAnnotations(walk, part);
    if (!part.has('val') && !part.has('var') && !(isCase && part.parent === main))
      facts.locals.bind(nameOf(name), value);
    else {
      const site = { name, whole: part, headEnd: part.get('type')?.end };
      Object.assign(facts.declare('property', nameOf(name), { site, flags: flagsOf(part) }), { value, decorators });
      if (facts.locals.find(nameOf(name))) facts.locals.bind(nameOf(name), facts.name(nameOf(name)));
    }
  }
  const own = apply(declared(type), type.typeParameters.map(declared));
  if (hasModifier(node, 'implicit')) publishConversion(walk, type, decl).type = own;
  if (!isCase) return;
  // No source declares it, so calls of it lead to the class.
  const copy = Object.assign(twinOf(decl, 'method', 'copy'), { symbol: type.symbol, type: own });
  copy.params = decl.params.map((each) => ({ ...each, flags: ParamFlag.Optional }));
  type.members.push(copy);
}

export function lowerBody(walk: Walk, type: Draft, body: SyntaxNode | undefined): void {
  const { facts } = walk;
  const nodes = body?.children ?? [];
  // A member hides a local of the function around its class.
  for (const name of nodes.flatMap((node) => (VALUES.test(node.type) ? plainNames(node) : (node.get('name') ?? []))))
    if (facts.locals.find(nameOf(name))) facts.locals.bind(nameOf(name), facts.name(nameOf(name)));
  const selfType = body?.find('self_type');
  const required = selfType?.children[1] && typed(facts.heading(type, () => lowerType(walk, selfType.children[1])));
  if (required) walk.open(required);
  if (selfType)
    facts.locals.bind(nameOf(selfType.first), local('this', required ? both([self(type), required]) : self(type)));
  lowerMembers(
    walk,
    nodes.filter((node) => node !== selfType),
  );
}

function lowerTemplate(walk: Walk, decl: Draft, node: SyntaxNode): void {
  const { facts } = walk;
  const clause = node.get('extend');
  const outer = facts.scope;
  facts.heading(decl, () => {
    decorate(decl, lowerAnnotations(walk, node));
    lowerTypeParameters(walk, decl, node.get('type_parameters'));
    const given = node
      .all('return_type')
      .flatMap((part) => (part.type.includes('type') ? lowerType(walk, part, 'implements') : []));
    decl.supers = [...lowerParents(walk, clause), ...given];
    if (node.type === 'full_enum_case' && !clause)
      decl.supers.push(apply(declared(outer), decl.typeParameters.map(declared)));
  });
  facts.within(decl, () => {
    lowerConstructor(walk, decl, node);
    const [list, parent] = [clause?.find('arguments'), decl.supers.at(-1)];
    const call = parent && facts.call(new Expr('super', '', [parent], decl, 0));
    if (list && call) facts.use('call', lowerArguments(walk, call, list), wordIn(parentsIn(clause)[0] ?? list));
    lowerBody(walk, decl, node.get('body'));
  });
  if (decl.kind !== 'enum') return;
  walk.open(declared(decl), decl);
  declareEnumMembers(walk, decl);
  for (const method of decl.members) if (method.name === 'values') method.flags |= DeclFlag.AutoCall;
}

function lowerEnumCase(walk: Walk, node: SyntaxNode, name: SyntaxNode): void {
  const { facts } = walk;
  const type = declared(facts.scope);
  const decl = facts.declare('enum_member', nameOf(name), { site: siteOf(name, node), flags: DeclFlag.Static });
  const list = node.get('extend')?.find('arguments');
  decl.type = type;
  if (list) facts.within(decl, () => facts.use('call', lowerArguments(walk, facts.construct(type), list), name));
}

function lowerGiven(walk: Walk, node: SyntaxNode): void {
  const { facts } = walk;
  const [type = node] = node.all('return_type');
  const at = node.get('name') ?? wordIn(type);
  const name = node.get('name') ? nameOf(at) : `given_${nameOf(at).slice(0, 80)}`;
  if (node.get('body')?.type === 'with_template_body') lowerTemplate(walk, declareObject(walk, node, at, name), node);
  else {
    const decl = facts.declare('function', name, {
      site: siteOf(at, node),
      flags: flagsOf(node),
      symbolKind: 'constant',
    });
    lowerFunction(walk, decl, node);
  }
}

/** Declares what can be used before its definition, and gives the work that is left for when the walk gets there. */
function declare(walk: Walk, node: SyntaxNode, enums: Map<string, Draft>): (() => void) | undefined {
  const [name, kind] = [node.get('name'), TYPE_KINDS.get(node.type)];
  if (!name) return undefined;
  if (node.type === 'function_definition' || node.type === 'function_declaration') {
    const decl = declareFunction(walk, node, name);
    return () => lowerFunction(walk, decl, node);
  }
  if (!kind && node.type !== 'object_definition') return undefined;
  const decl = kind ? declareClass(walk, node, name, kind) : declareObject(walk, node, name, nameOf(name));
  if (kind === 'enum') enums.set(decl.name, decl);
  return () => {
    // An enum's cases are members of its companion.
    const cases = kind ? undefined : enums.get(decl.name);
    if (cases) walk.facts.within(decl, () => walk.facts.alias(COMPANION, declared(cases)));
    if (cases) walk.open(declared(cases), decl);
    lowerTemplate(walk, decl, node);
  };
}

function lowerStatement(walk: Walk, node: SyntaxNode, expected: Expr | undefined): Expr | undefined {
  const { facts } = walk;
  const name = node.get('name');
  if (VALUES.test(node.type)) lowerValueDefinition(walk, node);
  else if (node.type === 'import_declaration' || node.type === 'export_declaration') lowerImport(walk, node);
  else if (node.type === 'type_definition') lowerTypeDefinition(walk, node);
  else if (node.type === 'extension_definition') lowerExtension(walk, node);
  else if (node.type === 'given_definition') lowerGiven(walk, node);
  else if (node.type === 'simple_enum_case' && name) lowerEnumCase(walk, node, name);
  else if (node.type.startsWith('package_') && facts.scope.kind === 'package')
    lowerPackage(walk, node, node.get('body')?.children ?? []);
  else if (node.type === 'ERROR' || node.type === 'enum_case_definitions') lowerMembers(walk, node.children);
  else if (isFunction(facts.scope)) return lowerValue(walk, node, expected);
  else facts.within(facts.anonymous('lambda'), () => lowerValue(walk, node));
  return undefined;
}

/** The definitions and the statements of a package, a class or a block. Gives the value of the last. */
export function lowerMembers(walk: Walk, nodes: readonly SyntaxNode[], expected?: Expr): Expr {
  const enums = new Map<string, Draft>();
  const pending = nodes.map((node) => declare(walk, node, enums));
  let value: Expr | undefined;
  for (const [i, node] of nodes.entries()) {
    const rest = pending[i];
    rest?.();
    value = rest ? undefined : lowerStatement(walk, node, i === nodes.length - 1 ? expected : undefined);
  }
  return value ?? literal(LiteralKind.Null);
}

/** Runs `lower` in a scope whose definitions are local, in the initialiser of a member too. */
export function lowerLocals(walk: Walk, lower: () => Expr): Expr {
  const { facts } = walk;
  return isFunction(facts.scope) ? facts.locals.scoped(lower) : facts.within(facts.anonymous('lambda'), lower);
}

/** `new A(…) with B { … }`. */
export function lowerCreation(walk: Walk, node: SyntaxNode, mixins: readonly SyntaxNode[] = []): Expr {
  const { facts } = walk;
  const last = mixins.at(-1);
  const hasBody = last?.type === 'call_expression';
  const body = hasBody
    ? last.get('arguments')
    : (node.find('template_body') ?? node.find('structural_type') ?? node.first?.find('refinement'));
  const written = [
    ...parentsIn(node),
    ...mixins.map((mixin) => (mixin === last && hasBody ? (mixin.first ?? mixin) : mixin)),
  ];
  const parents = written
    .filter(({ type }) => type !== 'structural_type')
    .map((type, i) => lowerType(walk, type, i === 0 ? '' : 'type'));
  const made = facts.construct(parents[0] ?? UNKNOWN_EXPR);
  if (parents[0]) lowerArguments(walk, facts.use('call', made, wordIn(written[0] ?? node)), node.get('arguments'));
  if (!body && parents.length < 2) return made;
  const type = facts.anonymous('class');
  type.flags = DeclFlag.Private;
  type.supers = parents.reverse();
  facts.within(type, () => lowerBody(walk, type, body));
  return typed(declared(type), made);
}
