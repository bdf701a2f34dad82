import type { Parse, SyntaxNode } from '../../extract/syntax.js';
import type { FactsBuilder, Site } from '../../facts/builder.js';
import { draftOf } from '../../facts/builder.js';
import { DeclFlag, type Draft, type Expr, isNamespace, UNKNOWN_EXPR } from '../../facts/vocabulary.js';

/** The state of one file's walk. */
export class Walk {
  /** What `this` and `super` mean here. */
  self: Expr = UNKNOWN_EXPR;
  /** The depth of locals at which declarations are members of the scope, and at which `var` binds. */
  memberDepth = 1;
  functionDepth = 1;
  /** The flags of a member that is not marked `export`. */
  unexported: number = DeclFlag.Hidden;
  /** A value of the type that the current function is expected to return. */
  expectedResult: Expr | undefined;
  /** Whether members of anonymous types are symbols. They are not in comments, nor outside named types. */
  typeMembers: 'all' | 'callable' | 'none' = 'callable';
  /** Whether a path such as `this.a` has been narrowed: until then, looking paths up is wasted. */
  hasNarrowedPaths = false;
  readonly hoisted = new Map<SyntaxNode, Draft>();
  /** Calls that may be type guards. */
  readonly tests = new Map<SyntaxNode, Expr>();
  /** Locals and variables whose type is whatever is assigned to them. */
  readonly untyped = new Set<Expr | Draft>();
  /** Top-level names that a later statement exports. */
  readonly exportedNames = new Set<string>();
  /** For a framework whose decorators hold code, which is lowered afterwards. */
  readonly classDecorators: [type: Draft, decorator: SyntaxNode][] = [];
  private readonly indexes = new Map<Draft, { seen: number; byName: Map<string, Draft[]> }>();

  constructor(
    readonly facts: FactsBuilder,
    readonly isJavaScript: boolean,
    /** Parses the types in JSDoc comments, where the file has any. */
    readonly parseType: Parse | undefined,
  ) {}

  /** Whether a declaration here is a member of a file or a namespace, rather than a local. */
  get atTop(): boolean {
    return this.facts.locals.depth === this.memberDepth && isNamespace(this.facts.scope);
  }

  /** The members that `container` has so far under `name`. */
  membersNamed(container: Draft, name: string): readonly Draft[] {
    const index = this.indexes.get(container) ?? { seen: 0, byName: new Map<string, Draft[]>() };
    this.indexes.set(container, index);
    for (const member of container.members.slice(index.seen))
      index.byName.set(member.name, [...(index.byName.get(member.name) ?? []), member]);
    index.seen = container.members.length;
    return index.byName.get(name) ?? [];
  }

  /** The function, class, variable or object literal of this file that a name stands for. */
  declNamed(name: string): Draft | undefined {
    const bound = this.facts.locals.find(name);
    if (bound) return draftOf((bound.kind === 'local' ? bound.operands : [bound]).find(({ kind }) => kind === 'decl'));
    for (let scope: Draft | undefined = this.facts.scope; scope; scope = scope.parent) {
      const isValue = (decl: Draft): boolean =>
        decl.kind !== 'alias' && decl.kind !== 'interface' && decl.kind !== 'type' && !decl.has(DeclFlag.ExportOnly);
      const found = isNamespace(scope) ? this.membersNamed(scope, name).find(isValue) : undefined;
      if (found) return found;
    }
    return undefined;
  }
}

const FUNCTION_NODES = new Set(['arrow_function', 'function_expression', 'generator_function']);
const WRAPPER_NODES = new Set([
  'parenthesized_expression',
  'as_expression',
  'satisfies_expression',
  'non_null_expression',
]);

export function unwrapped(node: SyntaxNode | undefined): SyntaxNode | undefined {
  let inner = node;
  while (inner && WRAPPER_NODES.has(inner.type)) inner = inner.first;
  return inner;
}

/** The function literal that `node` is, parentheses and casts aside. */
export function functionIn(node: SyntaxNode | undefined): SyntaxNode | undefined {
  const inner = unwrapped(node);
  return inner && FUNCTION_NODES.has(inner.type) ? inner : undefined;
}

/** The statement that a declaration's doc comment stands above. */
export function outermost(node: SyntaxNode): SyntaxNode {
  let outer = node;
  for (let up = outer.parent; up; up = up.parent) {
    const isSole =
      (up.type === 'lexical_declaration' || up.type === 'variable_declaration') && up.children.length === 1;
    if (
      !isSole &&
      up.type !== 'export_statement' &&
      up.type !== 'ambient_declaration' &&
      up.type !== 'expression_statement'
    )
      break;
    outer = up;
  }
  return outer;
}

/** `code` is the function or class whose body ends the signature. */
export function siteOf(name: SyntaxNode, declaration: SyntaxNode, code: SyntaxNode | undefined = declaration): Site {
  return { name, whole: outermost(declaration), headEnd: code.get('body')?.start ?? code.end };
}

export function stringOf(node: SyntaxNode | undefined): string | undefined {
  const isPlain = node?.type === 'string' || (node?.type === 'template_string' && !node.find('template_substitution'));
  if (!node || !isPlain) return undefined;
  const written = node.text.slice(1, -1);
  // Only a backslash or a quote is ever escaped in a path or a key.
  return written.includes('\\') ? written.replace(/\\([\\'"`/])/g, '$1') : written;
}

/** The name of a property, however it is written. A computed one keeps its brackets. */
export function keyOf(node: SyntaxNode): string {
  return stringOf(node.type === 'computed_property_name' ? node.first : node) ?? node.text.slice(0, 80);
}
