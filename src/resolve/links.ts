import type { Place } from '../facts/fragments.js';
import type {
  Access,
  EdgeKind,
  EdgeRecord,
  SymbolAddress,
  UnresolvedReason,
  UnresolvedRecord,
} from '../facts/graph.js';
import { encodeOutside, type OutsideRole, type OutsideSite } from '../facts/outside.js';
import type { Decl, Reference, Unit } from '../facts/vocabulary.js';
import { isPrelude } from '../facts/vocabulary.js';
import type { Links } from './api.js';
import type { Engine } from './engine.js';
import { principalOf } from './hierarchy.js';
import type { Type } from './types.js';
import type { ResolvedFile } from './workspace.js';

/** A dot ends the first word, unless it stands in a host's name before a path. */
const FIRST_WORD = /^([\w.@-]+\/)*[^.(]*/;

const same = (a: SymbolAddress, b: SymbolAddress): boolean => a.symbol === b.symbol && a.path === b.path;

/** Collects one file's edges, a site at a time. A site's edges are `inferred` if anything on the way to them was. */
export class FileLinks implements Links {
  readonly undecided = new Map<Reference, SymbolAddress[]>();
  private readonly origins: string[] = [];
  private firstWords: ReadonlySet<string> | undefined = undefined;
  private readonly edges: EdgeRecord[] = [];
  private readonly unresolved: UnresolvedRecord[] = [];
  private readonly merged = new Map<number, SymbolAddress>();
  private readonly outsideSites: OutsideSite[] = [];
  private place: Place & { access?: Access } = { line: 0, column: 0 };
  private from = 0;
  private siteStart = 0;

  constructor(
    private readonly resolver: Engine,
    private readonly unit: Unit,
  ) {}

  /** Runs the work for the site at `place`, inside the symbol `from`. False if it was given up as too deep. */
  at(place: Place & { access?: Access }, from: number, work: () => void): boolean {
    this.place = place;
    this.from = from;
    this.siteStart = this.edges.length;
    const done = this.resolver.tracker.site(work);
    if (!done) this.edges.length = this.siteStart;
    else if (done.inferredBy) {
      for (const edge of this.edges.slice(this.siteStart))
        Object.assign(edge, {
          confidence: 'inferred',
          rule: edge.rule.startsWith('holds-') ? edge.rule : done.inferredBy,
        });
    }
    return done !== undefined;
  }

  canonical(decl: Decl): Decl {
    return this.resolver.rules(decl).canonical?.(this.resolver, decl) ?? principalOf(this.resolver, decl);
  }

  addressOf(decl: Decl): SymbolAddress | undefined {
    if (isPrelude(decl.unit)) return undefined;
    const { unit, symbol } = this.resolver.project.touch(this.canonical(decl));
    return symbol < 0 || isPrelude(unit) ? undefined : { path: unit.path, symbol };
  }

  symbolAt(position: number): SymbolAddress {
    return this.merged.get(position) ?? { path: this.unit.path, symbol: position };
  }

  add(kind: EdgeKind, target: Decl, rule: string, source?: Decl, isInferred = false): boolean {
    const to = this.addressOf(target);
    const from = source ? this.addressOf(source) : this.symbolAt(this.from);
    if (!to || !from) return false;
    for (let i = this.siteStart; i < this.edges.length; i++) {
      const edge = this.edges[i] as EdgeRecord;
      if (edge.kind === kind && same(edge.to, to) && same(edge.from, from)) return true;
    }
    const { line, column, access } = this.place;
    if (kind !== 'dispatches' || !same(from, to))
      this.edges.push({ kind, from, to, line, column, confidence: isInferred ? 'inferred' : 'exact', rule, access });
    return true;
  }

  get outside(): ReadonlySet<string> {
    this.firstWords ??= new Set(Array.from(new Set(this.origins), (origin) => FIRST_WORD.exec(origin)?.[0] ?? ''));
    return this.firstWords;
  }

  /** Notes the site if `type` is a library's. What only came out of one could be anything, and stays unresolved. */
  noteOutside(role: OutsideRole, type: Type): void {
    if (type.tag !== 'external') return;
    this.origins.push(type.origin);
    if (!type.isOpaque) this.noteOrigin(role, type.origin);
  }

  /** Notes that the site means `target`, which is no symbol: a prelude's, or one of the project's own. */
  noteUnlinked(role: OutsideRole, target: Decl): void {
    const owner = target.parent?.name ? `${target.parent.name}.` : '';
    this.noteOrigin(role, isPrelude(target.unit) ? owner + target.name : '');
  }

  noteOrigin(role: OutsideRole, origin: string): void {
    this.outsideSites.push({ role, origin, line: this.place.line, column: this.place.column });
  }

  settleOutside({ line, column }: Place, origin: string): void {
    const at = this.unresolved.findIndex((site) => site.line === line && site.column === column);
    if (at < 0) return;
    this.unresolved.splice(at, 1);
    this.outsideSites.push({ role: 'call', origin, line, column });
  }

  /** Corrects what the current site does to its target. */
  useAs(access: Access): void {
    this.place = { line: this.place.line, column: this.place.column, access };
  }

  /** How many edges the current site has. */
  get count(): number {
    return this.edges.length - this.siteStart;
  }

  miss(kind: EdgeKind, name: string, reason: UnresolvedReason): void {
    this.unresolved.push({ kind, from: this.from, name, line: this.place.line, column: this.place.column, reason });
  }

  missAt({ line, column }: Place, from: number, name: string): void {
    this.unresolved.push({ kind: 'references', from, name, line, column, reason: 'computed' });
  }

  /** Leaves the current site, which is `call`, for the flow of values to decide. */
  leaveOpen(call: Reference): void {
    this.undecided.set(
      call,
      this.edges.slice(this.siteStart).map(({ to }) => to),
    );
  }

  /** Notes it if `decl` only declares a symbol that stands elsewhere. */
  merge(decl: Decl): void {
    const into = this.addressOf(decl);
    if (into && (into.path !== this.unit.path || into.symbol !== decl.symbol)) this.merged.set(decl.symbol, into);
  }

  finish(): Omit<ResolvedFile, 'dependencies' | 'fragments'> {
    return {
      edges: this.edges,
      unresolved: this.unresolved,
      outside: this.outsideSites.length > 0 ? encodeOutside(this.outsideSites) : undefined,
      merged: Array.from(this.merged, ([symbol, into]) => ({ symbol, into })),
    };
  }
}
