import type { SyntaxNode } from '../../../extract/syntax.js';
import type { FactsBuilder } from '../../../facts/builder.js';
import { string } from '../../../facts/expressions.js';
import { TABLE_NAME_MEMBER } from '../../../facts/tables.js';
import type { Draft } from '../../../facts/vocabulary.js';

/** `class Hero(SQLModel, table=True)` has the table `hero`. */
export function noteTableKeyword(facts: FactsBuilder, model: Draft, base: SyntaxNode): void {
  if (base.type === 'keyword_argument' && base.get('name')?.text === 'table' && base.get('value')?.type === 'true')
    facts.declare('constant', TABLE_NAME_MEMBER, { parent: model }).value = string(model.name.toLowerCase());
}
