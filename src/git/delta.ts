import { damaged } from './errors.js';

/** Far above any source file or tree; stops a few hostile bytes from asking for all memory. */
export const MAX_OBJECT_SIZE = 256 * 1024 * 1024;

/** Rebuilds an object from a base and git's instructions to copy from it and to insert. */
export function applyDelta(base: Buffer, delta: Buffer): Buffer {
  let at = 0;
  const nextByte = (): number => {
    const byte = delta[at++];
    if (byte === undefined) throw damaged('pack');
    return byte;
  };
  const readSize = (): number => {
    let size = 0;
    for (let byte = 0x80, scale = 1; byte & 0x80; scale *= 128) {
      byte = nextByte();
      size += (byte & 0x7f) * scale;
    }
    return size;
  };
  /** A number of which only the bytes named by `present` are stored. */
  const readSparse = (present: number): number => {
    let value = 0;
    for (let bits = present, scale = 1; bits; bits >>= 1, scale *= 256) if (bits & 1) value += nextByte() * scale;
    return value;
  };

  const baseSize = readSize();
  const size = readSize();
  if (baseSize !== base.length || !(size <= MAX_OBJECT_SIZE)) throw damaged('pack');
  const result = Buffer.allocUnsafe(size);
  let filled = 0;
  while (at < delta.length) {
    const instruction = nextByte();
    const copies = instruction >= 0x80;
    const source = copies ? base : delta;
    const start = copies ? readSparse(instruction & 0x0f) : at;
    const length = copies ? readSparse((instruction >> 4) & 0x07) || 0x10000 : instruction;
    if (length === 0 || start + length > source.length || filled + length > size) throw damaged('pack');
    filled += source.copy(result, filled, start, start + length);
    if (!copies) at += length;
  }
  if (filled !== size) throw damaged('pack');
  return result;
}
