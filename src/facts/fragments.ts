// What one file says about routes and bridges. Fragments are joined across files afterwards, by the ids in them.
import type { Access, EdgeKind, SymbolAddress, SymbolKind } from './graph.js';

/** Stands for a part of a path that cannot be known. */
export const UNKNOWN_PART = '{?}';

/** Stands for a value that a `setting` fragment gives, or else `fallback`. */
export const settingPart = (key: string, fallback = UNKNOWN_PART): string => `⟦${key}|${fallback}⟧`;
export const SETTING_PART = /⟦([^|⟧]*)\|([^⟧]*)⟧/g;

/** Stands, at the start of a URL, for the path of the route with this name. */
export const namedPart = (name: string): string => `⟬${name}⟭`;
export const NAMED_PART = /^⟬([^⟭]*)⟭/;

/** Where a route's name takes the namespaces above it, if that is not at its start. */
export const NAMESPACE_PART = '⟡';

/**
 * Stands for what a caller supplies, or else `fallback`. The key is a parameter's position (`0`), one of its
 * fields (`1.method`), or a field of the receiver (`.resource`).
 */
export const openPart = (key: string, fallback = UNKNOWN_PART): string => `⟪${key}|${fallback}⟫`;
export const OPEN_PART = /⟪([^|⟫]*)\|([^⟫]*)⟫/g;

/** Stands for any one of several texts, none of which holds a choice. */
export const choicePart = (options: readonly string[]): string => `⟮${options.join(CHOICE_SEPARATOR)}⟯`;
export const CHOICE_PART = /⟮([^⟯]*)⟯/;
export const CHOICE_SEPARATOR = '¦';

/** The texts of a call's arguments, by the keys of open parts. */
export type Arguments = Record<string, string>;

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
  /** What code may call it by, without the namespaces of the routers above. */
  names?: string[];
  /** The file that declares it. */
  source: string;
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
  /** Goes before the names of the child's routes, with its separator. The child's own holds too. */
  namespace?: string;
  /** The prefix replaces the child's own. */
  replaces?: boolean;
  /** The prefix is joined without a slash. */
  isRaw?: boolean;
  /** It holds only if nothing else mounts the child. */
  isWeak?: boolean;
  /** The prefix applies only if this setting exists. */
  when?: string;
}

export interface RequestSite<Target> extends Place {
  from: Target;
  /** The file in which it stands. */
  source: string;
  /** The class in which it stands and its ancestors, nearest first, if their fields may supply parts of a URL. */
  classes?: string[];
}

export interface RequestFragment<Target> extends RequestSite<Target> {
  kind: 'request';
  rule: string;
  /** `ANY` for a mention of a route that says no method. */
  method: string;
  url: string;
}

/** A call of a function of the project that may make a request with what it is given. */
export interface WrapperCallFragment<Target> extends RequestSite<Target> {
  kind: 'wrapper-call';
  callee: Target;
  args: Arguments;
  /** The object that it is called on: the caller's own, or one of these classes, made with these arguments. */
  receiver?: 'self' | { classes: string[]; args: Arguments };
}

/** What a client's class puts in its fields, and passes to its base, in terms of its constructor's parameters. */
export interface FieldsFragment {
  kind: 'fields';
  classes: string[];
  fields: Record<string, string>;
  superArgs?: Arguments;
}

/** The surest first: the table's name is written; a convention gives it; or it does if the class has a table at all. */
export const MODEL_BASES = ['named', 'convention', 'perhaps'] as const;

/** A class whose instances are the rows of a table, which is spelled in one of these ways. */
export interface ModelFragment<Target> extends Place {
  kind: 'model';
  model: Target;
  name: string;
  tables: string[];
  source: string;
  basis: (typeof MODEL_BASES)[number];
}

/** Reads or writes the table of this name, that of the first of `models` that has one, or else its caller's. */
export interface TableUseFragment<Target> extends Place {
  kind: 'table-use';
  rule: string;
  from: Target;
  access: Access;
  table?: string;
  /** The table exists although nothing else names it. */
  declares?: boolean;
  models?: Target[];
}

export type Fragment<Target = SymbolAddress> =
  | RouteFragment<Target>
  | MountFragment<Target>
  /** A prefix that a router gives to all its routes, but for the paths in `except`. */
  | { kind: 'prefix'; router: string; prefix: string; except?: string[]; namespace?: string }
  /** Middleware for a router's routes below `path`. */
  | { kind: 'middleware'; router: string; path: string; targets: Target[] }
  | { kind: 'setting'; key: string; value: string }
  /** Whatever sends on some channels reaches whatever receives on one of them. */
  | ({ kind: 'send'; rule: string; channels: string[]; from: Target; edge?: 'dispatches' } & Place)
  /** A function that a framework makes from a name and a block. It becomes a symbol, and receives on `channel`. */
  | ({ kind: 'function'; name: string; owner: string; channel: string; calls: Target[] } & Place)
  | { kind: 'receive'; channel: string; targets: Target[] }
  /** Whatever is sent on `channel` is sent on `onward` too: a queue that is bound to an exchange. */
  | { kind: 'relay'; channel: string; onward: string }
  /** A sender that knows its receivers. */
  | ({ kind: 'link'; rule: string; from: Target; targets: Target[]; edge?: 'renders' | 'references' } & Place)
  /** A link to the route with this name, by the first of `methods` that it answers; with none, by any. */
  | ({ kind: 'route-link'; name: string; methods: string[]; from: Target; source: string } & Place)
  /** A statement of a schema or a migration, in the file `source`, which runs on for `lines` more lines. */
  | ({ kind: 'table'; name: string; how: 'create' | 'drop'; source: string; lines: number } & Place)
  | ModelFragment<Target>
  /** A call of a generic repository that is for the first of `models` with a table or, without them, for its caller's. */
  | ({ kind: 'repository-call'; from: Target; callee: Target; models?: Target[] } & Place)
  | TableUseFragment<Target>
  | RequestFragment<Target>
  | WrapperCallFragment<Target>
  | FieldsFragment;

export interface ComposedSymbol extends Place {
  /** Position of its file among those whose fragments were composed. */
  file: number;
  kind: SymbolKind;
  name: string;
  qualifiedName: string;
  endLine?: number;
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
/** And that of each entry that brings in other routes, with their place, their prefix and that of their names. */
export const ROUTE_IMPORT = 'routing import';
