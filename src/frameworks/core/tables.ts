// How a file says that it declares a table, maps a class to one, or uses one.
import { type ModelFragment, type Place, UNKNOWN_PART } from '../../facts/fragments.js';
import type { Access, SymbolAddress } from '../../facts/graph.js';
import { mentionIn, unknownUse } from '../../facts/tables.js';
import { type Decl, isClassLike, isVariable, type Reference } from '../../facts/vocabulary.js';
import type { Call } from './call.js';
import type { FileView } from './file-view.js';

/** Where a use stands. A `Call` is one. */
export type TableSite = Pick<Call, 'place' | 'from'>;

/** Stands for a model that is not known, if the call is to a library at all. */
export const ANY_MODEL = Symbol('any model');
/** Stands, in a generic repository, for the model that each caller's repository is for. */
export const CALLERS_MODEL = Symbol("caller's model");
/** A table by its name, or that of the nearest of a model and its ancestors that has one. */
export type TableTarget = string | Decl | typeof ANY_MODEL | typeof CALLERS_MODEL;

const SQL_RULE = 'sql';
/** Without its schema or its alias. */
const plainName = (text: string): string | undefined =>
  text.includes(UNKNOWN_PART) ? undefined : /^(?:\w+\.)*([\p{L}\p{N}_-]+)(\s+(as\s+)?\w+)?$/iu.exec(text)?.[1];

/** A schema or a migration makes the table, or drops it. */
export function declareTable(
  file: FileView,
  text: string,
  { line, column }: Place,
  how: 'create' | 'drop',
  lines = 0,
): void {
  const name = plainName(text);
  if (name && !file.isTest) file.emit({ kind: 'table', name, how, source: file.path, line, column, lines });
}

/** `names` are the spellings that its table may have, the likeliest first. By default it is noted where it is declared. */
export function mapModel(
  file: FileView,
  model: Decl,
  names: readonly string[],
  basis: ModelFragment<unknown>['basis'],
  { line, column }: Place = file.placeOf(model),
): void {
  const [tables, address] = [names.flatMap((name) => plainName(name) ?? []), file.links.addressOf(model)];
  if (tables.length > 0 && address && !file.isTest)
    file.emit({
      kind: 'model',
      model: address,
      name: isClassLike(model) ? model.name : '',
      tables,
      source: file.path,
      basis,
      line,
      column,
    });
}

/** A model and its ancestors, nearest first. A relation that has a table of its own stands for its model. */
export function lineageOf(file: FileView, model: Decl): SymbolAddress[] {
  const lineage = isClassLike(model) ? file.resolver.hierarchyOf(model).layers.map(({ type }) => type.decl) : [model];
  return lineage.flatMap((decl) => file.links.addressOf(decl) ?? []);
}

export function useTable(
  file: FileView,
  { place, from }: TableSite,
  target: TableTarget,
  access: Access,
  rule: string,
  isCertain = true,
): void {
  const { line, column } = place;
  const common = { kind: 'table-use', from: file.links.symbolAt(from), access, rule, line, column } as const;
  if (target === ANY_MODEL) file.links.missAt(place, from, unknownUse('model', access));
  else if (target === CALLERS_MODEL) file.emit(common);
  else if (typeof target !== 'string') file.emit({ ...common, models: lineageOf(file, target) });
  else {
    const table = plainName(target);
    if (table) file.emit({ ...common, table, declares: isCertain && !file.isTest });
    else file.links.missAt(place, from, unknownUse('table', access));
  }
}

/** The constant that stands in the hole of a statement, as in `"DELETE FROM " + ORDERS`. */
function textInHole(file: FileView, { line, column }: Place): string {
  const next = file.body.references
    .filter((use) => use.role === 'value' && use.line === line && use.column >= column)
    .sort((a, b) => a.column - b.column);
  // The constant itself, or the class or module before it.
  const named = (next[0]?.column ?? Number.POSITIVE_INFINITY) - column <= '" + this.'.length ? next.slice(0, 2) : [];
  const constant = named.find(({ expr }, i) => (i === 0 ? file.isText(expr) : expr.operands[0] === named[0]?.expr));
  return constant ? file.text(constant.expr) : UNKNOWN_PART;
}

/** Reads what the file's SQL says. */
export function readSql(file: FileView): void {
  const mentions = file.body.references.filter(({ role }) => role === 'table');
  if (mentions.length === 0) return;
  const constants = new Set(file.body.declared.flatMap(({ decl }) => (isVariable(decl) ? [decl.symbol] : [])));
  const byConstant = new Map<number, Reference[]>();
  // Whoever names a constant that holds SQL runs it.
  for (const use of mentions.some(({ from }) => constants.has(from)) ? file.body.references : []) {
    const [decl] = use.role === 'value' && use.access === 'read' ? file.declsOf(use.expr) : [];
    if (decl?.unit === file.unit && constants.has(decl.symbol))
      byConstant.set(decl.symbol, [...(byConstant.get(decl.symbol) ?? []), use]);
  }
  // A file of nothing but SQL may insert row after row, and one edge says as much.
  const noted = file.body.declared.length + file.calls.length === 0 ? new Set<string>() : undefined;
  for (const mention of mentions) {
    const { from, access } = mention;
    const { kind, name, lines } = mentionIn(mention.expr);
    if (kind === 'create' || kind === 'drop') declareTable(file, name, mention, kind, lines);
    else if (!noted?.has(`${name} ${access}`)) {
      noted?.add(`${name} ${access}`);
      const table = kind !== 'computed' ? name : /^[¤{$#]/.test(name) ? textInHole(file, mention) : UNKNOWN_PART;
      for (const site of [mention, ...(byConstant.get(from) ?? [])])
        useTable(file, { place: site, from: site.from }, table, access, SQL_RULE, kind === 'use');
    }
  }
}
