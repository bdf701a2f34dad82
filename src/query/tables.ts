// Tables: finding one by name, and what may use it besides its edges.
import { FileFlag } from '../facts/graph.js';
import { ANY_TABLE, MODEL_RULE } from '../facts/tables.js';
import type { GraphSymbol } from '../store/rows.js';
import { type Account, notSearchedIn, type PossibleUse } from './account.js';
import type { Graph } from './ask.js';
import { type Occurrence, occurrencesOf, textAround } from './occurrences.js';
import { symbolAround } from './symbols.js';

/** The table of this name in any letter case, or else those of the models of this name. */
export function tablesCalled({ reader }: Graph, name: string): GraphSymbol[] {
  const named = reader.symbolsNamed(name.trim());
  const tables = named.filter(({ kind }) => kind === 'table');
  const mapped = (model: GraphSymbol): GraphSymbol[] =>
    reader.outgoing(model).flatMap(({ rule, to }) => (rule === MODEL_RULE ? [to] : []));
  return tables.length > 0 ? tables : [...new Set(named.flatMap(mapped))];
}

export function modelsOf({ reader }: Graph, table: GraphSymbol): GraphSymbol[] {
  return reader.incoming(table).flatMap(({ rule, from }) => (rule === MODEL_RULE ? [from] : []));
}

/** Whether the word stands where SQL, or a call that builds SQL, takes a table. */
function standsAsTable({ before, after, region }: Occurrence): boolean {
  if (region === 'comment' || region === 'prose') return false;
  const inSql = region !== 'code' && /\b(FROM|JOIN|INTO|UPDATE)\s+[\\"'`[]*(\w+\.)?$/.test(before);
  const isArgument =
    /(table|from|join|into|knex|db)\w*\s*[(=:]\s*["'`:]$/i.test(before) && /^(["'`,)]|\s+as\s|$)/i.test(after);
  return inSql || isArgument;
}

/** Code names a table only in strings, so a word of code that is spelled like it is no use of it. */
export function accountOfTable(graph: Graph, table: GraphSymbol): Account {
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
  const computed = reader.unresolvedNamed(ANY_TABLE).map(
    ({ file, line, column, from }): PossibleUse => ({
      ...{ file, line, column, from },
      text: sources.line(file, line),
      reason: 'unknown-table',
      isTest: from.isTest,
    }),
  );
  account.possible = [...account.possible, ...computed].sort((a, b) => Number(a.isTest) - Number(b.isTest));
  account.notSearched.push(...sources.drifted);
  return account;
}
