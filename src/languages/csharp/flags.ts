import { ParamFlag } from '../../facts/vocabulary.js';
import { OWN_FLAG } from '../managed/flags.js';

/** A type parameter marked `in` or `out`. */
export const VARIANT = OWN_FLAG;
/** A type parameter that stands for a struct. */
export const VALUE_TYPE = OWN_FLAG << 1;
/** A member that can be reached only through the interface that it implements. */
export const EXPLICIT = OWN_FLAG << 2;

export const INDEXER = 'this[]';
export const INVOKE = 'Invoke';

export const GLOBAL_USINGS_KEY = 'global usings';
export const PROJECTS_KEY = 'projects';
export const extensionMemberKey = (name: string): string => `extension member ${name}`;

/** What a project file says: the namespaces that all its files use. */
export interface ProjectFile {
  rootNamespace?: string;
  usings: string[];
}

/** `params` of a span, rather than of an array. */
export const REST_SPAN = ParamFlag.Own << 4;
