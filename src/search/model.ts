// Each choice among candidates is a linear model over named signals. bench/fit.mjs fits the weights.

export type Signals<Name extends string> = Record<Name, number>;

/** Each candidate's share of the belief, by the softmax of its weighted signals. */
export function shares<Name extends string>(weights: Signals<Name>, candidates: readonly Signals<Name>[]): number[] {
  const names = Object.keys(weights) as Name[];
  const logOdds = candidates.map((signals) => names.reduce((sum, name) => sum + weights[name] * signals[name], 0));
  const best = logOdds.reduce((a, b) => Math.max(a, b), -Infinity);
  const odds = logOdds.map((value) => Math.exp(value - best));
  const total = odds.reduce((a, b) => a + b, 0);
  return odds.map((value) => value / total);
}

/** For answers, whose numbers must not differ in their last bits from one machine to the next. */
export function rounded(value: number): number {
  return Math.round(value * 10_000) / 10_000;
}
