// What a file's SQL says about tables, and the rules by which edges to tables are known.
import { integer, operand, string, tuple } from './expressions.js';
import type { Access } from './graph.js';
import type { Expr } from './vocabulary.js';

/** Goes before a table's name in its qualified name, and so in a selector. */
export const TABLE_PREFIX = 'table:';
/** The rule of the edge from a model to its table, which neither reads nor writes it. */
export const MODEL_RULE = 'model-of-table';
/** The name of an unresolved site that uses a table whose name is computed, or that of a model which is not known. */
export const unknownUse = (of: 'table' | 'model', access: Access): string => `{${access} ${of}}`;

export interface TableMention {
  /** `fragment` is a use in text that may not be SQL, which counts only if the table is known otherwise. */
  kind: 'create' | 'drop' | 'use' | 'fragment' | 'computed';
  name: string;
  /** How many lines after its first a `create` runs on. */
  lines: number;
}

/** The expression of a reference in the role `table`. */
export const mentionExpr = ({ kind, name, lines }: TableMention): Expr => tuple([string(name), integer(lines)], kind);

export const mentionIn = (expr: Expr): TableMention => ({
  kind: expr.text as TableMention['kind'],
  name: operand(expr).text,
  lines: Number(operand(expr, 1).text),
});

/** The language of files that give the methods of an interface their SQL. Each is a package with that interface's name. */
export const MAPPER_LANGUAGE = 'mybatis';

/** The prelude's type, in each language that has one, for a query that gives instances of its one type argument. */
export const QUERY_TYPE = 'ModelQuery';
/** Members, which no code can name, for what a class's body says of its table by a call or an assignment. */
export const TABLE_NAME_MEMBER = '{table name}';
export const NO_TABLE_MEMBER = '{no table}';

/** The language of schemas whose models a generated client offers as its fields. */
export const SCHEMA_LANGUAGE = 'prisma';
export const clientKey = (model: string): string => `client field ${model.charAt(0).toLowerCase()}${model.slice(1)}`;
