import { getNodeValue, type Node, type ParseError, parseTree, printParseErrorCode, stripComments } from 'jsonc-parser';
import {
  asTable,
  type Format,
  indentAt,
  type Keys,
  lineEndOf,
  lineStart,
  nested,
  spliced,
  withParagraph,
} from './format.js';

const endOf = (node: Node): number => node.offset + node.length;

function treeOf(text: string): Node | undefined {
  const errors: ParseError[] = [];
  const tree = parseTree(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
  const [error] = errors;
  if (!error) return tree;
  const fault = printParseErrorCode(error.error).replace(/\B[A-Z]/g, ' $&');
  throw new Error(`${fault.toLowerCase()} on line ${text.slice(0, error.offset).split('\n').length}`);
}

/** Of two properties with one name, the last counts. */
function propertyOf(object: Node | undefined, key: string | undefined): Node | undefined {
  return object?.type === 'object' ? object.children?.findLast((each) => each.children?.[0]?.value === key) : undefined;
}

/** The position of the comma between two positions that only comments and blanks separate, or -1. */
function commaBetween(text: string, from: number, to: number): number {
  const at = stripComments(text.slice(from, to), ' ').indexOf(',');
  return at < 0 ? at : from + at;
}

/** How the file lays out its objects. An empty `unit` keeps them on one line. */
interface Layout {
  unit: string;
  eol: string;
}

function written(value: unknown, indent: string | undefined, { unit, eol }: Layout): string {
  if (indent === undefined) return JSON.stringify(value);
  return JSON.stringify(value, null, unit).replaceAll('\n', eol + indent);
}

function withProperty(text: string, object: Node, key: string, value: unknown, layout: Layout): string {
  const close = endOf(object) - 1;
  const last = object.children?.at(-1);
  const outer = text.slice(lineStart(text, object.offset)).match(/^[ \t]*/)?.[0] ?? '';
  const indent = last ? indentAt(text, last.offset) : layout.unit ? outer + layout.unit : undefined;
  const property = `${JSON.stringify(key)}: ${written(value, indent, layout)}`;
  if (last && indent === undefined) return spliced(text, endOf(last), endOf(last), `, ${property}`);
  if (indent === undefined) return spliced(text, close, close, property);
  const hasComma = last !== undefined && commaBetween(text, endOf(last), close) >= 0;
  const line = `${layout.eol}${indent}${property}${hasComma ? ',' : ''}`;
  const at = indentAt(text, close) === undefined ? close : text.slice(0, close).replace(/\r?\n[ \t]*$/, '').length;
  const added = spliced(text, at, at, at === close && !last ? line + layout.eol + outer : line);
  return last && !hasComma ? spliced(added, endOf(last), endOf(last), ',') : added;
}

function set(text: string, keys: Keys, value: unknown): string {
  const root = treeOf(text);
  if (!root) return withParagraph(text, JSON.stringify(nested(keys, value), null, 2).split('\n'));
  const first = root.children?.[0];
  const layout = { eol: lineEndOf(text), unit: first ? (indentAt(text, first.offset) ?? '') : '  ' };
  let object = root;
  for (const [depth, key] of keys.entries()) {
    const inner = nested(keys.slice(depth + 1), value);
    const property = propertyOf(object, key);
    const node = property?.children?.[1];
    if (!property || !node) return withProperty(text, object, key, inner, layout);
    if (depth === keys.length - 1 || node.type === 'null') {
      return spliced(text, node.offset, endOf(node), written(inner, indentAt(text, property.offset), layout));
    }
    if (node.type !== 'object') throw new Error(`"${key}" is not an object`);
    object = node;
  }
  return text;
}

function remove(text: string, keys: Keys): string {
  const object = keys.slice(0, -1).reduce((node, key) => propertyOf(node, key)?.children?.[1], treeOf(text));
  const property = propertyOf(object, keys.at(-1));
  if (!object?.children || !property) return text;
  const place = object.children.indexOf(property);
  const [previous, next] = [object.children[place - 1], object.children[place + 1]];
  const close = endOf(object) - 1;
  const commaAfter = commaBetween(text, endOf(property), next?.offset ?? close);
  const rest = commaAfter < 0 ? text : spliced(text, commaAfter, commaAfter + 1);
  const tail = rest.slice(endOf(property));
  const lead = text.slice(0, property.offset);
  // The line goes with the property, unless a comment or another property shares it.
  const head = lead.replace(/^[ \t]*\r?\n/.test(tail) ? /(\r?\n)?[ \t]*$/ : / ?$/, '');
  if (!previous && !next && /^\s*$/.test(head.slice(object.offset + 1)) && /^\s*\}/.test(tail)) {
    return head.trimEnd() + tail.trimStart();
  }
  const commaBefore = previous && commaAfter < 0 ? commaBetween(text, endOf(previous), property.offset) : -1;
  return (commaBefore < 0 ? head : spliced(head, commaBefore, commaBefore + 1)) + tail;
}

/** JSON, with or without comments and trailing commas. */
export const json: Format = {
  name: 'JSON',
  parse(text) {
    const tree = treeOf(text);
    return asTable(tree && structuredClone(tree.type === 'null' ? [] : getNodeValue(tree)));
  },
  set,
  remove,
};
