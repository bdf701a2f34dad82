import type { SyntaxNode } from '../../extract/syntax.js';
import type { FactsBuilder } from '../../facts/builder.js';
import { self } from '../../facts/expressions.js';
import type { Decl, Draft, Expr } from '../../facts/vocabulary.js';
import type { Operator } from './rules.js';

/** The parameter, and the label, of a method's block. */
export const BLOCK = '&';

/** The whole name of a class or a module, which is also that of the package holding its constants. */
export function wholeName(type: Decl): string {
  return type.parent?.name ? `${type.parent.name}.${type.name}` : type.name;
}

/** The state of one file's walk. */
export class Walk {
  /** The class or module being walked, and the method. */
  type: Draft | undefined;
  method: Draft | undefined;
  /** Whether `self` is the class rather than an instance. */
  isStatic = true;
  /** What `self` is in a block that a library runs on another object. */
  receiver: Expr | undefined;
  /** Flags for the next `def`: after `private`, or inside `class << self`. */
  defaults = 0;
  /** Locals of the scopes outside this depth are out of sight. */
  depth = 1;
  readonly variables = new Map<Draft, Map<string, Draft>>();
  private readonly packages = new Map<Draft, Map<string, Draft>>();

  constructor(
    readonly facts: FactsBuilder,
    /** The top level of a template runs on an object, which has instance variables. */
    readonly isTemplate = false,
  ) {}

  get self(): Expr {
    if (this.receiver) return this.receiver;
    return this.type ? self(this.type, this.isStatic) : this.facts.operator<Operator>('main');
  }

  local(name: string): Expr | undefined {
    return this.facts.locals.find(name, this.depth);
  }

  /** The package of this name, opened in the current class. */
  package(name: string): Draft {
    const holder = this.type ?? this.facts.file;
    const opened = this.packages.get(holder) ?? new Map<string, Draft>();
    const found = opened.get(name) ?? this.facts.within(holder, () => this.facts.package(name));
    this.packages.set(holder, opened.set(name, found));
    return found;
  }

  /** Runs `walk` with some of the state changed. */
  with<T>(
    changes: Partial<Pick<Walk, 'type' | 'method' | 'isStatic' | 'defaults' | 'depth' | 'receiver'>>,
    walk: () => T,
  ): T {
    const { type, method, isStatic, defaults, depth, receiver } = this;
    Object.assign(this, changes);
    const result = walk();
    Object.assign(this, { type, method, isStatic, defaults, depth, receiver });
    return result;
  }
}

/** The text of a symbol, or of a string that has nothing interpolated. */
export function wordOf(node: SyntaxNode | undefined): string | undefined {
  if (node?.type === 'simple_symbol' || node?.type === 'hash_key_symbol') return node.text.replace(/^:/, '');
  const isString = /^(string|bare_string|bare_symbol|delimited_symbol)$/.test(node?.type ?? '');
  return isString && !node?.find('interpolation') ? (node?.first?.text ?? '') : undefined;
}
