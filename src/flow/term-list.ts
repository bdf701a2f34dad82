import type { Term, TermKind } from '../facts/constraints.js';

/** The position of no term: nothing that flow follows, such as a number or a library's object. */
export const NONE = -1;

/** Terms, each kept once. One that can hold no value is never made. */
export class TermList {
  readonly terms: Term[] = [];
  private readonly positions = new Map<string, number>();

  leaf(kind: TermKind, text: string): number {
    return this.add(kind, text, []);
  }

  /** A term that has no value unless its first operand has. */
  around(kind: TermKind, text: string, first: number, ...others: number[]): number {
    return first === NONE ? NONE : this.add(kind, text, [first, ...others.filter((other) => other !== NONE)]);
  }

  either(options: readonly number[]): number {
    if (options.length === 1) return options[0] as number;
    const present = options.filter((option) => option !== NONE);
    const distinct = present.length > 1 ? [...new Set(present)] : present;
    return distinct.length > 1 ? this.add('either', '', distinct) : (distinct[0] ?? NONE);
  }

  private add(kind: TermKind, text: string, operands: number[]): number {
    const key = operands.length > 1 ? `${kind} ${operands} ${text}` : `${kind} ${operands[0]} ${text}`;
    let position = this.positions.get(key);
    if (position === undefined) {
      position = this.terms.push([kind, text, operands]) - 1;
      this.positions.set(key, position);
    }
    return position;
  }
}
