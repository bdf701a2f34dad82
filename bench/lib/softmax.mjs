// Fits a linear model that chooses among candidates, by Newton's method on the softmax's likelihood.
// A choice is `{ candidates: signals[], wanted: number[][] }`: each list in `wanted` holds the positions of which any is right.

const RIDGE = 0.5;

function solve(matrix, vector) {
  const rows = matrix.map((row, i) => [...row, vector[i]]);
  for (const [i, pivot] of rows.entries()) {
    for (const row of rows.filter((other) => other !== pivot)) {
      const factor = row[i] / pivot[i];
      for (let j = i; j < row.length; j++) row[j] -= factor * pivot[j];
    }
  }
  return rows.map((row, i) => row.at(-1) / row[i]);
}

function beliefs(rows, weights) {
  const logOdds = rows.map((row) => row.reduce((sum, value, i) => sum + value * weights[i], 0));
  const best = Math.max(...logOdds);
  const odds = logOdds.map((value) => Math.exp(value - best));
  const total = odds.reduce((a, b) => a + b, 0);
  return odds.map((value) => value / total);
}

const matrixOf = ({ candidates }, names) =>
  candidates.map((signals) => Float64Array.from(names, (name) => signals[name]));

export const beliefsIn = (choice, weights) => beliefs(matrixOf(choice, Object.keys(weights)), Object.values(weights));

/** The mean surprise at what was wanted, in nats. Lower is better. */
export function loss(choices, weights) {
  const surprises = choices.flatMap((choice) => {
    const shares = beliefsIn(choice, weights);
    return choice.wanted.map((any) => -Math.log(any.reduce((sum, at) => sum + shares[at], 0)));
  });
  return surprises.reduce((a, b) => a + b, 0) / surprises.length;
}

export function fitWeights(choices, names, start = {}, steps = 12) {
  const matrices = choices.map((choice) => matrixOf(choice, names));
  let weights = names.map((name) => start[name] ?? 0);
  for (let step = 0; step < steps; step++) {
    const slope = weights.map((weight) => -RIDGE * weight);
    const curve = names.map((_, i) => names.map((_, j) => (i === j ? RIDGE : 0)));
    for (const [c, rows] of matrices.entries()) {
      const { wanted } = choices[c];
      const shares = beliefs(rows, weights);
      const mean = names.map((_, i) => rows.reduce((sum, row, at) => sum + shares[at] * row[i], 0));
      for (const any of wanted) {
        const total = any.reduce((sum, at) => sum + shares[at], 0);
        for (const at of any) for (const i of names.keys()) slope[i] += (shares[at] / total) * (rows[at][i] - mean[i]);
      }
      for (const [at, row] of rows.entries()) {
        const share = shares[at] * wanted.length;
        if (share < 1e-4) continue;
        for (let i = 0; i < row.length; i++)
          for (let j = 0; j < row.length; j++) curve[i][j] += share * (row[i] - mean[i]) * (row[j] - mean[j]);
      }
    }
    // A long step overshoots while the weights are far from their best.
    const move = solve(curve, slope);
    const scale = Math.min(
      1,
      2 / Math.sqrt(move.reduce((sum, value, i) => sum + value * slope[i], 0) / choices.length),
    );
    weights = weights.map((weight, i) => weight + 0.8 * scale * move[i]);
  }
  return Object.fromEntries(names.map((name, i) => [name, Math.round(weights[i] * 100) / 100]));
}
