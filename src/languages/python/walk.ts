import type { SyntaxNode } from '../../extract/syntax.js';
import type { FactsBuilder } from '../../facts/builder.js';
import { DeclFlag, type Draft, type Expr } from '../../facts/vocabulary.js';

/** The state of one file's walk. */
export class Walk {
  /** The file or class whose body is being walked; undefined inside a function. */
  container: Draft | undefined;
  /** The class of the method being walked, and that method's first parameter. */
  method: { owner: Draft; receiver: Expr } | undefined;
  /** Names that the current function has declared `global`. */
  globals = new Set<string>();
  /** Locals with a written type, which assignments do not change. */
  annotated = new Set<string>();
  /** Bodies of functions, walked once their surroundings are complete, since that is when they run. */
  deferred: (() => void)[] = [];
  /** Whether a path such as `self.a` has been narrowed: until then, looking paths up is wasted. */
  hasNarrowedPaths = false;
  private readonly members = new Map<Draft, Map<string, Draft>>();

  constructor(readonly facts: FactsBuilder) {
    this.container = facts.file;
  }

  /** The latest member of `container` under `name`. */
  memberNamed(container: Draft, name: string): Draft | undefined {
    return this.members.get(container)?.get(name);
  }

  remember(decl: Draft): Draft {
    if (decl.parent)
      this.members.set(decl.parent, (this.members.get(decl.parent) ?? new Map<string, Draft>()).set(decl.name, decl));
    return decl;
  }

  runDeferred(): void {
    for (const run of this.deferred.splice(0)) run();
  }
}

export function privacyOf(name: string): number {
  return name.startsWith('_') && !name.endsWith('__') ? DeclFlag.Private : 0;
}

/** The text of a string that has nothing interpolated. */
export function stringOf(node: SyntaxNode | undefined): string | undefined {
  return node?.type === 'string' && !node.find('interpolation') ? (node.find('string_content')?.text ?? '') : undefined;
}

/** The last word of a name, an attribute, or what a call calls. */
export function lastWord(node: SyntaxNode | undefined): string {
  if (node?.type === 'call') return lastWord(node.get('function'));
  return node?.type === 'identifier' ? node.text : (node?.get('attribute')?.text ?? '');
}
