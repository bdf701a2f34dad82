import { DeclFlag } from '../../facts/vocabulary.js';

/** A property that a method makes by assigning to `self`. */
export const ASSIGNED = DeclFlag.Own;
