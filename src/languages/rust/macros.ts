// The parser leaves what a macro is given as tokens. Here that text is parsed again, as items or as expressions.

import { moved, shiftedBy } from '../../extract/moving.js';
import type { SyntaxNode } from '../../extract/syntax.js';
import { awaited, literal, string, tuple, typeOf } from '../../facts/expressions.js';
import type { Span } from '../../facts/source-text.js';
import { type Expr, LiteralKind, Space, UNKNOWN_EXPR } from '../../facts/vocabulary.js';
import { lowerExpression, lowerLet } from './expressions.js';
import { lowerItems } from './items.js';
import type { Operator } from './rules.js';
import { lowerPath } from './types.js';
import { type Walk, wordOf } from './walk.js';

/** Each level parses its text again, so this bounds the cost as a multiple of the file's size. */
const DEEPEST_MACRO = 8;
/** What these are given is not code of this place. */
const QUOTING = /^(quote|quote_spanned|parse_quote|stringify|cfg|concat_idents|macro_rules)$/;

/** The text at `span`, parsed between `before` and `after`, with the file's positions. Undefined if it does not parse. */
export function reparse(
  walk: Walk,
  span: Span,
  before: string,
  after: string,
  isLenient = false,
): SyntaxNode | undefined {
  const text = walk.template ?? walk.facts.source.text;
  const tree = walk.parse(`${before}${text.slice(span.start, span.end)}\n${after}`);
  const isSound = tree.tooDeepAt === undefined && (isLenient || tree.errors.length === 0);
  return isSound
    ? moved(tree.root, undefined, { place: shiftedBy(span.start - before.length), source: text })
    : undefined;
}

export const insideOf = (tree: SyntaxNode): Span => ({ start: tree.start + 1, end: tree.end - 1 });

/** Records the use of the macro. */
function invoke(walk: Walk, node: SyntaxNode): { call: Expr; word: string; tree: SyntaxNode | undefined } {
  const { facts } = walk;
  const written = node.get('macro') ?? node;
  const [path, name = written] = [written.get('path'), written.get('name')];
  const word = wordOf(name);
  const callee = path
    ? facts.scopedMember(lowerPath(walk, path, Space.Type).expr, `${word}!`)
    : facts.name(`${word}!`, Space.Value);
  const tree = node.find('token_tree');
  const isRead = tree?.first && walk.macroDepth < DEEPEST_MACRO && !QUOTING.test(word);
  return { call: facts.use('call', facts.call(callee), name), word, tree: isRead ? tree : undefined };
}

function lowerItemTokens(outer: Walk, tree: SyntaxNode): void {
  const walk = { ...outer, macroDepth: outer.macroDepth + 1 };
  const blocks = tree.filter('token_tree').filter(({ text }) => text.startsWith('{'));
  // `if #[cfg(..)] { items } else { items }`
  if (/^.\s*if\s*#/.test(tree.text) && walk.macroDepth < DEEPEST_MACRO) {
    for (const block of blocks) lowerItemTokens(walk, block);
    return;
  }
  const items = reparse(walk, insideOf(tree), '', ';');
  if (items) lowerItems(walk, items.children);
  else {
    // Of a macro's own syntax, only whole items are believed.
    const parts = reparse(walk, insideOf(tree), '', ';', true)?.children ?? [];
    const whole = parts.filter(({ type }) => /_item$|^use_declaration$/.test(type));
    if (whole.length > 0) lowerItems(walk, whole);
    // A closure, or any other code, that the macro makes an item of.
    else if (tree.find('token_tree'))
      walk.facts.within(walk.facts.anonymous('lambda'), () => lowerArguments(walk, tree, ''));
  }
}

export function lowerItemMacro(walk: Walk, node: SyntaxNode): void {
  const { word, tree } = invoke(walk, node);
  if (tree) lowerItemTokens({ ...walk, staticsIn: word.endsWith('thread_local') ? 'LocalKey' : undefined }, tree);
}

/** The stretches between the `,`, `;` and `=>` that stand directly in a token tree. */
function piecesOf(text: string, tree: SyntaxNode): Span[] {
  const pieces: Span[] = [];
  let [start, at] = [tree.start + 1, tree.start + 1];
  let isArm = false;
  for (const child of [...tree.children, { start: tree.end - 1, end: tree.end - 1 }]) {
    const gap = text.slice(at, child.start).replace(/\/\/.*/g, (comment) => ' '.repeat(comment.length));
    for (const { 0: mark, index } of gap.matchAll(/=>|[,;]/g)) {
      pieces.push({ start, end: at + index });
      start = at + index + mark.length;
    }
    isArm = /=>\s*$/.test(gap);
    at = child.end;
    if (isArm && text[child.start] === '{') {
      pieces.push({ start, end: at });
      start = at;
    }
  }
  pieces.push({ start, end: tree.end - 1 });
  return pieces.filter((piece) => /\w/.test(text.slice(piece.start, piece.end)));
}

function lowerPieces(walk: Walk, tree: SyntaxNode, word: string): void {
  const text = walk.template ?? walk.facts.source.text;
  for (const piece of piecesOf(text, tree)) {
    const binding = word.startsWith('select') ? reparse(walk, piece, 'let ', ';')?.first : undefined;
    if (binding?.get('value')) lowerLet(walk, binding, true);
    else lowerItems(walk, reparse(walk, piece, '', ';', true)?.children ?? []);
  }
}

function lowerArguments(walk: Walk, tree: SyntaxNode, word: string): Expr[] {
  const list = reparse(walk, insideOf(tree), '[', '];')?.first?.first;
  if (list?.type === 'array_expression') {
    // `name = value` in a format string's arguments names nothing.
    return list.children
      .filter(({ type }) => type !== 'attribute_item')
      .map((arg) => lowerExpression(walk, arg.type === 'assignment_expression' ? arg.get('right') : arg));
  }
  const statements = reparse(walk, insideOf(tree), '', ';');
  if (statements) lowerItems(walk, statements.children);
  else walk.facts.locals.scoped(() => lowerPieces(walk, tree, word));
  return [];
}

/** A macro in a body. Macros are not expanded, but what the standard ones give is known. */
export function lowerMacro(walk: Walk, node: SyntaxNode): Expr {
  const { facts } = walk;
  const { call, word, tree } = invoke(walk, node);
  const args = tree ? lowerArguments({ ...walk, macroDepth: walk.macroDepth + 1 }, tree, word) : [];
  for (const arg of args) call.operands.push(arg);
  const [first = UNKNOWN_EXPR] = args;
  switch (word) {
    case 'vec':
      return facts.operator<Operator>('container', string('Vec'), typeOf(first), tuple(args));
    case 'format':
      return facts.operator<Operator>('container', string('String'));
    case 'pin':
      return facts.operator<Operator>('container', string('Pin'), typeOf(first));
    case 'ready':
      return facts.operator<Operator>('ready', first);
    case 'try':
      return facts.operator<Operator>('try', first);
    case 'dbg':
      return first;
    case 'join':
      return tuple(args.map((arg) => awaited(arg)));
    case 'matches':
      return literal(LiteralKind.Boolean);
    case 'panic':
    case 'todo':
    case 'unreachable':
    case 'unimplemented':
      return UNKNOWN_EXPR;
    default:
      return call;
  }
}
