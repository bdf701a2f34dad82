// Whatever schemas, models and statements name a table, it is one symbol, at the place that says most about it.
import { type ComposedSymbol, type Composition, MODEL_BASES, type Place } from '../../facts/fragments.js';
import type { Access } from '../../facts/graph.js';
import { stemOf } from '../../facts/inflection.js';
import { MODEL_RULE, TABLE_PREFIX } from '../../facts/tables.js';
import { addTo, type FragmentIndex, type Located } from './fragment-index.js';

const keyOf = (name: string): string => name.toLowerCase();
/** Migrations are numbered, and a whole schema is not. */
const isMigration = ({ source }: { source: string }): boolean => /(^|\/)[Vv]?\d[^/]*(\/[^/]*)?$|\d{4}/.test(source);

/** By their keys, the tables that are left when all schemas and migrations have run. */
function declaredTables(index: FragmentIndex): Map<string, Located<'table'>> {
  const [migrated, whole] = [new Map<string, Located<'table'>>(), new Map<string, Located<'table'>>()];
  const inOrder = index
    .all('table')
    .map((table) => ({ table, key: table.source.replace(/\d+/g, (digits) => digits.padStart(20, '0')) }));
  for (const { table } of inOrder.sort((a, b) => Number(a.key > b.key) - Number(a.key < b.key))) {
    const [tables, key] = [isMigration(table) ? migrated : whole, keyOf(table.name)];
    if (table.how === 'drop') tables.delete(key);
    else tables.set(key, table);
  }
  return new Map([...migrated, ...whole]);
}

class Tables {
  readonly byModel = new Map<number, ComposedSymbol>();
  private readonly byName = new Map<string, ComposedSymbol>();
  private readonly byModelName = new Map<string, ComposedSymbol>();

  constructor(
    index: FragmentIndex,
    private readonly made: Composition,
  ) {
    const declared = declaredTables(index);
    // A model shows a table as it is now, and a migration only as it began.
    for (const table of declared.values()) if (!isMigration(table)) this.add(table.name, table, table.lines);
    this.addModels(index, declared);
    for (const table of declared.values()) this.add(table.name, table, table.lines);
    // A table that only migrations use, and that they drop again, is none.
    const migrations = new Set(index.all('table').flatMap((table) => (isMigration(table) ? [table.file] : [])));
    const dropped = new Set(index.all('table').map(({ name }) => keyOf(name)));
    for (const use of index.all('table-use')) {
      const { table, declares, file } = use;
      if (table && declares && !this.named(table) && !dropped.has(keyOf(table)) && !migrations.has(file))
        this.add(table, use);
    }
  }

  /** Some query languages name a model where SQL names a table. */
  named(name: string): ComposedSymbol | undefined {
    return this.byName.get(keyOf(name)) ?? this.byModelName.get(keyOf(name));
  }

  ofModels(models: readonly number[] = []): ComposedSymbol | undefined {
    return models.map((model) => this.byModel.get(model)).find(Boolean);
  }

  private add(name: string, { file, line, column }: Place & { file: number }, lines = 0): ComposedSymbol {
    let table = this.byName.get(keyOf(name));
    if (!table) {
      table = { file, kind: 'table', name, qualifiedName: TABLE_PREFIX + name, line, column, endLine: line + lines };
      this.byName.set(keyOf(name), table);
      this.made.symbols.push(table);
    }
    return table;
  }

  private addModels(index: FragmentIndex, declared: ReadonlyMap<string, Located<'table'>>): void {
    const byStem = new Map([...declared.values()].map((table) => [stemOf(table.name), table]));
    // A migration may have models of its own, for tables as they once were.
    const isOld = (model: Located<'model'>): boolean => /migrat|alembic/i.test(model.source) && isMigration(model);
    const rank = (model: Located<'model'>): number =>
      isOld(model) ? MODEL_BASES.length : MODEL_BASES.indexOf(model.basis);
    const models = index.all('model').toSorted((a, b) => rank(a) - rank(b));
    for (const model of models) {
      const { file, line, column, tables, basis } = model;
      const spelled = tables.map(
        (name) => declared.get(keyOf(name)) ?? (basis === 'named' ? undefined : byStem.get(stemOf(name))),
      );
      const isDoubted = basis === 'perhaps' && declared.size > 0;
      const name = spelled.find(Boolean)?.name ?? (isDoubted ? undefined : tables[0]);
      if (!name || this.byModel.has(model.model) || (isOld(model) && !this.named(name))) continue;
      const to = this.add(name, model);
      this.byModel.set(model.model, to);
      if (model.name) this.byModelName.set(keyOf(model.name), to);
      this.made.edges.push({ file, kind: 'references', from: model.model, to, line, column, rule: MODEL_RULE });
    }
  }
}

/** What each method of a generic repository does to its caller's table, itself or through other such methods. */
function genericAccesses(index: FragmentIndex): (method: number) => Set<Access> {
  const [own, onward] = [new Map<number, Access[]>(), new Map<number, number[]>()];
  for (const { from, table, models, access } of index.all('table-use')) if (!table && !models) addTo(own, from, access);
  for (const { from, callee, models } of index.all('repository-call')) if (!models) addTo(onward, from, callee);
  return (method) => {
    const reached = new Set([method]);
    for (const one of reached) for (const next of onward.get(one) ?? []) reached.add(next);
    return new Set([...reached].flatMap((one) => own.get(one) ?? []));
  };
}

export function composeTables(index: FragmentIndex, made: Composition): void {
  const tables = new Tables(index, made);
  const seen = new Set<string>();
  const link = (
    { file, from, line, column }: Located<'table-use' | 'repository-call'>,
    to: ComposedSymbol | undefined,
    access: Access,
    rule: string,
  ): void => {
    const key = `${file} ${line} ${from} ${access} ${to?.name}`;
    if (to && !seen.has(key)) made.edges.push({ file, kind: 'references', from, to, line, column, rule, access });
    seen.add(key);
  };
  for (const use of index.all('table-use'))
    link(use, use.table ? tables.named(use.table) : tables.ofModels(use.models), use.access, use.rule);
  const accessesOf = genericAccesses(index);
  for (const call of index.all('repository-call')) {
    const accesses = call.models ? accessesOf(call.callee) : new Set();
    // A method that writes mostly reads its row first, which is no news.
    if (accesses.size > 0)
      link(call, tables.ofModels(call.models), accesses.has('write') ? 'write' : 'read', 'generic-repository');
  }
}
