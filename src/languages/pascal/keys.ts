// What the front end and the rules agree on. Every name in the facts is in lower case.
import { lastName } from '../../facts/expressions.js';
import { type Decl, DeclFlag } from '../../facts/vocabulary.js';

export const OVERLOAD = DeclFlag.Own;
export const OVERRIDE = DeclFlag.Own << 1;
/** A routine whose body is not in its file. */
export const HEADING_ONLY = DeclFlag.Own << 2;
/** The scope of a `with` statement, whose subject is its `context`. */
export const WITH = DeclFlag.Own << 3;
/** A file that is no unit or program, and so is only ever included. */
export const FRAGMENT = DeclFlag.Own << 4;

/** The slot of a `module` expression that names a file, not a unit. */
export const INCLUDED = 1;

export const unitKey = (name: string): string => `unit ${name}`;
export const fragmentKey = (path: string): string => `fragment ${fileNameIn(path)}`;
export const includerKey = (path: string): string => `includes ${fileNameIn(path)}`;
/** A routine's body in another file than its heading. */
export const bodyKey = ({ name, parent }: Decl): string => `body ${parent?.name ?? ''}.${name}`;

function fileNameIn(path: string): string {
  return path.slice(path.lastIndexOf('/') + 1).toLowerCase();
}

/** Tells a routine from its overloads. */
export function signatureKey({ params }: Decl): string {
  return params.map(({ type }) => (type ? [type, ...type.operands].map(lastName).join(' ') : '')).join();
}
