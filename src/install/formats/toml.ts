import { parse as parseToml } from 'smol-toml';
import {
  type Data,
  type Format,
  isTable,
  type Keys,
  lineEnd,
  lineEndOf,
  spliced,
  withoutParagraph,
  withParagraph,
} from './format.js';

/** A table's header or a `key = value`, over as many whole lines as it takes. */
interface Statement {
  from: number;
  to: number;
  isHeader: boolean;
  /** From the top of the document. */
  keys: string[];
}

const KEY = /^\s*\[*((?:"(?:[^"\\]|\\.)*"|'[^']*'|[^"'=\]])+)/;

function parse(text: string): Data {
  try {
    return structuredClone(parseToml(text, { integersAsBigInt: 'asNeeded' }));
  } catch (error) {
    const { message, line } = error as Error & { line?: number };
    throw new Error(`${message.split('\n')[0]?.replace(/^Invalid TOML document: /, '')} on line ${line}`);
  }
}

function isComplete(statement: string): boolean {
  try {
    return Boolean(parse(statement));
  } catch {
    return false;
  }
}

function keysOf(statement: string): string[] {
  const keys: string[] = [];
  for (let table: unknown = parse(`${statement.match(KEY)?.[1]} = 0`); isTable(table); ) {
    const [key = ''] = Object.keys(table);
    keys.push(key);
    table = table[key];
  }
  return keys;
}

/** The parser gives no positions, but a statement is the fewest lines that parse on their own. */
function statementsOf(text: string): Statement[] {
  const statements: Statement[] = [];
  const nextLine = (at: number): number => text.indexOf('\n', at) + 1 || text.length;
  let table: string[] = [];
  for (let from = 0, to = 0; from < text.length; from = nextLine(to)) {
    to = lineEnd(text, from);
    if (/^\s*(#|$)/.test(text.slice(from, to))) continue;
    while (to < text.length && !isComplete(text.slice(from, to))) to = lineEnd(text, nextLine(to));
    const statement = text.slice(from, to);
    const isHeader = /^\s*\[/.test(statement);
    if (isHeader) table = keysOf(statement);
    statements.push({ from, to, isHeader, keys: isHeader ? table : [...table, ...keysOf(statement)] });
  }
  return statements;
}

const startsWith = (keys: Keys, prefix: Keys): boolean => prefix.every((key, at) => keys[at] === key);
const keyText = (key: string): string => (/^[\w-]+$/.test(key) ? key : JSON.stringify(key));
const pairsOf = (table: Data): string[] => Object.entries(table).map(([key, it]) => `${keyText(key)} = ${inline(it)}`);

function inline(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(inline).join(', ')}]`;
  return isTable(value) ? `{ ${pairsOf(value).join(', ')} }` : JSON.stringify(value);
}

function without(text: string, statements: readonly Statement[]): string {
  return statements.reduceRight((rest, { from, to, isHeader }) => {
    if (isHeader) return withoutParagraph(rest, from, to);
    if (to === rest.length) return rest.slice(0, from).replace(/\r?\n$/, '');
    return spliced(rest, from, rest.indexOf('\n', to) + 1);
  }, text);
}

function set(text: string, keys: Keys, value: unknown): string {
  const statements = statementsOf(text);
  // An inline table cannot be added to from outside its braces.
  const holder = statements.find((each) => !each.isHeader && each.keys.join('.') === keys.slice(0, -1).join('.'));
  if (holder) {
    const at = text.indexOf('{', holder.from) + 1;
    const pair = `${keys.at(-1)} = ${inline(value)}`;
    return spliced(text, at, at, /^\s*\}/.test(text.slice(at)) ? pair : ` ${pair},`);
  }
  const lines = [`[${keys.join('.')}]`, ...pairsOf(value as Data)];
  const earlier = statements.filter((each) => startsWith(each.keys, keys));
  const [first, ...others] = earlier;
  if (!first?.isHeader) return withParagraph(without(text, earlier), lines);
  return spliced(without(text, others), first.from, first.to, lines.join(lineEndOf(text)));
}

export const toml: Format = {
  name: 'TOML',
  parse,
  set,
  remove: (text, keys) =>
    without(
      text,
      statementsOf(text).filter((each) => startsWith(each.keys, keys)),
    ),
};
