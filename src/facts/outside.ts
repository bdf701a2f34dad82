// A file's dealings with code outside the project. They are no edges, but they account for a name where it stands.
import { ByteReader, ByteWriter } from './bytes.js';

export const OUTSIDE_ROLES = [
  'call',
  'use',
  'import',
  /** These stand at the name of a symbol, which a library may therefore call. */
  'decorated',
  'overrides',
  /** A type that has this supertype, whose members are not known; or a member of such a type. */
  'inherits',
] as const;
export type OutsideRole = (typeof OUTSIDE_ROLES)[number];

export interface OutsideSite {
  role: OutsideRole;
  /** Such as `pikepdf.open`. Empty for what is declared in the project but is no symbol, such as a parameter. */
  origin: string;
  line: number;
  column: number;
}

/** The origins stand in it as plain UTF-8, so that a search need not decode it. */
export function encodeOutside(sites: OutsideSite[]): Uint8Array {
  const out = new ByteWriter();
  let previous = 0;
  out.list(
    sites.sort((a, b) => a.line - b.line),
    ({ role, origin, line, column }) => {
      out.number((line - previous) * OUTSIDE_ROLES.length + OUTSIDE_ROLES.indexOf(role));
      out.number(column);
      out.string(origin);
      previous = line;
    },
  );
  return out.finish();
}

export function decodeOutside(bytes: Uint8Array): OutsideSite[] {
  const input = new ByteReader(bytes);
  let line = 0;
  return input.list(() => {
    const both = input.number();
    line += Math.floor(both / OUTSIDE_ROLES.length);
    const role = OUTSIDE_ROLES[both % OUTSIDE_ROLES.length] as OutsideRole;
    return { role, line, column: input.number(), origin: input.string() };
  });
}
