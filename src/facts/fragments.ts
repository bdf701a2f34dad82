// What one file says about routes and bridges. Fragments are joined across files afterwards, by the ids in them.
import type { Access, EdgeKind, SymbolAddress, SymbolKind } from './graph.js';

/** Stands for a part of a path that cannot be known. */
export const UNKNOWN_PART = '{?}';

/** Stands for a value that a `setting` fragment gives, or else `fallback`. */
export const settingPart = (key: string, fallback = UNKNOWN_PART): string => `⟦${key}|${fallback}⟧`;
export const SETTING_PART = /⟦([^|⟧]*)\|([^⟧]*)⟧/g;

export interface Router {
  id: string;
  /** What it is if nothing mounts it: an application, a router at an unknown prefix, or no router at all. */
  alone: 'root' | 'unknown' | 'nothing';
}

export interface Place {
  line: number;
  column: number;
}

export interface RouteFragment<Target> extends Place {
  kind: 'route';
  rule: string;
  router: Router;
  methods: string[];
  path: string;
  handlers: Target[];
  /** What an inline handler calls, and what else runs for this route alone. */
  calls: Target[];
  middleware: Target[];
}

export interface MountFragment<Target> {
  kind: 'mount';
  parent: Router;
  child: string;
  prefix: string;
  middleware?: Target[];
  /** The prefix replaces the child's own. */
  replaces?: boolean;
  /** The prefix is joined without a slash. */
  isRaw?: boolean;
  /** It holds only if nothing else mounts the child. */
  isWeak?: boolean;
  /** The prefix applies only if this setting exists. */
  when?: string;
}

export type Fragment<Target = SymbolAddress> =
  | RouteFragment<Target>
  | MountFragment<Target>
  /** A prefix that a router gives to all its routes, but for the paths in `except`. */
  | { kind: 'prefix'; router: string; prefix: string; except?: string[] }
  /** Middleware for a router's routes below `path`. */
  | { kind: 'middleware'; router: string; path: string; targets: Target[] }
  | { kind: 'setting'; key: string; value: string }
  /** Whatever sends on a channel reaches whatever receives on it. */
  | ({ kind: 'send'; rule: string; channel: string; from: Target; edge?: 'dispatches' } & Place)
  /** A function that a framework makes from a name and a block. It becomes a symbol, and receives on `channel`. */
  | ({ kind: 'function'; name: string; owner: string; channel: string; calls: Target[] } & Place)
  | { kind: 'receive'; channel: string; targets: Target[] }
  | ({ kind: 'request'; method: string; url: string; from: Target } & Place);

export interface ComposedSymbol extends Place {
  /** Position of its file among those whose fragments were composed. */
  file: number;
  kind: SymbolKind;
  name: string;
  qualifiedName: string;
}

/** What all fragments come to. An end of an edge is a stored symbol's id, or one of the new symbols. */
export interface Composition {
  symbols: ComposedSymbol[];
  edges: (Place & {
    file: number;
    kind: EdgeKind;
    from: number | ComposedSymbol;
    to: number | ComposedSymbol;
    rule: string;
    access?: Access;
  })[];
}

/** The name under which each entry of a routing file is called. */
export const ROUTE_ENTRY = 'routing entry';
