// What one file says about the flow of values, and the links that all files' constraints come to. Plain data.
import type { EdgeKind, SymbolAddress } from './graph.js';

export type TermKind =
  /** The function, an instance of the class, or the class or module itself, whose identity is the text. */
  | 'function'
  | 'instance'
  | 'type'
  /** Whatever reaches the slot that the text names: a parameter, a variable, a function's result. */
  | 'slot'
  | 'either'
  /** The member of operand 0 that the text names. */
  | 'member'
  /** What operand 0 gives when it is called with the others, which are `argument`s. */
  | 'call'
  /** Operand 0, passed under a label, or at the position `#n`. */
  | 'argument'
  /** A container that holds operand 0, and what the container operand 0 holds. The text is the key, if it is known. */
  | 'container'
  | 'entry'
  /** Operand 1, put into the member of operand 0 that the text names. */
  | 'store';

/** Operands are positions in the list that holds the term, and come before it. */
export type Term = readonly [kind: TermKind, text: string, operands: readonly number[]];

export interface Write {
  slot: string;
  term: number;
  /** The key of its place. A declaration's own value has none. */
  place?: number;
  /** Identities of the functions that the resolver has itself linked the slot to. */
  linked?: string[];
}

/** A call whose target depends on values. `S` is how symbols are given. */
export interface FlowSite<S> {
  /** A `call`. */
  term: number;
  place: number;
  kind: EdgeKind;
  /** What the resolver has linked it to. */
  linked: S[];
  /** Set if that is the variable which is called, so that the links are to start from there. */
  isHolder?: boolean;
}

/** What the solver needs of a declaration. */
export interface Description<S> {
  name: string;
  symbol: S | undefined;
  params: [name: string, flags: number][];
}

export interface Constraints<S = SymbolAddress> {
  terms: Term[];
  writes: Write[];
  sites: FlowSite<S>[];
  /** By identity, the declarations that are in no summary. */
  locals: Record<string, Description<S>>;
}

export interface FlowPlace<S = SymbolAddress> {
  /** Outlasts edits to all but the file's sites, or its writes to the same slot. */
  key: number;
  line: number;
  column: number;
  from: S;
}

export interface FileFlow {
  constraints: Constraints;
  /** Kept apart, so that code which only moves leaves the constraints as they were. */
  places: FlowPlace[];
}

/** A file's constraints, as they are stored. */
export interface StoredConstraints {
  path: string;
  constraints: Constraints<number>;
}

const NO_OPERANDS: readonly number[] = [];

/** Reads stored constraints. The solver holds those of all files, so `names` keeps each slot's name once. */
export function parseConstraints(json: string, names: Map<string, string>): Constraints<number> {
  const once = (name: string): string => {
    const known = names.get(name);
    if (known === undefined) names.set(name, name);
    return known ?? name;
  };
  const constraints: Constraints<number> = JSON.parse(json);
  constraints.terms = constraints.terms.map((term) =>
    term[2].length > 0 ? term : [term[0], once(term[1]), NO_OPERANDS],
  );
  for (const write of constraints.writes) write.slot = once(write.slot);
  return constraints;
}

export interface Solution {
  links: FlowLink[];
  /** Sorted: those of all constraints and summaries that the links rest on. Absent if solving failed. */
  keys?: Int32Array;
}

export interface PlaceAddress {
  path: string;
  key: number;
}

/** An edge by value flow. A symbol that the constraints named is given by its id. */
export interface FlowLink {
  kind: EdgeKind;
  place: PlaceAddress;
  /** By default, the symbol around the place. */
  from?: number;
  to: number | SymbolAddress;
  /** Targets to which the place leads already. */
  except: readonly number[];
  /** How the value came, such as `passed a Cart`, and where. */
  cause: string;
  origin: PlaceAddress | undefined;
}
