// The names and the shapes under which Java sees Kotlin's declarations.
import type { FactsBuilder } from '../../facts/builder.js';
import { lastName, operand } from '../../facts/expressions.js';
import { baseNameOf } from '../../facts/published.js';
import { DeclFlag, type Draft, isFunction, isVariable } from '../../facts/vocabulary.js';
import { javaName, RENAMED } from '../managed/flags.js';
import { twinOf } from '../managed/walk.js';

function givenName(decl: Draft): string | undefined {
  const mark = decl.decorators.find((decorator) => lastName(operand(decorator)) === 'JvmName');
  return mark && operand(mark, 1).text;
}

/** `decl` as a member of `holder` with its receiver, if any, as its first parameter. */
function addTwin(holder: Draft, decl: Draft, name: string, flags: number): void {
  const twin = twinOf(decl, decl.kind, name);
  twin.value = decl.value;
  twin.flags |= flags;
  if (decl.owner) twin.params = [{ name: '', flags: 0, type: decl.owner, value: undefined }, ...decl.params];
  holder.members.push(twin);
}

/** For a member that Java calls by another name, or with its receiver as an argument. */
export function declareJavaForm(decl: Draft): void {
  const name = givenName(decl);
  if (decl.kind !== 'method' || !decl.parent || (!name && !decl.owner)) return;
  addTwin(decl.parent, decl, javaName(name ?? decl.name), 0);
  decl.flags |= RENAMED;
}

/** The class whose static members are the file's functions and properties. */
export function declareFacade(facts: FactsBuilder, scope: Draft): void {
  const members = scope.members.filter((decl) => (isFunction(decl) || isVariable(decl)) && !decl.has(DeclFlag.Hidden));
  const stem = /^(.)(.*)\.kt$/.exec(baseNameOf(facts.path));
  if (members.length === 0 || !stem || scope.name === 'kotlin') return;
  const name = givenName(scope) ?? `${stem[1]?.toUpperCase()}${stem[2]?.replace(/[-.]/g, '_')}Kt`;
  const facade = facts.declare('class', name, { flags: DeclFlag.Partial });
  for (const decl of members)
    addTwin(facade, decl, (isFunction(decl) && givenName(decl)) || decl.name, DeclFlag.Static);
}
