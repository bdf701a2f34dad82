import { join, resolve } from 'node:path';
import { UserError } from '../errors.js';
import { namesIn, readBytes, readText } from '../files/read.js';
import { MAX_OBJECT_SIZE } from './delta.js';
import { damaged } from './errors.js';
import { objectIdOf } from './hash.js';
import { type IndexFile, Mode } from './index-file.js';
import { inflate } from './inflate.js';
import { type GitObject, type ObjectType, Pack } from './pack.js';

export interface Commit {
  tree: string;
  /** None at the edge of a shallow clone. */
  parents: string[];
  /** When it was committed, in seconds. */
  time: number;
}

export interface TreeEntry {
  id: string;
  /** One of `Mode`'s kinds, but never a folder. */
  kind: number;
}

const MAX_OBJECT_FOLDERS = 32;
/** As in git. */
const MAX_REPLACEMENT_DEPTH = 5;
/** A few trees that hold each other many times over can stand for billions of files. */
const MAX_TREE_ENTRIES = 3_000_000;
const MAX_TREE_TEXT = 512 * 1024 * 1024;

/** A repository's objects, loose and packed, its alternates' included. Every object is checked against its id. */
export class ObjectStore {
  private readonly packsByStem = new Map<string, Pack>();
  /** What is on disk, listed once for each `reading`: git may repack between two. */
  private listing: { folders: string[]; packs: Pack[]; shallow: Set<string> } | undefined;
  private replaced: Map<string, string> | undefined;
  private depth = 0;

  constructor(
    private readonly commonFolder: string,
    readonly idSize: number,
    private readonly listReplacements: () => Map<string, string> = () => new Map(),
  ) {}

  /** Keeps packs open during `work`, and no longer, so that nothing needs closing and git can delete them. */
  reading<T>(work: () => T): T {
    this.depth++;
    try {
      return work();
    } finally {
      if (--this.depth === 0) {
        for (const pack of this.listing?.packs ?? []) pack.close();
        this.listing = undefined;
        this.replaced = undefined;
      }
    }
  }

  get isShallow(): boolean {
    return this.reading(() => this.list().shallow.size > 0);
  }

  find(id: string): GitObject | undefined {
    if (id.length !== this.idSize * 2 || /[^\da-f]/.test(id)) return undefined;
    return this.reading(() => {
      const { packs, folders } = this.list();
      const places = [
        ...packs.map((pack) => () => pack.find(id)),
        ...folders.map((folder) => () => readLoose(folder, id)),
      ];
      // One damaged pack must not hide a sound copy elsewhere.
      let fault: UserError | undefined;
      for (const look of places) {
        try {
          const object = look();
          if (object && objectIdOf(object.type, object.bytes, this.idSize) === id) return object;
          if (object) fault = damaged(`object ${id.slice(0, 7)}`);
        } catch (error) {
          if (!(error instanceof UserError)) throw error;
          fault = error;
        }
      }
      if (fault) throw fault;
      return undefined;
    });
  }

  /** The object, or the one that `git replace` has put in its place. */
  read(id: string, type: ObjectType): Buffer {
    const object = this.reading(() => this.find(this.replacementOf(id)));
    if (!object) throw missingObject(id);
    if (object.type !== type) throw damaged(`${type} ${id.slice(0, 7)}`);
    return object.bytes;
  }

  idsStartingWith(prefix: string): string[] {
    return this.reading(() => {
      const { packs, folders } = this.list();
      const first = prefix.slice(0, 2);
      const loose = folders.flatMap((folder) => namesIn(join(folder, first)).map((rest) => first + rest));
      const packed = packs.flatMap((pack) => [...pack.idsStartingWith(prefix)]);
      return [...new Set([...loose.filter((id) => id.startsWith(prefix)), ...packed])];
    });
  }

  commit(id: string): Commit {
    return this.reading(() => {
      const bytes = this.read(id, 'commit');
      const end = bytes.indexOf('\n\n');
      const header = bytes.toString('latin1', 0, end < 0 ? bytes.length : end);
      const tree = /^tree ([\da-f]+)/.exec(header)?.[1];
      if (!tree) throw damaged(`commit ${id.slice(0, 7)}`);
      const parents = Array.from(header.matchAll(/\nparent ([\da-f]+)/g), (match) => match[1] as string);
      const time = Number(/\ncommitter [^\n]*> (\d+)/.exec(header)?.[1] ?? 0);
      return { tree, parents: this.list().shallow.has(id) ? [] : parents, time };
    });
  }

  /**
   * The files, links and submodules of a tree that lie below `prefix`, by their paths from there.
   * A folder that `index` notes as unchanged is listed from it, which is far cheaper than reading its trees.
   */
  entriesOf(tree: string, prefix = '', index?: IndexFile): Map<string, TreeEntry> {
    return this.reading(() => {
      const entries = new Map<string, TreeEntry>();
      const waiting = [{ folder: '', id: tree }];
      const parsed = new Map<string, [string, TreeEntry][]>();
      const noted = index?.treeIds();
      let count = 0;
      let text = 0;
      for (let next = waiting.pop(); next; next = waiting.pop()) {
        if (index && noted?.get(next.folder) === next.id) {
          const listed = [...index.entriesUnder(next.folder.length > prefix.length ? next.folder : prefix)];
          // A sparse index may hold the whole folder, or one above it, as a single entry.
          if (listed.length > 0 && listed.every(({ kind, unsettled }) => kind !== Mode.folder && !unsettled)) {
            for (const { path, id, kind } of listed) entries.set(path.slice(prefix.length), { id, kind });
            continue;
          }
        }
        const children = parsed.get(next.id) ?? this.childrenOf(next.id);
        parsed.set(next.id, children);
        for (const [name, entry] of children) {
          const path = next.folder + name;
          text += path.length;
          if (++count > MAX_TREE_ENTRIES || text > MAX_TREE_TEXT) throw damaged(`tree ${tree.slice(0, 7)}`);
          const inside = next.folder.length >= prefix.length;
          if (entry.kind !== Mode.folder) {
            if (inside) entries.set(path.slice(prefix.length), entry);
          } else if (inside || prefix.startsWith(`${path}/`)) waiting.push({ folder: `${path}/`, id: entry.id });
        }
      }
      return entries;
    });
  }

  private replacementOf(original: string): string {
    this.replaced ??= this.listReplacements();
    let id = original;
    for (let depth = 0; depth < MAX_REPLACEMENT_DEPTH; depth++) id = this.replaced.get(id) ?? id;
    return id;
  }

  private childrenOf(tree: string): [string, TreeEntry][] {
    const bytes = this.read(tree, 'tree');
    const children: [string, TreeEntry][] = [];
    for (let at = 0; at < bytes.length; ) {
      const space = bytes.indexOf(0x20, at);
      const nameEnd = bytes.indexOf(0, space + 1);
      const end = nameEnd + 1 + this.idSize;
      const name = bytes.toString('utf8', space + 1, nameEnd);
      if (space < 0 || nameEnd < 0 || end > bytes.length || /^\.{0,2}$|\//.test(name)) {
        throw damaged(`tree ${tree.slice(0, 7)}`);
      }
      const kind = Number.parseInt(bytes.toString('latin1', at, space), 8) & Mode.kind;
      children.push([name, { id: bytes.toString('hex', nameEnd + 1, end), kind }]);
      at = end;
    }
    return children;
  }

  private list(): NonNullable<ObjectStore['listing']> {
    if (this.listing) return this.listing;
    const folders = new Set([join(this.commonFolder, 'objects')]);
    for (const folder of folders) {
      for (const line of readText(join(folder, 'info', 'alternates'))?.split(/\r?\n/) ?? []) {
        if (line && !line.startsWith('#') && folders.size < MAX_OBJECT_FOLDERS) folders.add(resolve(folder, line));
      }
    }
    const stems = new Set([...folders].flatMap(packStemsIn));
    for (const stem of this.packsByStem.keys()) if (!stems.has(stem)) this.packsByStem.delete(stem);
    for (const stem of stems) if (!this.packsByStem.has(stem)) this.packsByStem.set(stem, new Pack(stem, this.idSize));
    const shallow = new Set(readText(join(this.commonFolder, 'shallow'))?.match(/[\da-f]+/g));
    this.listing = { folders: [...folders], packs: [...this.packsByStem.values()], shallow };
    return this.listing;
  }
}

export function missingObject(id: string): UserError {
  return new UserError(
    'missing-git-object',
    `Git's object ${id.slice(0, 7)} is not in this clone, which may be partial or shallow.`,
    'Fetch it (`git fetch --unshallow`, or `git diff` against that revision in a partial clone).',
  );
}

function packStemsIn(folder: string): string[] {
  const names = new Set(namesIn(join(folder, 'pack')));
  const stems = [...names].filter((name) => name.endsWith('.idx')).map((name) => name.slice(0, -'.idx'.length));
  return stems.filter((stem) => names.has(`${stem}.pack`)).map((stem) => join(folder, 'pack', stem));
}

function readLoose(folder: string, id: string): GitObject | undefined {
  const packed = readBytes(join(folder, id.slice(0, 2), id.slice(2)), { maxSize: MAX_OBJECT_SIZE });
  if (!packed) return undefined;
  const what = `object ${id.slice(0, 7)}`;
  // Deflate shrinks nothing by more than 1,032 to 1.
  const bytes = inflate(packed, Math.min(packed.length * 1032, MAX_OBJECT_SIZE), what);
  const header = /^(commit|tree|blob|tag) \d+\0/.exec(bytes.toString('latin1', 0, 32));
  if (!header) throw damaged(what);
  return { type: header[1] as ObjectType, bytes: bytes.subarray(header[0].length) };
}
