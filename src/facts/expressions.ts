// Constructors for the expressions that need no scope. See `EXPR_KINDS` for their meanings.
import { type Decl, Expr, type ExprKind, isFunction, LiteralKind, Space, UNKNOWN_EXPR } from './vocabulary.js';

/** Longer strings are prose or data, never a path, a key or a name. */
const LONGEST_LITERAL = 256;
/** Bounds what one data table adds to the facts; route tables stay well below it. */
const MOST_ITEMS = 1000;
/** Beyond this many alternatives, a further one says nothing about the type. */
export const MOST_OPTIONS = 32;

const NONE: Expr[] = [];
const compound = (kind: ExprKind, operands: Expr[], text = '', slot = 0): Expr =>
  new Expr(kind, text, operands, undefined, slot);

export const declared = (decl: Decl): Expr => new Expr('decl', '', NONE, decl, 0);
export const param = (decl: Decl, index: number): Expr => new Expr('param', '', NONE, decl, index);
export const self = (type: Decl, isStatic = false): Expr => new Expr('self', '', NONE, type, Number(isStatic));
export const superOf = (type: Decl, isStatic = false): Expr => new Expr('super', '', NONE, type, Number(isStatic));
export const member = (object: Expr, name: string, space: number = Space.Any): Expr =>
  compound('member', [object], name, space);
export const apply = (base: Expr, types: Expr[]): Expr =>
  types.length > 0 ? compound('apply', [base, ...types]) : base;
export const labelled = (label: string, value: Expr): Expr => compound('labelled', [value], label);
export const spread = (value: Expr): Expr => compound('spread', [value]);
export const typed = (type: Expr, value?: Expr): Expr => compound('typed', value ? [type, value] : [type]);
export const typeOf = (value: Expr): Expr => compound('typeOf', [value]);
export const concat = (parts: Expr[]): Expr => compound('concat', parts);
export const tuple = (items: Expr[], typeName = ''): Expr => compound('tuple', items.slice(0, MOST_ITEMS), typeName);
export const both = (parts: Expr[]): Expr => compound('both', parts);
export const index = (object: Expr, key: Expr): Expr => compound('index', [object, key]);
export const builtinType = (path: string, ...types: Expr[]): Expr => compound('builtin', types, path);
export const dictionary = (entries: Expr[], typeName: string): Expr => compound('dictionary', entries, typeName);
export const binary = (sign: string, ...operands: Expr[]): Expr => compound('binary', operands, sign);
export const elementOf = (collection: Expr): Expr => compound('element', [collection]);
export const awaited = (value: Expr): Expr => compound('await', [value]);
export const narrowed = (value: Expr, tested: Expr, holds = true): Expr =>
  compound('narrowed', [value, tested], '', Number(!holds));
export const local = (name: string, ...values: Expr[]): Expr => compound('local', values, name);
export const argument = (call: Expr, position: number): Expr => compound('argument', [call], '', position);
export const integer = (value: number): Expr => literal(LiteralKind.Integer, String(value));
export const string = (text: string): Expr => literal(LiteralKind.String, text);

export function literal(kind: number, text = ''): Expr {
  return compound('literal', NONE, text.length > LONGEST_LITERAL ? '' : text, kind);
}

export function either(options: Expr[]): Expr {
  const distinct = options.length > 1 ? [...new Set(options)].slice(0, MOST_OPTIONS) : options;
  return distinct.length > 1 ? compound('either', distinct) : (distinct[0] ?? UNKNOWN_EXPR);
}

/** `base.a.b`, with every step looked up in `space`. */
export function memberPath(base: Expr, names: readonly string[], space: number = Space.Any): Expr {
  return names.reduce((object, name) => member(object, name, space), base);
}

/** An expression without its type arguments or its label. */
export function bare(expr: Expr): Expr {
  let inner = expr;
  while ((inner.kind === 'apply' || inner.kind === 'labelled') && inner.operands[0]) inner = inner.operands[0];
  return inner;
}

/** The last word of a name, a member or a type with arguments; otherwise ''. */
export function lastName(expr: Expr): string {
  const inner = bare(expr);
  if (inner.kind === 'decl') return inner.decl?.name ?? '';
  return inner.kind === 'name' || inner.kind === 'member' || inner.kind === 'local' ? inner.text : '';
}

/** False for what is plainly a number, a text or unknown. */
export const mayHoldValues = ({ kind }: Expr): boolean =>
  kind !== 'literal' && kind !== 'unknown' && kind !== 'concat' && kind !== 'binary';

/** `Name` is the language's `Operator`. */
export function isOperator<Name extends string = never>(expr: Expr | undefined, name: NoInfer<Name>): boolean {
  return expr?.kind === 'operator' && expr.text === name;
}

export function operand(expr: Expr, position = 0): Expr {
  return expr.operands[position] ?? UNKNOWN_EXPR;
}

/** The lambda written as this argument, whose type depends on the choice. */
export function lambdaIn(arg: Expr): Decl | undefined {
  const { kind, decl } = bare(arg);
  return kind === 'decl' && decl?.context && isFunction(decl) ? decl : undefined;
}
