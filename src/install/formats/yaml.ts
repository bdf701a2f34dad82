import { isCollection, isMap, isNode, isPair, isScalar, type Pair, parseDocument, type YAMLMap } from 'yaml';
import {
  asTable,
  type Format,
  indentAt,
  isTable,
  type Keys,
  lineEnd,
  lineEndOf,
  lineStart,
  nested,
  spliced,
  withParagraph,
} from './format.js';

function documentOf(text: string): ReturnType<typeof parseDocument> {
  const document = parseDocument(text, { logLevel: 'error' });
  const [error] = document.errors;
  if (error) throw new Error(error.message.split('\n')[0]?.replace(/:$/, ''));
  return document;
}

function pairOf(map: unknown, key: string | undefined): Pair | undefined {
  return isMap(map) ? map.items.find((pair) => isScalar(pair.key) && pair.key.value === key) : undefined;
}

const startOf = (node: unknown): number => (isNode(node) ? (node.range?.[0] ?? 0) : 0);

/** Where the last value ends. A block's own range also takes in the comments that follow it. */
function endOf(text: string, node: unknown): number {
  if (isPair(node)) return Math.max(endOf(text, node.key), endOf(text, node.value));
  if (isCollection(node) && !node.flow) return endOf(text, node.items.at(-1));
  return isNode(node) ? text.slice(0, node.range?.[1]).trimEnd().length : 0;
}

/** JSON's strings and lists are YAML too, and never mean a number or a date. */
function linesOf(table: unknown, indent: string, unit: string): string[] {
  return Object.entries(table as object).flatMap(([name, value]) => {
    const key = /^[A-Za-z_][\w-]*$/.test(name) ? name : JSON.stringify(name);
    if (isTable(value) && Object.keys(value).length > 0)
      return [`${indent}${key}:`, ...linesOf(value, indent + unit, unit)];
    const text = Array.isArray(value) ? `[${value.map((it) => JSON.stringify(it)).join(', ')}]` : JSON.stringify(value);
    return [`${indent}${key}: ${text}`];
  });
}

function setInFlow(text: string, map: YAMLMap, pair: Pair | undefined, key: string, value: unknown): string {
  const entry = `${JSON.stringify(key)}: ${JSON.stringify(value)}`;
  if (pair) return spliced(text, startOf(pair.key), endOf(text, pair), entry);
  const at = startOf(map) + 1;
  return spliced(text, at, at, map.items.length > 0 ? `${entry}, ` : entry);
}

function set(text: string, keys: Keys, value: unknown): string {
  const eol = lineEndOf(text);
  const unit = text.match(/^[^\s#].*:[ \t]*(?:#.*)?\r?\n(?:[ \t]*(?:#.*)?\r?\n)*( +)[^\s#-]/m)?.[1] ?? '  ';
  let map: unknown = documentOf(text).contents;
  for (const [depth, key] of keys.entries()) {
    const inner = nested(keys.slice(depth + 1), value);
    if (!isMap(map)) return withParagraph(text, linesOf({ [key]: inner }, '', unit));
    const pair = pairOf(map, key);
    const isLast = depth === keys.length - 1;
    if (pair && !isLast && isMap(pair.value) && pair.value.items.length > 0) {
      map = pair.value;
      continue;
    }
    const isEmpty = isMap(pair?.value) || !pair?.value || (isScalar(pair.value) && pair.value.value === null);
    if (!isLast && !isEmpty) throw new Error(`"${key}" is not a plain mapping`);
    if (map.flow) return setInFlow(text, map, pair, key, inner);
    const indent = indentAt(text, startOf(map.items[0]?.key)) ?? '';
    const [head = '', ...body] = linesOf({ [key]: inner }, indent, unit);
    const end = endOf(text, pair ?? map);
    const at = lineEnd(text, end);
    if (!pair) return spliced(text, at, at, ['', head, ...body].join(eol));
    // A comment after the old value stays, on the key's line.
    return spliced(text, lineStart(text, startOf(pair.key)), at, [head + text.slice(end, at), ...body].join(eol));
  }
  return text;
}

function remove(text: string, keys: Keys): string {
  const map = keys.slice(0, -1).reduce<unknown>((node, key) => pairOf(node, key)?.value, documentOf(text).contents);
  const pair = pairOf(map, keys.at(-1));
  if (!pair || !isMap(map)) return text;
  const [from, to] = [startOf(pair.key), endOf(text, pair)];
  if (map.flow) return text.slice(0, from) + text.slice(to).replace(/^\s*, ?/, '');
  const [before, after] = [text.slice(0, lineStart(text, from)), text.slice(lineEnd(text, to))];
  return before === '' ? after.replace(/^\r?\n/, '') : before.replace(/\r?\n$/, '') + after;
}

export const yaml: Format = { name: 'YAML', parse: (text) => asTable(documentOf(text).toJS()), set, remove };
