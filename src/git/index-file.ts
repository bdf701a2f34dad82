import { join } from 'node:path';
import { readBytes, statOf } from '../files/read.js';
import { damaged, unsupported } from './errors.js';

export const Mode = { kind: 0o170000, folder: 0o040000, file: 0o100000, link: 0o120000, submodule: 0o160000 } as const;

export interface IndexEntry {
  /** From the work tree's top. In a sparse index, a folder that is not checked out is one entry ending in `/`. */
  path: string;
  id: string;
  /** One of `Mode`'s kinds. */
  kind: number;
  /** What the file was like when git last hashed it. The size is cut to 32 bits. */
  size: number;
  modifiedMs: number;
  changedMs: number;
  /** Left out by a sparse checkout, or marked `--assume-unchanged`, so its absence is no change. */
  skipped: boolean;
  /** In conflict, or only announced with `git add -N`: `id` says nothing about the file. */
  unsettled: boolean;
}

const HEADER_SIZE = 12;
const STAT_SIZE = 40;
const ASSUME_UNCHANGED = 0x8000;
const EXTENDED = 0x4000;
const STAGE = 0x3000;
const NAME_LENGTH = 0x0fff;
const SKIP_WORK_TREE = 0x4000;
const INTENT_TO_ADD = 0x2000;
/** Longer than any system allows; bounds what version 4's shared prefixes can expand to. */
const MAX_PATH_BYTES = 32_768;

/** Git's index, versions 2 to 4. Entries stay as bytes until they are asked for: a scan needs only a few look-ups. */
export class IndexFile {
  readonly count: number;
  private readonly trees: Buffer | undefined;
  private readonly offsets: Uint32Array;
  private readonly nameStarts: Uint32Array;
  private readonly nameEnds: Uint32Array;
  private names: Buffer;

  /** Throws a `UserError` if the bytes are damaged or of a format that cannot be read. */
  constructor(
    private readonly bytes: Buffer,
    private readonly idSize = 20,
    /** When the index was written. A file modified since, or in the same instant, may differ from its entry. */
    readonly writtenMs = 0,
  ) {
    if (bytes.length < HEADER_SIZE + idSize || bytes.toString('latin1', 0, 4) !== 'DIRC') throw damaged('index');
    const version = bytes.readUInt32BE(4);
    if (version < 2 || version > 4) {
      throw unsupported(`version ${version} of git's index`, 'Run `git update-index --index-version 4`.');
    }
    this.count = bytes.readUInt32BE(8);
    if (this.count * (STAT_SIZE + idSize) > bytes.length) throw damaged('index');
    this.offsets = new Uint32Array(this.count);
    this.nameStarts = new Uint32Array(this.count);
    this.nameEnds = new Uint32Array(this.count);
    this.names = version === 4 ? Buffer.allocUnsafe(bytes.length) : bytes;
    this.trees = this.readExtensions(this.locateEntries(version === 4));
  }

  /** The index in `gitFolder`; an empty one if nothing was ever added. */
  static read(gitFolder: string, idSize: number): IndexFile {
    const file = join(gitFolder, 'index');
    const stats = statOf(file);
    const bytes = stats ? readBytes(file) : IndexFile.emptyBytes(idSize);
    if (!bytes) throw damaged('index');
    return new IndexFile(bytes, idSize, stats?.mtimeMs);
  }

  private static emptyBytes(idSize: number): Buffer {
    return Buffer.from('DIRC\0\0\0\x02'.padEnd(HEADER_SIZE + idSize, '\0'), 'latin1');
  }

  has(path: string): boolean {
    return this.pathAt(this.firstFrom(path)) === path;
  }

  /** Whether some entry's path starts with `prefix`. */
  hasUnder(prefix: string): boolean {
    return this.pathAt(this.firstFrom(prefix))?.startsWith(prefix) ?? false;
  }

  *entriesUnder(prefix: string): Generator<IndexEntry> {
    const { bytes, idSize } = this;
    const timeAt = (at: number): number => bytes.readUInt32BE(at) * 1000 + bytes.readUInt32BE(at + 4) / 1e6;
    for (let entry = this.firstFrom(prefix); ; entry++) {
      const path = this.pathAt(entry);
      if (!path?.startsWith(prefix)) return;
      const at = this.offsets[entry] as number;
      const flagsAt = at + STAT_SIZE + idSize;
      const flags = bytes.readUInt16BE(flagsAt);
      const extended = flags & EXTENDED ? bytes.readUInt16BE(flagsAt + 2) : 0;
      yield {
        path,
        id: bytes.toString('hex', at + STAT_SIZE, flagsAt),
        kind: bytes.readUInt32BE(at + 24) & Mode.kind,
        size: bytes.readUInt32BE(at + 36),
        modifiedMs: timeAt(at + 8),
        changedMs: timeAt(at),
        skipped: (extended & SKIP_WORK_TREE) !== 0 || (flags & ASSUME_UNCHANGED) !== 0,
        unsettled: (flags & STAGE) !== 0 || (extended & INTENT_TO_ADD) !== 0,
      };
    }
  }

  /** By prefix, the tree that each folder's entries make up, where git has noted it since they last changed. */
  treeIds(): Map<string, string> {
    const { trees, idSize } = this;
    const ids = new Map<string, string>();
    /** The folders that still have children to come. */
    const open: { prefix: string; left: number }[] = [];
    for (let at = 0; trees && at < trees.length; ) {
      const nameEnd = trees.indexOf(0, at);
      const counts = /^(-?)\d+ (\d+)\n/.exec(trees.toString('latin1', nameEnd + 1, nameEnd + 32));
      const parent = open.at(-1);
      const prefix = parent ? `${parent.prefix}${trees.toString('utf8', at, nameEnd)}/` : '';
      if (nameEnd < 0 || !counts || prefix.length > MAX_PATH_BYTES) break;
      if (parent && --parent.left === 0) open.pop();
      if (Number(counts[2]) > 0) open.push({ prefix, left: Number(counts[2]) });
      at = nameEnd + 1 + counts[0].length;
      if (counts[1]) continue;
      ids.set(prefix, trees.toString('hex', at, at + idSize));
      at += idSize;
    }
    return ids;
  }

  private pathAt(entry: number): string | undefined {
    return entry < this.count ? this.names.toString('utf8', this.nameStarts[entry], this.nameEnds[entry]) : undefined;
  }

  /** The first entry that does not sort before `path`, in git's order of bytes. */
  private firstFrom(path: string): number {
    const wanted = Buffer.from(path);
    let low = 0;
    let high = this.count;
    while (low < high) {
      const middle = (low + high) >>> 1;
      if (wanted.compare(this.names, this.nameStarts[middle], this.nameEnds[middle]) > 0) low = middle + 1;
      else high = middle;
    }
    return low;
  }

  /** Returns where the entries end. */
  private locateEntries(sharedPrefixes: boolean): number {
    const { bytes, idSize } = this;
    const limit = bytes.length - idSize;
    let at = HEADER_SIZE;
    for (let entry = 0; entry < this.count; entry++) {
      const flagsAt = at + STAT_SIZE + idSize;
      if (flagsAt + 2 >= limit) throw damaged('index');
      const flags = ((bytes[flagsAt] as number) << 8) | (bytes[flagsAt + 1] as number);
      const nameAt = flagsAt + (flags & EXTENDED ? 4 : 2);
      this.offsets[entry] = at;
      if (sharedPrefixes) {
        at = this.expandName(entry, nameAt);
        continue;
      }
      const length = flags & NAME_LENGTH;
      const end = length < NAME_LENGTH ? nameAt + length : bytes.indexOf(0, nameAt);
      if (bytes[end] !== 0) throw damaged('index');
      this.nameStarts[entry] = nameAt;
      this.nameEnds[entry] = end;
      at += (end - at + 8) & ~7;
    }
    if (at > limit) throw damaged('index');
    return at;
  }

  /** Version 4 gives a name as how much to drop from the one before, and what to add. Returns where the entry ends. */
  private expandName(entry: number, start: number): number {
    const { bytes } = this;
    let at = start;
    let dropped = -1;
    for (let byte = 0x80; byte & 0x80 && at < start + 4; ) {
      byte = bytes[at++] ?? 0;
      dropped = (dropped + 1) * 128 + (byte & 0x7f);
    }
    const previousStart = this.nameStarts[entry - 1] ?? 0;
    const nameStart = this.nameEnds[entry - 1] ?? 0;
    const kept = nameStart - previousStart - dropped;
    const end = bytes.indexOf(0, at);
    const nameEnd = nameStart + kept + end - at;
    const swollen = nameEnd - nameStart > MAX_PATH_BYTES || nameEnd > 32 * bytes.length;
    if (kept < 0 || end < 0 || swollen) throw damaged('index');
    if (nameEnd > this.names.length) this.names = Buffer.concat([this.names], nameEnd * 2);
    this.names.copyWithin(nameStart, previousStart, previousStart + kept);
    bytes.copy(this.names, nameStart + kept, at, end);
    this.nameStarts[entry] = nameStart;
    this.nameEnds[entry] = nameEnd;
    return end + 1;
  }

  /** Returns the extension that notes trees' ids. */
  private readExtensions(start: number): Buffer | undefined {
    const { bytes, idSize } = this;
    let trees: Buffer | undefined;
    for (let at = start; at + 8 <= bytes.length - idSize; at += 8 + bytes.readUInt32BE(at + 4)) {
      const name = bytes.toString('latin1', at, at + 4);
      if (name === 'link') throw unsupported('a split index', 'Run `git update-index --no-split-index`.');
      if (name === 'TREE') trees = bytes.subarray(at + 8, at + 8 + bytes.readUInt32BE(at + 4));
    }
    return trees;
  }
}
