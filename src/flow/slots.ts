// A slot is where values gather. Its name is the identity of its declaration, and the part of that which is meant.
import { LAST_LABEL, ParamFlag } from '../facts/vocabulary.js';

/** A variable's value, or a function's result. Parts from 0 on are parameters. */
export const VALUE = -1;
/** The instances of a class's heirs, for which its `self` may stand. */
export const HEIRS = -2;

export const slotOf = (id: string, part: number): string => `${id} ${part}`;

/** Gathers the `store`s into members of this name whose owner only flow can tell. */
export const storesTo = (name: string): string => `.${name}`;

export function partsOfSlot(slot: string): { id: string; part: number } {
  const at = slot.lastIndexOf(' ');
  return { id: slot.slice(0, at), part: Number(slot.slice(at + 1)) };
}

export const isParameter = (slot: string): boolean => partsOfSlot(slot).part >= 0;

/** The file that an identity, or a slot, belongs to. */
export const pathOf = (id: string): string => id.slice(0, id.lastIndexOf('#'));

export const atPosition = (position: number): string => `#${position}`;

export type Params = readonly (readonly [name: string, flags: number])[];

export interface Receiving {
  position: number;
  /** Set for a parameter that collects arguments: the key under which it holds this one, or ''. */
  key: string | undefined;
}

/** The parameter that takes the argument with this label. */
export function parameterFor(params: Params, label: string): Receiving | undefined {
  const isPositional = label.startsWith('#');
  const collects = (flags: number): boolean =>
    (flags & ParamFlag.Rest) !== 0 && isPositional === ((flags & ParamFlag.LabelOnly) === 0);
  const rest = params.findIndex(([, flags]) => collects(flags));
  let position = label === LAST_LABEL ? params.length - 1 : params.findIndex(([name]) => name === label);
  if (isPositional) {
    position = Number(label.slice(1));
    const isPast = position >= params.length || (rest >= 0 && position >= rest);
    if (isPast || (params[position]?.[1] ?? 0) & ParamFlag.LabelOnly) position = -1;
  }
  if (position >= 0) return { position, key: undefined };
  return rest < 0 ? undefined : { position: rest, key: isPositional ? '' : label };
}
