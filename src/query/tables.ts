// Tables: finding one by name, and what may use it besides its edges.
import { type Access, FileFlag } from '../facts/graph.js';
import { MODEL_RULE, unknownUse } from '../facts/tables.js';
import type { GraphSymbol, Site } from '../store/rows.js';
import { type Account, notSearchedIn, type PossibleReason, type PossibleUse } from './account.js';
import type { Graph } from './ask.js';
import { type Occurrence, occurrencesOf, textAround } from './occurrences.js';
import { isType, symbolAround } from './symbols.js';

/** The table of this name in any letter case, or else those of the models of this name. */
export function tablesCalled({ reader }: Graph, name: string): GraphSymbol[] {
  const named = reader.symbolsNamed(name.trim());
  const tables = named.filter(({ kind }) => kind === 'table');
  const mapped = (model: GraphSymbol): GraphSymbol[] =>
    reader.outgoing(model).flatMap(({ rule, to }) => (rule === MODEL_RULE ? [to] : []));
  return tables.length > 0 ? tables : [...new Set(named.filter(isType).flatMap(mapped))];
}

function modelsOf({ reader }: Graph, table: GraphSymbol): GraphSymbol[] {
  return reader.incoming(table).flatMap(({ rule, from }) => (rule === MODEL_RULE ? [from] : []));
}

/** Whether the word stands where SQL, or a call that builds SQL, takes a table. To change its schema is no use of it. */
function standsAsTable({ before, after, region }: Occurrence): boolean {
  if (
    region === 'comment' ||
    region === 'prose' ||
    /\b(schema\W+table|(create|drop|change|rename|has)_?table)\W+$/i.test(before)
  )
    return false;
  const inSql = region !== 'code' && /\b(FROM|JOIN|INTO|UPDATE)\s+[\\"'`[]*(\w+\.)?$/.test(before);
  const isArgument =
    /(table|from|join|into|knex|db)\w*\s*[(=:]\s*["'`:]$/i.test(before) && /^(["'`,)]|\s+as\s|$)/i.test(after);
  return inSql || isArgument;
}

/** The uses whose table is not known, of which those through a model count only in the files that deal with this one. */
function unknownUses(
  { reader, sources }: Graph,
  table: GraphSymbol,
  models: readonly GraphSymbol[],
  access?: Access,
): PossibleUse[] {
  const use = ({ file, line, column }: Site, from: GraphSymbol, reason: PossibleReason): PossibleUse => ({
    ...{ file, line, column, from, reason },
    text: sources.line(file, line),
    isTest: from.isTest,
  });
  const sites = (of: 'table' | 'model') =>
    (access ? [access] : (['write', 'read'] as const)).flatMap((one) => reader.unresolvedNamed(unknownUse(of, one)));
  const files = new Set([table, ...models].flatMap((symbol) => reader.incoming(symbol)).map(({ file }) => file));
  return [
    // A library loads and saves a model where no call shows it, so the list is never known to be whole.
    ...models.map((model) => use(model, model, 'through-model')),
    ...sites('model').flatMap((site) =>
      models.length > 0 && files.has(site.file) ? [use(site, site.from, 'unknown-table')] : [],
    ),
    ...sites('table').map((site) => use(site, site.from, 'unknown-table')),
  ];
}

/** Code names a table only in strings, so a word of code that is spelled like it is no use of it. */
export function accountOfTable(graph: Graph, table: GraphSymbol, access?: Access): Account {
  const { reader, sources } = graph;
  const account: Account = { bound: [], possible: [], namesakes: [], mentions: [], notSearched: notSearchedIn(graph) };
  const models = modelsOf(graph, table);
  const known = new Set([table, ...reader.incoming(table)].map(({ file, line }) => `${file}:${line}`));
  const isInModel = ({ file, line }: Occurrence): boolean =>
    models.some((model) => model.file === file && model.startLine <= line && line <= model.endLine);
  const spellings = new Set([table.name, table.name.toLowerCase(), table.name.toUpperCase()]);
  for (const occurrence of [...spellings].flatMap((word) => occurrencesOf(graph, word).flat())) {
    const { file, line, column, home, region } = occurrence;
    const [site, isTest] = [{ file, line, column }, Boolean(home.flags & FileFlag.Test)];
    if (known.has(`${file}:${line}`)) account.bound.push(site);
    else if (standsAsTable(occurrence) && !isInModel(occurrence)) {
      const [text, from] = [textAround(graph, occurrence, table.name), symbolAround(graph, home, line)];
      const reason = region === 'unparsed' ? 'unparsed-file' : 'not-understood';
      account.possible.push({ ...site, text, reason, isTest, from });
    } else if (region !== 'code') account.mentions.push({ ...site, region, isTest });
  }
  const unknown = unknownUses(graph, table, models, access);
  account.possible = [...account.possible, ...unknown].sort((a, b) => Number(a.isTest) - Number(b.isTest));
  account.notSearched.push(...sources.drifted);
  return account;
}
