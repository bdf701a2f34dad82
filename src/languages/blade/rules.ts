import { operand } from '../../facts/expressions.js';
import { type Rules, UNKNOWN } from '../../resolve/api.js';
import { passedVariable, templateAround } from '../embedded/scope.js';
import { rules as php } from '../php/rules.js';

const operators = {
  /** A variable that the view does not assign. */
  passed(resolver, expr) {
    const view = templateAround(resolver, expr);
    return (view && passedVariable(resolver, view, operand(expr).text)) ?? UNKNOWN;
  },
} satisfies Rules['operators'];
export type Operator = keyof typeof operators;

export const rules: Rules = { ...php, operators: { ...php.operators, ...operators } };
