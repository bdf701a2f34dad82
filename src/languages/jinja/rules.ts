// The scope of a Django or Jinja template: its context, and the tags, filters and globals that are registered.
import { operand } from '../../facts/expressions.js';
import { nearest } from '../../facts/published.js';
import { helperKey, templateKey } from '../../facts/templates.js';
import { type Expr, Space } from '../../facts/vocabulary.js';
import { external, named, type Resolver, type Rules, type Type, UNKNOWN, union } from '../../resolve/api.js';
import { passedVariable, templateAround } from '../embedded/scope.js';
import { rules as python } from '../python/rules.js';

/** The operands after the name are the libraries that the template has loaded. */
function registered(resolver: Resolver, kind: string, expr: Expr): Type | undefined {
  const [name = '', ...loaded] = expr.operands.map(({ text }) => text);
  // The last library to be loaded wins. What Jinja registers is in none.
  for (const library of [...loaded.toReversed(), '']) {
    const found = nearest(resolver.publishedUnder(expr.unit, helperKey(kind, `${library}.${name}`)), expr.unit);
    if (found.length === 0) continue;
    resolver.markInferred(`template-${kind}`);
    return union(found.map((decl) => resolver.meaningOf([decl], Space.Any) ?? UNKNOWN));
  }
  return undefined;
}

function variable(resolver: Resolver, expr: Expr): Type | undefined {
  const template = templateAround(resolver, expr);
  return (template && passedVariable(resolver, template, operand(expr).text)) ?? registered(resolver, 'global', expr);
}

const operators = {
  variable: (resolver, expr) => variable(resolver, expr) ?? UNKNOWN,
  function: (resolver, expr) => variable(resolver, expr) ?? external(operand(expr).text),
  filter: (resolver, expr) => registered(resolver, 'filter', expr) ?? external(operand(expr).text),
  tag: (resolver, expr) => registered(resolver, 'tag', expr) ?? external(operand(expr).text),
  /** The macros of the template with this name. */
  macros(resolver, expr) {
    const [template] = nearest(resolver.publishedUnder(expr.unit, templateKey(operand(expr).text)), expr.unit);
    resolver.markInferred('template-macro');
    return template ? named([resolver.project.touch(template.unit.file)]) : external(operand(expr).text);
  },
} satisfies Rules['operators'];
export type Operator = keyof typeof operators;

export const rules: Rules = {
  ...python,
  operators: { ...python.operators, ...operators },
  // Where brackets follow, the front end asks for a value.
  callsOnAccess: ({ slot }) => slot === Space.Any,
};
