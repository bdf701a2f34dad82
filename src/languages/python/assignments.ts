import type { SyntaxNode } from '../../extract/syntax.js';
import { either, index, integer, local, typed } from '../../facts/expressions.js';
import { DeclFlag, type Draft, type Expr, LiteralKind, UNKNOWN_EXPR } from '../../facts/vocabulary.js';
import { lowerAnnotation, lowerExpression } from './expressions.js';
import { ASSIGNED } from './flags.js';
import { lastWord, privacyOf, type Walk } from './walk.js';

/** Enough of a value to recognise it by. */
const SHOWN_VALUE = 80;
const SEQUENCES = new Set(['pattern_list', 'tuple_pattern', 'list_pattern', 'tuple', 'list', 'expression_list']);

function declareVariable(walk: Walk, container: Draft, name: SyntaxNode, flags: number): Draft {
  const statement = name.parent?.type === 'attribute' ? name.parent.parent : name.parent;
  const whole = statement?.type === 'assignment' ? statement : name;
  const headEnd = whole.get('type')?.end ?? (whole.end - name.end <= SHOWN_VALUE ? whole.end : name.end);
  const kind = container.kind === 'class' ? 'property' : /^_*[A-Z][A-Z\d_]*$/.test(name.text) ? 'constant' : 'variable';
  return walk.remember(
    walk.facts.declare(kind, name.text, {
      site: { name, whole, headEnd },
      parent: container,
      flags: flags | privacyOf(name.text),
    }),
  );
}

function addValue(decl: Draft, value: Expr | undefined, type: Expr | undefined): void {
  decl.type ??= type;
  if (!value) return;
  const before = decl.value?.kind === 'either' ? decl.value.operands : decl.value ? [decl.value] : [];
  const isNone = (expr: Expr): boolean => expr.kind === 'literal' && expr.slot === LiteralKind.Null;
  decl.value = either([...before, value]);
  if (before.some((expr) => !isNone(expr)) || decl.has(ASSIGNED)) decl.flags |= DeclFlag.Flow;
}

/** The variable of a module or a class that `name` assigns to. */
function variableFor(walk: Walk, container: Draft, name: SyntaxNode): Draft {
  const earlier = walk.memberNamed(container, name.text);
  const isVariable =
    earlier && (earlier.kind === 'variable' || earlier.kind === 'constant' || earlier.kind === 'property');
  if (!earlier || !isVariable) return declareVariable(walk, container, name, 0);
  walk.facts.use('value', walk.facts.name(name.text), name);
  return earlier;
}

function assignName(
  walk: Walk,
  name: SyntaxNode,
  value: Expr | undefined,
  type: Expr | undefined,
  isLoop: boolean,
): void {
  const { facts } = walk;
  const container = walk.globals.has(name.text) ? facts.file : walk.container;
  if (container && !isLoop) addValue(variableFor(walk, container, name), value, type);
  else if (type || !walk.annotated.has(name.text))
    facts.locals.bind(name.text, local(name.text, type ? typed(type, value) : (value ?? UNKNOWN_EXPR)));
  if (type && !container) walk.annotated.add(name.text);
}

function assignAttribute(walk: Walk, target: SyntaxNode, value: Expr | undefined, type: Expr | undefined): void {
  const { facts, method } = walk;
  const [object, name] = [target.get('object'), target.get('attribute')];
  if (name && method && object?.type === 'identifier' && facts.locals.find(object.text) === method.receiver) {
    const earlier = walk.memberNamed(method.owner, name.text);
    const isComputed = earlier?.value?.operands[0]?.decl?.kind === 'lambda';
    if (!earlier || (earlier.kind === 'property' && !isComputed))
      addValue(earlier ?? declareVariable(walk, method.owner, name, ASSIGNED), value, type);
    if (!earlier) return;
  }
  const place = lowerExpression(walk, target);
  if (name && value) facts.store(place, value, name);
}

/** Assigns to a name, an attribute or a pattern. A loop's variable is a local wherever it stands. */
export function assign(walk: Walk, target: SyntaxNode, value: Expr | undefined, type?: Expr, isLoop = false): void {
  if (target.type === 'identifier') assignName(walk, target, value, type, isLoop);
  else if (target.type === 'attribute') assignAttribute(walk, target, value, type);
  else if (target.type === 'list_splat_pattern' && target.first)
    assign(walk, target.first, UNKNOWN_EXPR, undefined, isLoop);
  else if (!SEQUENCES.has(target.type)) walk.facts.store(lowerExpression(walk, target), value ?? UNKNOWN_EXPR, target);
  else {
    const star = target.children.findIndex((item) => item.type === 'list_splat_pattern');
    for (const [i, item] of target.children.entries()) {
      const position = star >= 0 && i > star ? i - target.children.length : i;
      assign(walk, item, value && index(value, integer(position)), undefined, isLoop);
    }
  }
}

/** `T = TypeVar("T", bound=Base)`. */
function declareTypeVariable(walk: Walk, name: SyntaxNode, call: SyntaxNode): void {
  const decl = walk.remember(
    walk.facts.declare('typeParameter', name.text, {
      site: { name, whole: call.parent ?? call, headEnd: call.end },
      symbolKind: 'type',
    }),
  );
  const bound = call
    .get('arguments')
    ?.filter('keyword_argument')
    .find((keyword) => keyword.get('name')?.text === 'bound');
  if (bound) decl.supers.push(walk.facts.within(decl, () => lowerAnnotation(walk, bound.get('value'))));
}

export function lowerAssignment(walk: Walk, node: SyntaxNode): Expr | undefined {
  const { facts, container } = walk;
  const [left, right, written] = [node.get('left'), node.get('right'), node.get('type')];
  if (!left) return undefined;
  if (
    container === facts.file &&
    left.type === 'identifier' &&
    right?.type === 'call' &&
    lastWord(right) === 'TypeVar'
  ) {
    declareTypeVariable(walk, left, right);
    return undefined;
  }
  const first = facts.references.length;
  const isAlias = written !== undefined && /\b(TypeAlias|Final|ClassVar)$/.test(written.text);
  const type = written && !isAlias ? lowerAnnotation(walk, written) : undefined;
  const value =
    right?.type === 'assignment'
      ? lowerAssignment(walk, right)
      : right && lowerExpression(walk, right, type && typed(type));
  const uses = container ? facts.references.slice(first) : [];
  assign(walk, left, value, type);
  // What a variable's value uses, the variable uses.
  const decl = container && left.type === 'identifier' ? walk.memberNamed(container, left.text) : undefined;
  if (decl && decl.symbol >= 0) for (const use of uses) use.from = decl.symbol;
  return value;
}
