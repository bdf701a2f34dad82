// The calls by which Active Record and Active Support declare members: associations, scopes, columns and `delegate`.
import type { SyntaxNode } from '../../../extract/syntax.js';
import { member, self, string } from '../../../facts/expressions.js';
import { pascalCase, singular } from '../../../facts/inflection.js';
import { NO_TABLE_MEMBER, TABLE_NAME_MEMBER } from '../../../facts/tables.js';
import { DeclFlag, Draft, type Expr, UNKNOWN_EXPR } from '../../../facts/vocabulary.js';
import { lowerParameters } from '../definitions.js';
import { lowerExpression } from '../expressions.js';
import type { Operator } from '../rules.js';
import { type Walk, wordOf } from '../walk.js';
import { columnsKey } from './active-record.js';

const TO_ONE = /^(belongs_to|has_one)$/;
const TO_MANY = /^(has_many|has_and_belongs_to_many)$/;
const NO_COLUMN = /^(index|check_constraint|foreign_key|unique_constraint|exclusion_constraint)$/;

const optionOf = (args: readonly SyntaxNode[], label: string): SyntaxNode | undefined =>
  args.find((arg) => arg.type === 'pair' && wordOf(arg.get('key')) === label)?.get('value');

function declareMember(
  walk: Walk,
  type: Draft,
  name: string,
  at: SyntaxNode,
  flags: number,
  symbolKind?: 'property',
): Draft {
  const whole = at.parent?.parent ?? at;
  const site = { name: { start: at.start + Number(at.text !== name), end: at.end }, whole };
  return walk.facts.declare('method', name, { site, parent: type, flags, symbolKind });
}

/** A further name for the symbol of `decl`. */
function declareSibling(walk: Walk, decl: Draft, name: string): void {
  const sibling = walk.facts.declare('method', name, { parent: decl.parent });
  Object.assign(sibling, { symbol: decl.symbol, value: decl.value });
}

function declareAssociation(
  walk: Walk,
  type: Draft,
  isMany: boolean,
  at: SyntaxNode,
  args: readonly SyntaxNode[],
): void {
  const { facts } = walk;
  const name = wordOf(at) ?? '';
  const decl = declareMember(walk, type, name, at, 0, 'property');
  const written = optionOf(args, 'class_name') ?? optionOf(args, 'source_type');
  const source = wordOf(optionOf(args, 'source')) ?? name;
  const [first = '', ...rest] = (wordOf(written) ?? pascalCase(isMany ? singular(source) : source))
    .split('::')
    .filter(Boolean);
  facts.within(decl, () => {
    const isKnown = !optionOf(args, 'polymorphic') && (!written || wordOf(written) !== undefined);
    const target = isKnown ? rest.reduce((outer, inner) => member(outer, inner), facts.name(first)) : UNKNOWN_EXPR;
    decl.value = facts.operator<Operator>(isMany ? 'toMany' : 'toOne', target);
    if (isKnown) facts.use('type', facts.operator<Operator>('associated', target), written ?? at);
    const through = optionOf(args, 'through');
    if (through && wordOf(through)) facts.use('value', member(self(type), wordOf(through) ?? ''), through);
    // A scope runs on a relation of the other model.
    for (const arg of args.slice(1))
      walk.with({ receiver: arg.type === 'lambda' ? facts.operator<Operator>('toMany', target) : undefined }, () =>
        lowerExpression(walk, arg),
      );
  });
  const others = isMany
    ? [`${singular(name)}_ids=`]
    : [`build_${name}`, `create_${name}`, `create_${name}!`, `reload_${name}`];
  for (const other of [`${name}=`, ...others]) declareSibling(walk, decl, other);
}

function declareScope(walk: Walk, type: Draft, at: SyntaxNode, code: SyntaxNode): void {
  const { facts } = walk;
  const decl = declareMember(walk, type, wordOf(at) ?? '', at, DeclFlag.Static);
  const block = code.type === 'lambda' ? code.get('body') : code.get('block');
  decl.value = facts.operator<Operator>('scope', self(type));
  facts.within(decl, () =>
    walk.with({ method: decl, isStatic: true }, () => {
      lowerParameters(walk, decl, code.get('parameters') ?? block?.get('parameters'));
      lowerExpression(walk, block?.get('body'));
    }),
  );
}

function declareDelegates(walk: Walk, type: Draft, to: SyntaxNode, args: readonly SyntaxNode[]): void {
  const { facts } = walk;
  const [holder, prefix] = [wordOf(to), optionOf(args, 'prefix')];
  const isStatic = (walk.defaults & DeclFlag.Static) !== 0;
  const own = self(type, isStatic);
  const targetOf = (name: string): Expr => {
    if (name === 'class') return facts.operator<Operator>('class', own);
    if (/^[A-Z]/.test(name)) return facts.use('value', facts.name(name), to);
    return name.startsWith('@') ? member(own, name) : facts.use('call', facts.call(member(own, name)), to);
  };
  const lead = prefix && prefix.type !== 'false' ? `${wordOf(prefix) ?? holder}_` : '';
  for (const at of args) {
    const name = wordOf(at);
    if (!name) continue;
    const decl = declareMember(walk, type, lead + name, at, walk.defaults | DeclFlag.Flow);
    decl.value = facts.within(decl, () =>
      facts.use('call', facts.call(member(holder ? targetOf(holder) : lowerExpression(walk, to), name)), at),
    );
  }
}

/** A call in a class's body. False if it is none of these. */
export function lowerModelMacro(walk: Walk, type: Draft, word: string, args: readonly SyntaxNode[]): boolean {
  const [first, second] = args;
  if (word === 'primary_abstract_class') walk.facts.declare('constant', NO_TABLE_MEMBER, { parent: type });
  if (!first || !wordOf(first)) return false;
  const to = word === 'delegate' ? optionOf(args, 'to') : undefined;
  if (to) declareDelegates(walk, type, to, args);
  else if (TO_ONE.test(word) || TO_MANY.test(word)) declareAssociation(walk, type, TO_MANY.test(word), first, args);
  else if (word === 'scope' && second && (second.type === 'lambda' || second.get('block')))
    declareScope(walk, type, first, second);
  else return false;
  return true;
}

/** `self.table_name = "people"` and `self.abstract_class = true`, which other files need to know. */
export function noteModelSetting({ facts, type, method }: Walk, setting: string, value: Expr): void {
  const name =
    setting === 'table_name' ? TABLE_NAME_MEMBER : setting === 'abstract_class' ? NO_TABLE_MEMBER : undefined;
  if (name && type && !method && value.text !== 'false')
    facts.declare('constant', name, { parent: type }).value = value;
}

/** Each `t.string "title"` of a `create_table` in the schema is a field of that table's model. */
export function declareColumns({ facts }: Walk, table: SyntaxNode | undefined, block: SyntaxNode | undefined): void {
  const name = wordOf(table);
  if (!name || !/(^|\/)db\/\w*schema\.rb$/.test(facts.path)) return;
  const columns = new Draft('extension', pascalCase(singular(name)), facts.file);
  facts.publish(columnsKey(name), columns);
  for (const call of block?.get('body')?.children ?? []) {
    const at = call.get('arguments')?.first;
    const column = NO_COLUMN.test(call.get('method')?.text ?? 'index') ? undefined : wordOf(at);
    if (!at || !column) continue;
    const site = { name: { start: at.start + 1, end: at.start + 1 + column.length }, whole: call };
    const decl = facts.declare('method', column, { site, parent: columns, symbolKind: 'property' });
    decl.value = /^(string|text)$/.test(call.get('method')?.text ?? '') ? string('') : UNKNOWN_EXPR;
  }
}
