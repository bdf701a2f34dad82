// Finds the tables that SQL names. It reads clauses rather than statements, since code builds SQL from pieces.
import type { FactsBuilder } from '../facts/builder.js';
import type { Access } from '../facts/graph.js';
import type { Span } from '../facts/source-text.js';
import type { TableMention } from '../facts/tables.js';

/** In the text that is read: what code supplies, and where a string opens. */
const HOLE = '¤';
const OPENING = '\f';

const CLAUSE = new RegExp(
  [
    String.raw`(?<create>CREATE\s+(?:OR\s+REPLACE\s+)?(?:VIRTUAL\s+|UNLOGGED\s+|MATERIALIZED\s+)?(?:TABLE|VIEW)(?:\s+IF\s+NOT\s+EXISTS)?)`,
    String.raw`(?<drop>DROP\s+(?:TABLE|VIEW)(?:\s+IF\s+EXISTS)?)`,
    String.raw`(?<alter>(?:ALTER|RENAME)\s+TABLE(?:\s+IF\s+EXISTS)?)`,
    String.raw`(?<insert>(?:INSERT(?:\s+OR\s+\w+|\s+IGNORE)?|REPLACE|MERGE)\s+INTO)`,
    String.raw`(?<update>(?<!(?:KEY|DO|FOR|ON|OR|BEFORE|AFTER)\s{1,20})UPDATE(?:\s+OR\s+\w+|\s+IGNORE)?)`,
    String.raw`(?<remove>DELETE\s+(?:\w+\s+)?FROM|TRUNCATE\s+TABLE|TRUNCATE)`,
    '(?<select>SELECT)',
    String.raw`(?<from>(?<!(?:DISTINCT|(?:EXTRACT|SUBSTRING|TRIM|OVERLAY)\s{0,2}\([^()]{0,60}))FROM)`,
    '(?<join>JOIN)',
  ]
    .map((clause) => String.raw`(?<![\w.])${clause}(?=\s|¤)`)
    .join('|'),
  'gi',
);
type Clause = 'create' | 'drop' | 'alter' | 'insert' | 'update' | 'remove' | 'select' | 'from' | 'join';

const NAME = /\s*(?:ONLY\s+)?(?<schema>(?:[\w¤]+\s{0,2}\.\s{0,2}){0,2})(?<name>[\p{L}_¤%{$#][\p{L}\p{N}_¤%{$#]*)/iuy;
const NEXT_IN_LIST = /(?:\s+(?:AS\s+)?\w+)?\s*,/iy;
const RENAMING = /\s+(?:RENAME\s+)?TO\s/iy;
const COMMON_EXPRESSION = /(\w+)\s*(?:\([\w\s,]{0,200}\)\s*)?\sAS\s*(?:(?:NOT\s+)?MATERIALIZED\s*)?\(/gi;
const SYSTEM = /^(information_schema|pg_|sqlite_|pragma_|sys\b|mysql\b|performance_schema|dual$)/i;
const KEYWORD = /^(select|set|where|values|lateral|table|on|as|from|of|if|the|an?|and|or|to|in)$/i;
const ALIAS = String.raw`(?:\s+(?:AS\s+)?\w+)?`;

/** What follows the name in real SQL, and seldom in a sentence. */
const SEQUELS: Partial<Record<Clause, RegExp>> = {
  create: /\s*(\(|AS\b|USING\b|LIKE\b|PARTITION\b)/iy,
  insert: new RegExp(String.raw`${ALIAS}\s*([(¤%{$]|(VALUES?|SELECT|SET|DEFAULT|USING|WITH)\b|$)`, 'iy'),
  update: new RegExp(String.raw`${ALIAS}\s+(SET|(LEFT\s+|INNER\s+)?JOIN)\b`, 'iy'),
  join: new RegExp(String.raw`${ALIAS}\s+(ON|USING)\b`, 'iy'),
};
const SELECT_LIST = /\s*(DISTINCT\s+)?([*¤%{$(]|[\w.*\s]{1,60}?(,|\(|\.|\sAS\s)|\w+\s+FROM\s)/iy;

function matchAt(pattern: RegExp, text: string, at: number): RegExpExecArray | null {
  pattern.lastIndex = at;
  return pattern.exec(text);
}

const blank = (text: string): string => ' '.repeat(text.length);
const withoutQuotes = (text: string): string => text.replace(/\\[nrt]|["'`[\]\\]/g, blank);

/** Reads one run of SQL, which stands at `offset` in the file. Unless `isSql`, it may as well be a sentence. */
function read(facts: FactsBuilder, text: string, offset: number, isSql: boolean, isLocal: (name: string) => boolean) {
  const note = (kind: TableMention['kind'], name: string, end: number, access: Access, last = end): void => {
    const lines = facts.source.lineAt(offset + last) - facts.source.lineAt(offset + end);
    facts.table({ kind, name, lines }, offset + end - name.length, access);
  };
  const nameAt = (at: number): { name: string; end: number; isOurs: boolean } | undefined => {
    const match = matchAt(NAME, text, at);
    const { schema = '', name = '' } = match?.groups ?? {};
    if (!match || KEYWORD.test(name)) return undefined;
    return { name, end: at + match[0].length, isOurs: !SYSTEM.test(schema + name) && !isLocal(name) };
  };
  // Each `select` in lower case vouches for one `from`.
  let [isSelecting, quietSelects] = [false, 0];
  for (const match of text.matchAll(CLAUSE)) {
    const clause = Object.keys(match.groups ?? {}).find((key) => match.groups?.[key]) as Clause;
    const after = match.index + match[0].length;
    const isLoud = isSql || /^[A-Z]{2}/.test(match[0]);
    const before = text.slice(Math.max(0, match.index - 80), match.index);
    const opens = /^[a-z]/.test(match[0]) && /[\f(;]\s*$/.test(before);
    if (clause === 'select') {
      if (isLoud) isSelecting = true;
      else if (opens && matchAt(SELECT_LIST, text, after)) quietSelects++;
      continue;
    }
    const isRead = clause === 'from' || clause === 'join';
    const isVouched = clause === 'from' && quietSelects > 0;
    if (isVouched) quietSelects--;
    for (let found = nameAt(after); found; ) {
      const { name, end, isOurs } = found;
      const sequel = SEQUELS[clause];
      const fits = sequel ? matchAt(sequel, text, end) !== null : undefined;
      const isFunction = isRead && text[end] === '(';
      const isSure = isLoud && (isRead ? isSelecting || isSql : fits !== false);
      const isLikely = isLoud || (isRead ? isVouched || fits : opens && fits !== false);
      if (!isOurs || isFunction || !isLikely) break;
      const access = isRead ? 'read' : 'write';
      if (/[¤%{$#]|_$/.test(name)) {
        const isSchema = clause === 'create' || clause === 'drop' || clause === 'alter';
        if (isSure && !isSchema) note('computed', name, end, access);
      } else if (clause === 'create') {
        if (fits) note('create', name, end, access, isSql ? Math.max(end, text.indexOf(';', end)) : end);
      } else if (clause === 'drop') note('drop', name, end, access);
      else if (clause === 'alter') {
        const renaming = matchAt(RENAMING, text, end);
        const renamed = renaming && nameAt(end + renaming[0].length);
        if (renamed) {
          note('drop', name, end, access);
          if (/^\w+$/.test(renamed.name)) note('create', renamed.name, renamed.end, access);
        }
      } else note(isSure ? 'use' : 'fragment', name, end, access);
      const comma = clause === 'from' && matchAt(NEXT_IN_LIST, text, end);
      found = comma ? nameAt(end + comma[0].length) : undefined;
    }
  }
}

/** Tells the names that `WITH` gives to queries, which are no tables. */
function localNamesIn(text: string): (name: string) => boolean {
  const matches = /\bWITH\s/i.test(text) ? [...text.matchAll(new RegExp(`\\b${COMMON_EXPRESSION.source}`, 'gi'))] : [];
  const isDefinition = ({ index }: RegExpExecArray): boolean =>
    /(VIEW|TABLE)\s+$/i.test(text.slice(Math.max(0, index - 12), index));
  const names = new Set(matches.filter((match) => !isDefinition(match)).map(([, name = '']) => name.toLowerCase()));
  return (name) => names.has(name.toLowerCase());
}

/** For text that is known to be SQL, and stands at `offset` in the file. */
export function noteSql(facts: FactsBuilder, sql: string, offset = 0): void {
  const text = withoutQuotes(sql.replace(/--.*|\/\*[\s\S]*?(?:\*\/|$)|'(?:[^'\\]+|\\[\s\S])*'?/g, blank));
  read(facts, text, offset, true, localNamesIn(text));
}

const MAY_BE_SQL =
  /\b(?:SELECT|FROM|JOIN|UPDATE|INTO|TABLE|TRUNCATE)\s|["'`\n]\s{0,80}(?:select|update|(?:insert|replace) into|delete from|create table)\s|\bjoin \S+ (?:\w+ ){0,2}on\b/;
/** The strings of one statement are no further apart than this. */
const LONGEST_GAP = 400;
const ONLY_JOINS = /^[\s+.\\]*$|^\)\s*\.\w*[aA]ppend\w*\($/;

/** The strings as one text of their length in the file, with a hole for the code between them. */
function joined(source: string, strings: readonly Span[]): string {
  let text = '';
  for (const [i, { start, end }] of strings.entries()) {
    const gap = source.slice(strings[i - 1]?.end ?? start, start);
    text += ONLY_JOINS.test(gap) ? blank(gap) : HOLE + blank(gap.slice(1));
    const piece = source.slice(start, end).replace(/(?<=^|\s)-- .*/g, blank);
    const opening = /^(?:[A-Za-z@$]{0,2}["'`]|\s*\n)/.exec(piece)?.[0] ?? '';
    text += (opening && OPENING + blank(opening.slice(1))) + withoutQuotes(piece.slice(opening.length));
  }
  return `${text}${HOLE}`;
}

const isDocString = (source: string, { start }: Span): boolean =>
  source.startsWith('"""', start) && /(^|:\r?\n)\s*$/.test(source.slice(Math.max(0, start - 80), start));

/** For the strings of a file in any language. */
export function noteSqlInStrings(facts: FactsBuilder): void {
  const source = facts.source.text;
  if (!MAY_BE_SQL.test(source)) return;
  const runs: Span[][] = [];
  for (const span of facts.layout.strings.toSorted((a, b) => a.start - b.start)) {
    const run = runs.at(-1);
    const gap = span.start - (run?.at(-1)?.end ?? Number.NEGATIVE_INFINITY);
    if (gap < 0 || isDocString(source, span)) continue;
    if (run && gap <= LONGEST_GAP) run.push(span);
    else runs.push([span]);
  }
  const texts = runs
    .filter((run) => run.some(({ start, end }) => MAY_BE_SQL.test(source.slice(start, end))))
    .map((run) => ({ text: joined(source, run), offset: run[0]?.start ?? 0 }));
  const isLocal = localNamesIn(texts.map(({ text }) => text).join(HOLE));
  for (const { text, offset } of texts) read(facts, text, offset, false, isLocal);
}
