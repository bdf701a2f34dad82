import { closeSync, fstatSync } from 'node:fs';
import { openForReading, readAt } from '../files/read.js';
import { applyDelta, MAX_OBJECT_SIZE } from './delta.js';
import { damaged, unsupported } from './errors.js';
import { inflate } from './inflate.js';

export type ObjectType = 'commit' | 'tree' | 'blob' | 'tag';

export interface GitObject {
  type: ObjectType;
  bytes: Buffer;
}

const TYPES: (ObjectType | undefined)[] = [undefined, 'commit', 'tree', 'blob', 'tag'];
const OFFSET_DELTA = 6;
const ID_DELTA = 7;
const INDEX_SIGNATURE = 0xff744f63;
const IDS_START = 8 + 256 * 4;
/** Git itself stops at 4,095. */
const MAX_CHAIN_LENGTH = 10_000;
/** What rebuilding one object may produce along its chain: a few seconds' work. */
const MAX_CHAIN_BYTES = 8 * MAX_OBJECT_SIZE;
const MAX_CACHED_BYTES = 16 * 1024 * 1024;

interface OpenFile {
  descriptor: number;
  size: number;
}

/** One pack and its index. Both are read in small pieces, since they can be gigabytes. */
export class Pack {
  private readonly files = new Map<'idx' | 'pack', OpenFile>();
  private fanOut: Buffer | undefined;
  /** By offset. Neighbouring commits and trees are mostly deltas of the same few bases. */
  private readonly cache = new Map<number, GitObject>();
  private cachedBytes = 0;

  /** `stem` is the path without `.pack` or `.idx`. */
  constructor(
    private readonly stem: string,
    private readonly idSize: number,
  ) {}

  find(id: string): GitObject | undefined {
    const offset = this.offsetOf(id);
    return offset === undefined ? undefined : this.objectAt(offset);
  }

  *idsStartingWith(prefix: string): Generator<string> {
    for (let position = this.firstFrom(prefix); ; position++) {
      const id = this.idAt(position);
      if (!id?.startsWith(prefix)) return;
      yield id;
    }
  }

  /** Lets go of the files; they are opened again when needed. */
  close(): void {
    for (const { descriptor } of this.files.values()) closeSync(descriptor);
    this.files.clear();
  }

  private read(kind: 'idx' | 'pack', position: number, length: number, atLeast = length): Buffer {
    let file = this.files.get(kind);
    if (!file) {
      let descriptor: number;
      try {
        descriptor = openForReading(`${this.stem}.${kind}`, true);
      } catch {
        throw damaged('pack');
      }
      const stats = fstatSync(descriptor);
      file = { descriptor, size: stats.isFile() ? stats.size : 0 };
      this.files.set(kind, file);
    }
    if (!(position >= 0 && position + atLeast <= file.size)) throw damaged('pack');
    const bytes = readAt(file.descriptor, position, Math.min(length, file.size - position));
    if (bytes.length < atLeast) throw damaged('pack');
    return bytes;
  }

  /** How many ids start with a byte up to `byte`. */
  private countUpTo(byte: number): number {
    this.fanOut ??= this.read('idx', 0, IDS_START);
    if (this.fanOut.readUInt32BE(0) !== INDEX_SIGNATURE || this.fanOut.readUInt32BE(4) !== 2) {
      throw unsupported('a pack index that is not version 2', 'Run `git repack -ad`.');
    }
    return byte < 0 ? 0 : this.fanOut.readUInt32BE(8 + byte * 4);
  }

  private idAt(position: number): string | undefined {
    if (position >= this.countUpTo(255)) return undefined;
    return this.read('idx', IDS_START + position * this.idSize, this.idSize).toString('hex');
  }

  private firstFrom(prefix: string): number {
    const firstByte = Number.parseInt(prefix.slice(0, 2), 16);
    let low = this.countUpTo(firstByte - 1);
    let high = this.countUpTo(firstByte);
    while (low < high) {
      const middle = Math.floor((low + high) / 2);
      if ((this.idAt(middle) ?? prefix) < prefix) low = middle + 1;
      else high = middle;
    }
    return low;
  }

  private offsetOf(id: string): number | undefined {
    const position = this.firstFrom(id);
    if (this.idAt(position) !== id) return undefined;
    const count = this.countUpTo(255);
    const offsets = IDS_START + count * (this.idSize + 4);
    const offset = this.read('idx', offsets + position * 4, 4).readUInt32BE();
    if (offset < 2 ** 31) return offset;
    return Number(this.read('idx', offsets + count * 4 + (offset - 2 ** 31) * 8, 8).readBigUInt64BE());
  }

  /** A whole object, or a delta with the offset of its base. */
  private entryAt(offset: number): GitObject | { base: number; bytes: Buffer } {
    const header = this.read('pack', offset, 64, 1);
    let at = 0;
    let byte = header[at++] as number;
    const code = (byte >> 4) & 7;
    let size = byte & 0x0f;
    for (let scale = 16; byte & 0x80; scale *= 128) {
      byte = header[at++] ?? 0;
      size += (byte & 0x7f) * scale;
    }
    if (size > MAX_OBJECT_SIZE) throw unsupported('an object of over 256 MB', 'Ask about a revision without it.');

    let base: number | undefined;
    if (code === OFFSET_DELTA) {
      let distance = -1;
      do {
        byte = header[at++] ?? 0;
        distance = (distance + 1) * 128 + (byte & 0x7f);
      } while (byte & 0x80);
      base = offset - distance;
    } else if (code === ID_DELTA) {
      base = this.offsetOf(this.read('pack', offset + at, this.idSize).toString('hex'));
      at += this.idSize;
    }
    // The packed length is not recorded, but deflate never grows its input by more than an eighth.
    const bytes = inflate(this.read('pack', offset + at, Math.ceil(size * 1.15) + 128, 1), size, 'pack');
    const type = TYPES[code];
    if (bytes.length === size && type) return { type, bytes };
    if (bytes.length === size && base !== undefined) return { base, bytes };
    throw damaged('pack');
  }

  private objectAt(start: number): GitObject {
    const deltas = new Map<number, Buffer>();
    let held = 0;
    let offset = start;
    let object = this.cache.get(offset);
    while (!object) {
      const entry = this.entryAt(offset);
      if ('type' in entry) {
        object = this.remember(offset, entry);
        break;
      }
      deltas.set(offset, entry.bytes);
      held += entry.bytes.length;
      offset = entry.base;
      if (deltas.has(offset) || deltas.size > MAX_CHAIN_LENGTH || held > MAX_OBJECT_SIZE) throw damaged('pack');
      object = this.cache.get(offset);
    }
    let produced = 0;
    for (const [at, delta] of [...deltas].reverse()) {
      object = this.remember(at, { type: object.type, bytes: applyDelta(object.bytes, delta) });
      produced += object.bytes.length;
      if (produced > MAX_CHAIN_BYTES) throw damaged('pack');
    }
    return object;
  }

  private remember(offset: number, object: GitObject): GitObject {
    if (object.bytes.length > MAX_CACHED_BYTES) return object;
    if (this.cachedBytes + object.bytes.length > MAX_CACHED_BYTES) {
      this.cache.clear();
      this.cachedBytes = 0;
    }
    this.cache.set(offset, object);
    this.cachedBytes += object.bytes.length;
    return object;
  }
}
