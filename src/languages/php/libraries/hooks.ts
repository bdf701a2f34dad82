import type { LibraryHooks } from '../../language.js';

export const libraryHooks: readonly LibraryHooks[] = [
  {
    supertypes: /^\\?Illuminate\b/,
    members:
      /^(boot|initialize|scope|get|set|new|to|resolve|prepare|failed|passed|with|should|via|broadcast|route|render|redirect|validation|unique|retry|json|serialize|receives|configure)/,
  },
];
