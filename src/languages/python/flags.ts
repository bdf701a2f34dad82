import { DeclFlag } from '../../facts/vocabulary.js';

/** A property that a method makes by assigning to `self`. */
export const ASSIGNED = DeclFlag.Own;

/** Published by each file that declares a protocol. */
export const PROTOCOLS_KEY = 'protocols';

/** The methods of this name that protocols declare. */
export const protocolKey = (name: string): string => `protocol ${name}`;
