// Tells whether new constraints could change what the solver found, without running it.
import type { Constraints } from '../facts/constraints.js';
import { hashText, wideHash } from '../facts/keys.js';

/** The solver reads every file's sites. */
export const SITES_KEY = hashText('');

/** What the constraints say under each key that the solver can ask for. Positions in the list of terms do not count. */
function digestsOf(constraints: Constraints<number> | undefined): Map<number, number> {
  const digests = new Map<number, number>();
  if (!constraints) return digests;
  const hashes: number[] = [];
  for (const [kind, text, operands] of constraints.terms)
    hashes.push(wideHash(`${kind} ${operands.map((operand) => hashes[operand])} ${text}`));
  const add = (key: number, said: unknown): unknown =>
    digests.set(key, wideHash(`${digests.get(key)} ${JSON.stringify(said)}`));
  for (const write of constraints.writes) add(hashText(write.slot), { ...write, term: hashes[write.term] });
  for (const site of constraints.sites) add(SITES_KEY, { ...site, term: hashes[site.term] });
  for (const [id, description] of Object.entries(constraints.locals)) add(hashText(id), description);
  return digests;
}

/** The keys under which two editions of a file's constraints differ. */
export function changedKeys(before: Constraints<number> | undefined, after: Constraints<number> | undefined): number[] {
  const [old, fresh] = [digestsOf(before), digestsOf(after)];
  return [...new Set([...old.keys(), ...fresh.keys()])].filter((key) => old.get(key) !== fresh.get(key));
}
