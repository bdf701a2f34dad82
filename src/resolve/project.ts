// The one door through which the resolver sees other files. Every look-up records its key, hit or miss.

import { decodeSummary } from '../facts/decode.js';
import { contributionKey, hashText, presenceKey, providersKey, wideHash } from '../facts/keys.js';
import {
  baseNameKey,
  CONSTRUCTOR_LIST,
  familyKey,
  fileKey,
  folderKey,
  MANIFEST_DATA,
  MEMBER_LIST,
  packageKey,
  treeKey,
} from '../facts/published.js';
import type { Decl, DecodedUnit, Draft, Unit } from '../facts/vocabulary.js';
import { isPrelude } from '../facts/vocabulary.js';
import type { Project } from './api.js';
import type { Tracker } from './tracker.js';
import type { Workspace } from './workspace.js';

/** Decoded summaries are dropped past this many declarations and expressions, about half a gigabyte. */
const MOST_OBJECTS = 2_000_000;
/** Up to here, a search through a list beats a table. */
const SHORT_LIST = 8;
const NONE: readonly never[] = [];

export interface Family {
  name: string;
  preludes(): DecodedUnit[];
}

/** Only here are a decoded declaration's members and bucket in reach. */
const draftOf = (decl: Decl): Draft => decl as Draft;

export class RecordingProject implements Project {
  private readonly units = new Map<string, DecodedUnit | undefined>();
  private readonly providers = new Map<number, string[]>();
  private readonly preludePackages = new Map<DecodedUnit, ReadonlySet<string>>();
  private visited: DecodedUnit | undefined = undefined;
  private objects = 0;
  /** One name is looked up in many containers in a row. */
  private lastName: string | undefined;
  private lastHash = 0;

  constructor(
    private readonly workspace: Workspace,
    private readonly tracker: Tracker,
    /** By the name of a language. */
    private readonly families: ReadonlyMap<string, Family>,
  ) {}

  invalidate(paths: Iterable<string>): void {
    for (const path of paths) this.units.delete(path);
    this.providers.clear();
    this.tracker.forget();
  }

  /** Between files: no result depends on what is cached. */
  relieveMemory(): boolean {
    if (this.objects < MOST_OBJECTS) return false;
    this.objects = 0;
    this.invalidate([...this.units.keys()]);
    return true;
  }

  /** Records nothing: for paths that a recorded look-up gave. */
  private unit(path: string): DecodedUnit | undefined {
    if (this.units.has(path)) return this.units.get(path);
    const unit = this.visited?.path === path ? this.visited : this.decode(path);
    this.units.set(path, unit);
    if (unit) this.objects += unit.decls.length + unit.exprs.length;
    return unit;
  }

  /**
   * Hands `resolve` the summary of the file that it resolves. Other files will need little of what it works out there,
   * so that is let go while it is young and cheap to collect. So is the summary, unless a look-up has led to it.
   */
  visit<T>(path: string, resolve: (unit: DecodedUnit) => T): T | undefined {
    const unit = this.units.get(path) ?? this.decode(path);
    if (!unit) return undefined;
    this.visited = unit;
    const result = resolve(unit);
    this.visited = undefined;
    for (const expr of unit.exprs) expr.cache = expr.callCache = expr.calleeCache = undefined;
    return result;
  }

  hasFile(path: string): boolean {
    return this.isProvided(fileKey(path));
  }

  hasFolder(folder: string): boolean {
    return folder === '' || this.isProvided(treeKey(folder));
  }

  file(path: string): Decl | undefined {
    const unit = this.hasFile(path) ? this.unit(path) : undefined;
    // A manifest is no symbol.
    return unit && unit.file.symbol >= 0 ? this.touch(unit.file) : undefined;
  }

  filesNamed(baseName: string): readonly string[] {
    return this.providersOf(baseNameKey(baseName));
  }

  filesIn(folder: string): readonly string[] {
    return this.providersOf(folderKey(folder));
  }

  publishers(from: Unit, key: string): readonly string[] {
    return this.providersOf(familyKey(this.familyOf(from).name, key));
  }

  manifest<T>(path: string): T | undefined {
    const unit = this.hasFile(path) ? this.unit(path) : undefined;
    if (unit) this.tracker.ask(contributionKey(unit.pathHash, hashText(MANIFEST_DATA)));
    return unit?.data as T | undefined;
  }

  /** The project's declarations under `key`, in order of path, and then the preludes'. */
  published(from: Unit, key: string): Decl[] {
    const found: Decl[] = [];
    for (const unit of [...this.publishers(from, key).map((path) => this.unit(path)), ...this.preludes(from)]) {
      if (!unit) continue;
      if (!isPrelude(unit)) this.tracker.ask(contributionKey(unit.pathHash, hashText(key)));
      for (const decl of unit.published.get(key) ?? NONE) found.push(this.touch(decl));
    }
    return found;
  }

  hasPackage(from: Unit, name: string): boolean {
    return (
      this.isProvided(familyKey(this.familyOf(from).name, packageKey(name))) ||
      this.preludes(from).some((prelude) => this.packagesOf(prelude).has(name))
    );
  }

  /** Those of `from`'s own language first. */
  preludes(from: Unit): DecodedUnit[] {
    return this.familyOf(from).preludes();
  }

  members(container: Decl, name: string): readonly Decl[] {
    if (draftOf(container).bucket !== 0 && !isPrelude(container.unit)) {
      if (name !== this.lastName) {
        this.lastName = name;
        this.lastHash = hashText(name) || 1;
      }
      this.tracker.ask(contributionKey(container.unit.pathHash, this.lastHash));
    }
    const { members } = draftOf(container);
    if (members.length > SHORT_LIST) return this.tableOf(container).get(name) ?? NONE;
    let found: Decl[] | undefined;
    for (let at = 0; at < members.length; at++) {
      const member = members[at] as Decl;
      if (member.name === name) found = found ? [...found, member] : [member];
    }
    return found ?? NONE;
  }

  memberNames(container: Decl): Set<string> {
    return new Set(this.listed(container).map(({ name }) => name));
  }

  allMembers(container: Decl): readonly Decl[] {
    for (const member of draftOf(container).members) this.touch(member);
    return this.listed(container);
  }

  private listed(container: Decl): readonly Decl[] {
    if (draftOf(container).bucket !== 0)
      this.tracker.ask(contributionKey(container.unit.pathHash, hashText(MEMBER_LIST, draftOf(container).bucket)));
    return draftOf(container).members;
  }

  constructors(container: Decl): readonly Decl[] {
    if (draftOf(container).bucket !== 0)
      this.tracker.ask(contributionKey(container.unit.pathHash, hashText(CONSTRUCTOR_LIST, draftOf(container).bucket)));
    return draftOf(container)
      .members.filter((member) => member.kind === 'constructor')
      .map((member) => this.touch(member));
  }

  touch(decl: Decl): Decl {
    if (draftOf(decl).bucket !== 0 && !isPrelude(decl.unit))
      this.tracker.ask(contributionKey(decl.unit.pathHash, draftOf(decl).bucket));
    return decl;
  }

  identityOf(decl: Decl): string | undefined {
    const { bucket, unit } = draftOf(this.touch(decl));
    if (bucket === 0) return undefined;
    return `${unit.path}#${bucket}.${this.filedUnder(unit as DecodedUnit, bucket).indexOf(decl)}`;
  }

  identified(identity: string): Decl | undefined {
    const mark = identity.lastIndexOf('#');
    const path = identity.slice(0, mark);
    const [bucket = 0, position = 0] = identity
      .slice(mark + 1)
      .split('.')
      .map(Number);
    const unit = Number.isNaN(bucket) ? undefined : this.unit(path);
    if (unit) this.tracker.ask(contributionKey(unit.pathHash, bucket));
    return unit && this.filedUnder(unit, bucket)[position];
  }

  /** In the order in which the bucket's hash covers them. */
  private filedUnder(unit: DecodedUnit, bucket: number): readonly Decl[] {
    let table = unit.byBucket;
    if (!table) {
      table = new Map();
      for (const decl of unit.decls) {
        const list = table.get(decl.bucket);
        if (list) list.push(decl);
        else table.set(decl.bucket, [decl]);
      }
      unit.byBucket = table;
    }
    return table.get(bucket) ?? NONE;
  }

  private decode(path: string): DecodedUnit | undefined {
    const bytes = this.workspace.summary(path);
    return bytes && decodeSummary(path, bytes);
  }

  /** The packages that a prelude declares, and those above them. */
  private packagesOf(prelude: DecodedUnit): ReadonlySet<string> {
    let names = this.preludePackages.get(prelude);
    if (!names) {
      const paths = prelude.decls.filter(({ kind }) => kind === 'package').map(({ name }) => name.split('.'));
      names = new Set(paths.flatMap((parts) => parts.map((_, last) => parts.slice(0, last + 1).join('.'))));
      this.preludePackages.set(prelude, names);
    }
    return names;
  }

  private tableOf(container: Decl): Map<string, Decl[]> {
    let table = draftOf(container).byName;
    if (!table) {
      table = new Map();
      for (const member of draftOf(container).members) {
        const list = table.get(member.name);
        if (list) list.push(member);
        else table.set(member.name, [member]);
      }
      draftOf(container).byName = table;
    }
    return table;
  }

  private familyOf(unit: Unit): Family {
    return this.families.get(unit.language) as Family;
  }

  private isProvided(key: string): boolean {
    const hash = wideHash(key);
    this.tracker.ask(presenceKey(hash));
    return this.cachedProviders(hash).length > 0;
  }

  private providersOf(key: string): string[] {
    const hash = wideHash(key);
    this.tracker.ask(providersKey(hash));
    return this.cachedProviders(hash);
  }

  private cachedProviders(hash: number): string[] {
    let paths = this.providers.get(hash);
    if (!paths) {
      const found = this.workspace.providers(hash);
      paths = found.length > 1 ? [...found].sort() : found;
      this.providers.set(hash, paths);
    }
    return paths;
  }
}
