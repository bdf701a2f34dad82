import type { SyntaxNode } from '../../extract/syntax.js';
import {
  argument,
  concat,
  declared,
  either,
  elementOf,
  index,
  integer,
  labelled,
  literal,
  local,
  member,
  param,
  self,
  spread,
  string,
  superOf,
  tuple,
  typed,
  typeOf,
} from '../../facts/expressions.js';
import type { Span } from '../../facts/source-text.js';
import { DeclFlag, type Expr, LiteralKind, ParamFlag, type Role, UNKNOWN_EXPR } from '../../facts/vocabulary.js';
import {
  assignVariable,
  declareAlias,
  declareAttributes,
  declareConstant,
  lowerDirective,
  lowerMethod,
  lowerParameters,
  lowerType,
  lowerTypeBody,
} from './definitions.js';
import { noteRenderOptions } from './libraries/action-view.js';
import { declareColumns, lowerModelMacro, noteModelSetting } from './libraries/model-macros.js';
import type { Operator } from './rules.js';
import { BLOCK, type Walk, wordOf } from './walk.js';

/** Calls in a class's body whose blocks run on an instance. */
const RUNS_ON_INSTANCE =
  /^(test|it|specify|setup|teardown|before|after|around|validate|rescue_from|(before|after|around)_\w+)$/;
/** Calls in a class's body that name its instance methods. */
const NAMES_METHODS = /^((skip_)?(before|after|around)_\w+|validate|helper_method)$/;
const MAKES_CLASS = /^(Struct\.new|Data\.define|Class\.new|Module\.new)$/;
const MIXES_IN = /^(include|prepend|extend)$/;

const isConstant = (node: SyntaxNode | undefined): boolean =>
  node?.type === 'constant' || node?.type === 'scope_resolution';

export function lowerConstant(walk: Walk, node: SyntaxNode | undefined, role: Role): Expr {
  const { facts } = walk;
  if (node?.type === 'constant') return facts.use(role, facts.name(node.text), node);
  const [scope, name] = node?.type === 'scope_resolution' ? [node.get('scope'), node.get('name')] : [];
  if (!name) return lowerExpression(walk, node);
  return facts.use(role, member(scope ? lowerConstant(walk, scope, 'value') : facts.packageNamed(''), name.text), name);
}

function lowerBlock(walk: Walk, node: SyntaxNode, context: Expr | undefined, onInstance = false): Expr {
  const { facts } = walk;
  const block = facts.anonymous('lambda');
  block.context = context;
  facts.within(block, () =>
    walk.with({ isStatic: walk.isStatic && !onInstance }, () => {
      const list = node.get('parameters');
      lowerParameters(walk, block, list);
      if (!list && /\b_1\b/.test(node.text.slice(0, 300))) {
        block.params.push({ name: '_1', flags: 0, type: undefined, value: undefined });
        facts.locals.bind('_1', param(block, 0));
      }
      facts.returns(
        lowerExpression(walk, node.type === 'lambda' ? node.get('body')?.get('body') : node.get('body')),
        block,
      );
    }),
  );
  return declared(block);
}

function lowerItem(walk: Walk, node: SyntaxNode): Expr {
  if (node.type !== 'pair') return lowerExpression(walk, node);
  const [key, value] = [node.get('key'), node.get('value')];
  const label = wordOf(key);
  if (label === undefined) lowerExpression(walk, key);
  return labelled(label ?? '', value ? lowerExpression(walk, value) : (walk.local(label ?? '') ?? UNKNOWN_EXPR));
}

function lowerRequire(walk: Walk, word: string, path: SyntaxNode): Expr {
  return walk.facts.use('import', walk.facts.module(`${word === 'require_relative' ? './' : ''}${wordOf(path)}`), path);
}

function calleeOf(walk: Walk, name: SyntaxNode, receiver: Expr | undefined): Expr {
  const { type, method } = walk;
  if (name.type !== 'super') return member(receiver ?? walk.self, name.text);
  return type && method ? member(superOf(type, walk.isStatic), method.name) : UNKNOWN_EXPR;
}

function lowerCall(walk: Walk, node: SyntaxNode, name: SyntaxNode | undefined): Expr {
  const { facts, type } = walk;
  const [written, block] = [node.get('receiver'), node.get('block')];
  const args = node.get('arguments')?.children ?? [];
  const word = name?.text ?? 'call';
  const inBody = !written && type !== undefined && !walk.method;
  if (inBody && lowerDirective(walk, type, word, args, block)) return UNKNOWN_EXPR;
  if (inBody && lowerModelMacro(walk, type, word, args)) return lowerExpression(walk, block?.get('body'));
  if (!written && word === 'create_table') declareColumns(walk, args[0], block);
  if (!written && args[0] && /^(require|require_relative|load)$/.test(word) && wordOf(args[0]))
    return lowerRequire(walk, word, args[0]);
  const receiver = written && lowerExpression(walk, written);
  if (word === 'class' && receiver) return facts.operator<Operator>('class', receiver);
  // `Context.prepend(Hook)` shapes a class from outside.
  if (receiver && isConstant(written) && MIXES_IN.test(word) && args.every(isConstant) && !walk.method) {
    lowerDirective(walk, facts.extension(receiver), word, args, block);
    return receiver;
  }
  const callee = name ? calleeOf(walk, name, receiver) : (receiver ?? UNKNOWN_EXPR);
  const call = word === 'new' && name ? facts.construct(receiver ?? walk.self) : facts.call(callee);
  for (const arg of args) {
    call.operands.push(lowerItem(walk, arg));
    const named = arg.type === 'simple_symbol' && inBody && NAMES_METHODS.test(word) ? self(type) : undefined;
    const mapped =
      arg.type === 'block_argument' && arg.first?.type === 'simple_symbol' && receiver
        ? elementOf(receiver)
        : undefined;
    if (named) facts.use('value', member(named, wordOf(arg) ?? ''), arg);
    else if (mapped) facts.use('call', facts.call(member(mapped, wordOf(arg.first) ?? '')), arg);
  }
  if (block)
    call.operands.push(
      labelled(
        BLOCK,
        lowerBlock(walk, block, argument(call, call.operands.length - 1), inBody && RUNS_ON_INSTANCE.test(word)),
      ),
    );
  // `raise Failure, text` makes one.
  if (word === 'raise' && !written && call.operands[1] && /^[A-Z]/.test(call.operands[1].text) && args[0])
    facts.use('call', facts.construct(call.operands[1]), args[0].get('name') ?? args[0]);
  return facts.use('call', call, name ?? node);
}

/** What a method yields is the signature of its block. */
function lowerYield(walk: Walk, node: SyntaxNode): Expr {
  const values = node.first?.children.map((arg) => lowerExpression(walk, arg)) ?? [];
  const { method, facts } = walk;
  if (!method || method.params.some(({ name }) => name === BLOCK)) return UNKNOWN_EXPR;
  const signature = facts.anonymous('lambda');
  signature.params = values.map((value) => ({ name: '', flags: 0, type: typeOf(value), value: undefined }));
  method.params.push({
    name: BLOCK,
    flags: ParamFlag.Optional | ParamFlag.LabelOnly,
    type: declared(signature),
    value: undefined,
  });
  return UNKNOWN_EXPR;
}

/** Where the `[` stands, so that the call is not taken for a use of its receiver's name. */
function bracketOf(reference: SyntaxNode): Span {
  const start = reference.first?.end ?? reference.start;
  return { start, end: start + 1 };
}

function assign(walk: Walk, target: SyntaxNode | undefined, value: Expr, keepsOld = false): void {
  const { facts } = walk;
  if (target?.type === 'identifier') {
    const old = walk.local(target.text);
    // A block may assign to a local from around it, and may never run.
    if (
      old?.kind === 'local' &&
      !facts.locals.find(target.text, facts.locals.depth) &&
      facts.scope.kind === 'lambda' &&
      old.operands.length < 8
    )
      old.operands.push(value);
    facts.locals.bind(target.text, local(target.text, ...(keepsOld && old ? [old] : []), value));
  } else if (target?.type === 'instance_variable' || target?.type === 'class_variable')
    assignVariable(walk, target.text, value);
  else if (target?.type === 'call' && target.get('method')) {
    if (target.get('receiver')?.type === 'self') noteModelSetting(walk, target.get('method')?.text ?? '', value);
    const setter = member(lowerExpression(walk, target.get('receiver')), `${target.get('method')?.text}=`);
    facts.use('call', facts.call(setter, [value]), target.get('method') ?? target);
  } else if (target?.type === 'element_reference') {
    const [object = UNKNOWN_EXPR, ...keys] = target.children.map((part) => lowerExpression(walk, part));
    facts.use('implied', facts.call(member(object, '[]='), [...keys, value]), bracketOf(target));
  } else if (target && /assignment/.test(target.type))
    for (const [i, item] of target.children.entries()) assign(walk, item, index(value, integer(i)));
  else lowerExpression(walk, target);
}

function lowerConstantAssignment(walk: Walk, node: SyntaxNode, left: SyntaxNode, right: SyntaxNode | undefined): Expr {
  const maker =
    right?.type === 'call' ? `${right.get('receiver')?.text.slice(0, 10)}.${right.get('method')?.text}` : '';
  const isClass = MAKES_CLASS.test(maker);
  const decl = declareConstant(
    walk,
    isClass ? 'class' : 'constant',
    left,
    node,
    node.end - left.end < 80 ? node.end : left.end,
  );
  const args = right?.get('arguments')?.children ?? [];
  if (!isClass) decl.value = walk.facts.within(decl, () => lowerExpression(walk, right));
  else if (maker === 'Class.new' && args[0]) decl.supers.push(lowerConstant(walk, args[0], 'extends'));
  else walk.with({ type: decl, defaults: 0 }, () => declareAttributes(walk, decl, 'attr_accessor', args));
  if (isClass) lowerTypeBody(walk, decl, right?.get('block')?.get('body'));
  return declared(decl);
}

function lowerAssignment(walk: Walk, node: SyntaxNode): Expr {
  const [left, right] = [node.get('left'), node.get('right')];
  if (left?.type === 'constant' || left?.type === 'scope_resolution')
    return lowerConstantAssignment(walk, node, left, right);
  const operator = node.get('operator')?.type ?? '=';
  const before =
    operator === '=' ? undefined : left?.type === 'identifier' ? walk.local(left.text) : lowerExpression(walk, left);
  const value = lowerExpression(walk, right);
  if (operator !== '=' && operator !== '||=') return before ?? UNKNOWN_EXPR;
  assign(walk, left, value, operator === '||=');
  return value;
}

/** Rebinds what `is_a?` shows in a branch. */
function narrow(walk: Walk, condition: SyntaxNode | undefined): void {
  const [subject, tested] = [condition?.get('receiver'), condition?.get('arguments')?.first];
  if (condition?.type === 'binary' && condition.has('&&')) narrow(walk, condition.first);
  if (subject && tested && /^(is_a|kind_of|instance_of)\?$/.test(condition?.get('method')?.text ?? ''))
    narrowTo(walk, subject, [tested]);
}

function narrowTo(walk: Walk, subject: SyntaxNode | undefined, types: readonly (SyntaxNode | undefined)[]): void {
  const { facts } = walk;
  if (subject?.type !== 'identifier' || !walk.local(subject.text) || !types.every(isConstant)) return;
  const count = facts.references.length;
  facts.locals.bind(
    subject.text,
    local(subject.text, either(types.map((type) => typed(lowerConstant(walk, type, 'value'))))),
  );
  facts.references.length = count;
}

function lowerBranches(
  walk: Walk,
  branches: readonly (readonly [node: SyntaxNode | undefined, prepare?: () => void])[],
  exhaustive: boolean,
): Expr {
  const values: Expr[] = [];
  const walks = branches.map(([node, prepare]) => (): boolean => {
    prepare?.();
    values.push(lowerExpression(walk, node));
    const last = node?.type === 'then' || node?.type === 'else' ? node.last : node;
    return last?.type !== 'return' && last?.get('method')?.text !== 'raise';
  });
  walk.facts.locals.branches(walks, exhaustive);
  return either(values);
}

function lowerCase(walk: Walk, node: SyntaxNode): Expr {
  const subject = node.get('value');
  lowerExpression(walk, subject);
  const branches = node.children
    .filter((clause) => clause !== subject)
    .map((clause) => {
      const patterns = clause.all('pattern').map(({ first }) => first);
      const prepare = (): void => {
        for (const pattern of patterns) lowerExpression(walk, pattern);
        if (patterns.length > 0) narrowTo(walk, subject, patterns);
      };
      return [clause.type === 'else' ? clause : clause.get('body'), prepare] as const;
    });
  return lowerBranches(walk, branches, node.last?.type === 'else');
}

function lowerRescue(walk: Walk, node: SyntaxNode): Expr {
  const types = node.get('exceptions')?.children.map((type) => typed(lowerExpression(walk, type))) ?? [];
  return lowerBranches(
    walk,
    [[node.get('body'), () => assign(walk, node.get('variable')?.first, either(types))]],
    false,
  );
}

export function lowerExpression(walk: Walk, node: SyntaxNode | undefined): Expr {
  const { facts } = walk;
  if (!node) return literal(LiteralKind.Null);
  switch (node.type) {
    case 'identifier':
      return (
        walk.local(node.text) ?? (node.text === '__element' ? facts.lookUp(node.text) : lowerCall(walk, node, node))
      );
    case 'super':
      return lowerCall(walk, node, node);
    case 'call':
      return lowerCall(walk, node, node.get('method'));
    case 'constant':
    case 'scope_resolution':
      return lowerConstant(walk, node, 'value');
    case 'self':
      return walk.self;
    case 'instance_variable':
    case 'class_variable':
      if (!walk.type) return walk.isTemplate ? member(walk.self, node.text) : UNKNOWN_EXPR;
      return member(node.type === 'class_variable' ? self(walk.type, true) : walk.self, node.text);
    case 'class':
    case 'module':
      return lowerType(walk, node);
    case 'singleton_class':
      return walk.with({ defaults: DeclFlag.Static }, () => lowerExpression(walk, node.get('body')));
    case 'method':
    case 'singleton_method':
      return lowerMethod(walk, node);
    case 'alias':
      declareAlias(walk, node.get('name'), node.get('alias'));
      return UNKNOWN_EXPR;
    case 'assignment':
    case 'operator_assignment':
      return lowerAssignment(walk, node);
    case 'if':
    case 'elsif':
    case 'unless':
    case 'conditional':
    case 'if_modifier':
    case 'unless_modifier': {
      const [condition, otherwise] = [node.get('condition'), node.get('alternative')];
      lowerExpression(walk, condition);
      const chosen = [
        node.get('consequence') ?? node.get('body'),
        () => narrow(walk, node.type.startsWith('unless') ? undefined : condition),
      ] as const;
      return lowerBranches(walk, otherwise ? [chosen, [otherwise]] : [chosen], otherwise !== undefined);
    }
    case 'case':
      return lowerCase(walk, node);
    case 'rescue':
      return lowerRescue(walk, node);
    case 'for':
      assign(walk, node.get('pattern'), elementOf(lowerExpression(walk, node.get('value'))));
      return lowerExpression(walk, node.get('body'));
    case 'return':
      if (node.first)
        facts.returns(
          lowerExpression(walk, node.first.children.length === 1 ? node.first.first : node.first),
          walk.method,
        );
      return literal(LiteralKind.Null);
    case 'yield':
      return lowerYield(walk, node);
    case 'lambda':
      return lowerBlock(walk, node, undefined);
    case 'binary': {
      const [left, right] = [lowerExpression(walk, node.get('left')), lowerExpression(walk, node.get('right'))];
      const operator = node.get('operator')?.type ?? '';
      if (operator === '<<')
        return facts.use('implied', facts.call(member(left, operator), [right]), node.get('operator') ?? node);
      if (operator === '||' || operator === 'or') return either([left, right]);
      return operator === '&&' || operator === 'and' ? right : facts.call(member(left, operator), [right]);
    }
    case 'element_reference': {
      const [object = UNKNOWN_EXPR, ...keys] = node.children.map((part) => lowerExpression(walk, part));
      return facts.use('implied', facts.call(member(object, '[]'), keys), bracketOf(node));
    }
    case 'array':
    case 'string_array':
    case 'symbol_array':
    case 'argument_list':
    case 'right_assignment_list':
    case 'hash': {
      const items = node.children.map((item) => lowerItem(walk, item));
      if (node.type === 'hash') noteRenderOptions(facts, items, node);
      return tuple(items, node.type === 'hash' ? 'Hash' : 'Array');
    }
    case 'splat_argument':
      return spread(lowerExpression(walk, node.first));
    case 'string':
    case 'bare_string':
    case 'bare_symbol':
    case 'simple_symbol': {
      const word = wordOf(node);
      return word !== undefined
        ? string(word)
        : concat(
            node.children.map((part) =>
              part.type === 'interpolation' ? lowerExpression(walk, part) : string(part.text),
            ),
          );
    }
    case 'integer':
      return literal(LiteralKind.Integer, node.text);
    case 'true':
    case 'false':
      return literal(LiteralKind.Boolean, node.type);
    case 'nil':
      return literal(LiteralKind.Null);
    default: {
      const values = node.children.map((child) => [child.type, lowerExpression(walk, child)] as const);
      const isSequence =
        /^(program|body_statement|block_body|then|else|begin|in|parenthesized_statements|interpolation)$/.test(
          node.type,
        );
      return (isSequence && values.findLast(([type]) => type !== 'rescue' && type !== 'ensure')?.[1]) || UNKNOWN_EXPR;
    }
  }
}
