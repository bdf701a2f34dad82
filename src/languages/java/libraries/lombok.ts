import { lastName, operand } from '../../../facts/expressions.js';
import type { Decl } from '../../../facts/vocabulary.js';

const ACCESSOR_MARKS = new Set(['Data', 'Value', 'Getter', 'Setter']);

/** Whether an annotation on a field, or on its class, has Lombok write the field's accessors. */
export function hasLombokAccessors({ decorators, parent }: Decl): boolean {
  return [...decorators, ...(parent?.decorators ?? [])].some((mark) => ACCESSOR_MARKS.has(lastName(operand(mark))));
}
