// Takes a file's layout from its syntax tree. Grammars name these nodes alike, so no front end has to.
import type { LayoutBuilder } from '../facts/layout.js';
import type { SyntaxNode, SyntaxTree } from './syntax.js';

enum Shape {
  String,
  Statement,
  Assignment,
  /** Changes its operand in place, if it has the operator for that. */
  Update,
  Branch,
  /** Its first child may be a label or a key. */
  Pair,
  Key,
}

const SHAPES: readonly [Shape, RegExp][] = [
  [Shape.String, /^(?!concatenated|chained|key_path)(\w+_)?(string(_literal|_expression)?|regex(_literal)?)$/],
  [Shape.String, /^(char(acter)?_literal|heredoc_body|nowdoc_body|jsx_text)$/],
  [Shape.Assignment, /^(\w+_)?assignment(_expr\w*|_statement)?$/],
  [Shape.Update, /^(update|postfix|prefix|unary|pointer|reference)_(unary_)?expression$|^(inc|dec)_statement$/],
  [Shape.Branch, /^(if|unless|while|until|guard)(_statement|_expression)?$|^(elif|else_if)_clause$|^elsif$/],
  [
    Shape.Branch,
    /^(switch_(case|default|section|entry|rule|block_statement_group|statement_\w+)|match_arm|when(_entry)?)$/,
  ],
  [
    Shape.Branch,
    /^(case_(statement|clause)|(expression|default|type|communication)_case|(catch|except)_(clause|block)|rescue)$/,
  ],
  [Shape.Pair, /^((keyword|named|value)_)?argument$|^(pair|keyed_element|field_initializer|jsx_attribute)$/],
  [Shape.Key, /^shorthand_\w+_identifier\w*$/],
  [Shape.Statement, /^(expression|return|throw|raise|assert|yield|import\w*|export)_(statement|declaration)$/],
  [Shape.Statement, /^(lexical|variable|local_variable|short_var|let|property|field)_declaration$|^declaration$/],
  [Shape.Statement, /^(call|call_expression|(\w+_)?parameters|(parameter|argument)_list)$/],
];
const shapes = new Map<string, Shape | undefined>();

function shapeOf(type: string): Shape | undefined {
  if (!shapes.has(type)) shapes.set(type, SHAPES.find(([, pattern]) => pattern.test(type))?.[0]);
  return shapes.get(type);
}

/** Whether the tree reader should list the nodes of this type. */
export const tellsLayout = (type: string): boolean => shapeOf(type) !== undefined;

export const isString = (type: string): boolean => shapeOf(type) === Shape.String;

/** The parts of a string that are no code. */
const STRING_PART = /string|str_(?!interpolation)|_text$|escape|^(heredoc|nowdoc|regex)_|character|^interpolation_/;
const PLACES = /list$|^(tuple|array|parenthesized)|^(directly_)?assignable_expression$/;
const INDEXING = /subscript|^index|^element_(access|reference)|^array_access/;

function noteString(layout: LayoutBuilder, node: SyntaxNode): void {
  let { start } = node;
  for (const child of node.children) {
    // A part with code inside, such as a heredoc's body, is a string of its own or a wrapper of one.
    if (STRING_PART.test(child.type) && child.children.every(({ type }) => STRING_PART.test(type))) continue;
    layout.strings.push({ start, end: child.start });
    start = child.end;
  }
  layout.strings.push({ start, end: node.end });
}

/** Putting something in a container changes it, and reads it too. */
function noteWrite(layout: LayoutBuilder, place: SyntaxNode | undefined, isRead: boolean): void {
  if (!place) return;
  if (INDEXING.test(place.type)) noteWrite(layout, place.first, true);
  else layout.writes.set(place.end, isRead);
  if (PLACES.test(place.type) && !place.last?.type.endsWith('selector'))
    for (const part of place.children) noteWrite(layout, part, isRead);
}

/** Whoever is given the address of a place, or a mutable reference to it, may write there. */
function updatedBy(node: SyntaxNode): SyntaxNode | undefined {
  if (node.type === 'reference_expression') return node.find('mutable_specifier') && node.last;
  const operator = node.tokens[0] ?? node.children.find(({ type }) => type.endsWith('operator'));
  const isUpdate = operator !== undefined && /^(\+\+|--|&)$/.test(operator.text);
  return isUpdate ? node.children.find((child) => child !== operator) : undefined;
}

function noteBranch(layout: LayoutBuilder, node: SyntaxNode): void {
  const { start, end, children, tokens } = node;
  const isElse = ({ type, field }: SyntaxNode): boolean => field === 'alternative' || type.startsWith('else');
  // A guard's `else` is its only branch.
  const otherwise = node.type.startsWith('guard') ? undefined : (tokens.find(isElse) ?? children.find(isElse));
  const condition = children.findLast(({ field }) => field === 'condition');
  layout.guard({ start, end: condition?.end ?? start + 1 }, end, otherwise?.start);
}

export function noteLayout(layout: LayoutBuilder, { marked, errors }: SyntaxTree): void {
  for (const error of errors) layout.errors.push(error);
  for (const node of marked) {
    const { first } = node;
    switch (shapeOf(node.type)) {
      case Shape.String:
        noteString(layout, node);
        break;
      case Shape.Assignment: {
        const operator = node.get('operator') ?? node.tokens[0];
        noteWrite(layout, node.get('left') ?? first, operator !== undefined && /[^:]=$/.test(operator.text));
        layout.statement(node);
        break;
      }
      case Shape.Update:
        noteWrite(layout, updatedBy(node), true);
        break;
      case Shape.Branch:
        noteBranch(layout, node);
        break;
      case Shape.Pair:
        if (first && node.children.length > 1) layout.keys.push(first.start);
        break;
      case Shape.Key:
        layout.keys.push(node.start);
        break;
      default:
        layout.statement(node);
    }
  }
}
