// Whatever schemas, models and statements name a table, it is one symbol, at the place that says most about it.
import type { ComposedSymbol, Composition, Place } from '../../facts/fragments.js';
import { MODEL_RULE, TABLE_PREFIX } from '../../facts/tables.js';
import { plural, singular } from '../core/inflection.js';
import type { FragmentIndex, Located } from './fragment-index.js';

const keyOf = (name: string): string => name.toLowerCase();
/** Conventions differ in underscores and in plurals. */
const looseKeyOf = (name: string): string => singular(keyOf(name).replaceAll('_', ''));
/** Migrations are numbered, and a whole schema is not. */
const isMigration = ({ source }: Located<'table'>): boolean => /(^|\/)[Vv]?\d[^/]*(\/[^/]*)?$|\d{4}/.test(source);

/** By their keys, the tables that are left when all schemas and migrations have run. */
function declaredTables(index: FragmentIndex): Map<string, Located<'table'>> {
  const [migrated, whole] = [new Map<string, Located<'table'>>(), new Map<string, Located<'table'>>()];
  for (const table of index.all('table')) {
    const [tables, key] = [isMigration(table) ? migrated : whole, keyOf(table.name)];
    if (table.how === 'drop') tables.delete(key);
    else tables.set(key, table);
  }
  return new Map([...migrated, ...whole]);
}

export function composeTables(index: FragmentIndex, { symbols, edges }: Composition): void {
  const declared = declaredTables(index);
  const tables = new Map<string, ComposedSymbol>();
  const tableAt = (name: string, { file, line, column }: Place & { file: number }, lines = 0): ComposedSymbol => {
    let table = tables.get(keyOf(name));
    if (!table) {
      table = { file, kind: 'table', name, qualifiedName: TABLE_PREFIX + name, line, column, endLine: line + lines };
      tables.set(keyOf(name), table);
      symbols.push(table);
    }
    return table;
  };
  const spellings = new Map([...declared.values()].map(({ name }) => [looseKeyOf(name), name]));
  const spelled = ({ table, isGuess }: Located<'model'>): string =>
    (isGuess &&
      !declared.has(keyOf(table)) &&
      (spellings.get(looseKeyOf(table)) ?? spellings.get(looseKeyOf(plural(table))))) ||
    table;

  // A model shows a table as it is now, and a migration only as it began.
  for (const table of declared.values()) if (!isMigration(table)) tableAt(table.name, table, table.lines);
  const byModel = new Map<number, ComposedSymbol>();
  const byModelName = new Map<string, ComposedSymbol>();
  for (const model of index.all('model')) {
    const { file, line, column } = model;
    const to = tableAt(spelled(model), model);
    byModel.set(model.model, to);
    byModelName.set(keyOf(model.name), to);
    edges.push({ file, kind: 'references', from: model.model, to, line, column, rule: MODEL_RULE });
  }
  for (const table of declared.values()) tableAt(table.name, table, table.lines);

  // Some query languages name a model where SQL names a table.
  const named = (name: string): ComposedSymbol | undefined => tables.get(keyOf(name)) ?? byModelName.get(keyOf(name));
  const uses = index.all('table-use');
  const dropped = new Set(index.all('table').map(({ name }) => keyOf(name)));
  for (const use of uses) {
    // What a migration makes and drops again is a table only if code still names it.
    const isPassing =
      use.table !== undefined &&
      dropped.has(keyOf(use.table)) &&
      index.all('table').some(({ file }) => file === use.file);
    if (use.table && use.declares && !named(use.table) && !isPassing) tableAt(use.table, use);
  }
  const seen = new Set<string>();
  for (const { file, from, table, models = [], line, column, rule, access } of uses) {
    const to = table ? named(table) : models.map((model) => byModel.get(model)).find(Boolean);
    const key = `${file} ${line} ${from} ${access} ${to?.name}`;
    if (to && !seen.has(key)) edges.push({ file, kind: 'references', from, to, line, column, rule, access });
    seen.add(key);
  }
}
