import { OWN_FLAG } from '../managed/flags.js';

/** Declared for all platforms, and defined by each. */
export const EXPECT = OWN_FLAG;
export const ACTUAL = OWN_FLAG << 1;
