// What a call that renders a Laravel view passes to it.
import { elementOf, lastName, member, operand, self } from '../../../facts/expressions.js';
import { bladeViewName, COMPONENT_CALL, INCLUDE_CALL } from '../../../facts/templates.js';
import { type Draft, type Expr, Space, UNKNOWN_EXPR } from '../../../facts/vocabulary.js';
import { labelledIn, passVariables, publishInclusion, publishRendering } from '../../embedded/template.js';
import type { Walk } from '../walk.js';

const renderings = new WeakMap<Expr, Draft>();

/** The entries of an array, of `compact(…)` or of `array_merge(…)`, under the names of their variables. */
function variablesIn(walk: Walk, data: Expr, depth = 0): [string, Expr][] {
  const inner = (parts: readonly Expr[]): [string, Expr][] =>
    depth > 3 ? [] : parts.flatMap((part) => variablesIn(walk, part, depth + 1));
  if (data.kind === 'tuple') return labelledIn(data.operands).map(([name, value]) => [`$${name}`, value]);
  if (data.kind === 'local') return inner(data.operands);
  const maker = data.kind === 'call' ? lastName(operand(data)) : '';
  const args = data.operands.slice(1);
  if (maker !== 'compact') return maker === 'array_merge' ? inner(args) : [];
  return args.map(({ text }) => [`$${text}`, walk.variable(`$${text}`) ?? UNKNOWN_EXPR]);
}

/** Called for every call, while the variables around it are in sight. */
export function noteView(walk: Walk, call: Expr): void {
  const { facts, type } = walk;
  const callee = operand(call);
  const word = lastName(callee);
  const chained = word === 'with' ? renderings.get(operand(callee)) : undefined;
  const skipped = Number(word === `${INCLUDE_CALL}_when`);
  const [first, second] = [operand(call, 1 + skipped), operand(call, 2 + skipped)];
  if (chained) {
    passVariables(chained, first.kind === 'literal' ? [[`$${first.text}`, second]] : variablesIn(walk, first));
    renderings.set(call, chained);
  }
  if (first.kind !== 'literal') return;
  const isView = word === 'view' || (word === 'make' && lastName(operand(callee)) === 'View');
  if (!isView && !word.startsWith('template_')) return;
  const name = bladeViewName(first.text);
  if (word === `${INCLUDE_CALL}_each`)
    publishRendering(facts, name, [[`$${operand(call, 3).text}`, elementOf(second)]]);
  else if (word.startsWith(INCLUDE_CALL)) publishInclusion(facts, name, variablesIn(walk, second));
  else if (word === COMPONENT_CALL) publishRendering(facts, `components.${name}`, variablesIn(walk, second));
  else if (isView) {
    const rendering = publishRendering(facts, name, variablesIn(walk, second));
    renderings.set(call, rendering);
    // The view of a component or a mail sees its properties.
    if (type?.supers.some((base) => /^(Component|Mailable)$/.test(lastName(base)))) {
      const own = type.members.filter(({ kind }) => kind === 'property');
      passVariables(
        rendering,
        own.map((property) => [`$${property.name}`, member(self(type), property.name, Space.Variable)]),
      );
    }
  }
}
