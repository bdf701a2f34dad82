// The order in which a reviewer should read a branch's changes.
import type { SymbolChange } from './branch.js';

/** A body that no test reaches counts as this many times its reach. */
const UNTESTED = 3;
/** A route is where users meet a fault, so it counts as this many dependents. */
const ROUTE = 2;

export function fileOfChange(change: SymbolChange): string {
  return change.change === 'removed' ? change.file : change.symbol.file;
}

/** Whether code may still rely on what was there before. */
export function leavesUsesBroken(change: SymbolChange, isIgnored: (path: string) => boolean = () => false): boolean {
  const left =
    change.change === 'removed'
      ? change.stillNamed
      : change.change === 'signature' && change.breaksCalls
        ? change.notEdited
        : [];
  return left.some(({ file }) => !isIgnored(file));
}

function tierOf(change: SymbolChange): number {
  if (leavesUsesBroken(change)) return change.change === 'removed' ? 0 : 1;
  if (change.change === 'removed') return change.possible.length > 0 && !change.movedTo ? 3 : 6;
  return { signature: 2, body: 4, added: 5 }[change.change];
}

function weightOf(change: SymbolChange): number {
  if (change.change === 'removed') return change.stillNamed.length + change.possible.length;
  return (1 + change.reach + ROUTE * change.routes.length) * (change.testFiles === 0 ? UNTESTED : 1);
}

/** Broken uses, changed signatures, doubtful removals, bodies by reach and lack of tests, additions, clean removals. */
export function byRisk(changes: readonly SymbolChange[]): SymbolChange[] {
  return changes.toSorted((a, b) => tierOf(a) - tierOf(b) || weightOf(b) - weightOf(a));
}
