import { helperKey } from '../../facts/templates.js';

export const componentKey = (name: string): string => helperKey('component', name);

/** What a Razor file's directives say, as its data. */
export interface Directives {
  usings: string[];
  namespace?: string;
}
