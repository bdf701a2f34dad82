import type { SyntaxNode } from '../../extract/syntax.js';
import type { FactsBuilder } from '../../facts/builder.js';
import { DeclFlag, type Draft, type Expr, enclosing, isFunction } from '../../facts/vocabulary.js';
import { isHeader, TEXTUAL } from './flags.js';
import type { MacroFunction } from './macros.js';

/** The state of one file's walk. */
export class Walk {
  /** Flags for the members being declared: `private:`, or an unnamed namespace. */
  access = 0;
  /** The parameter lists of the `template`s in front of the declaration being walked. */
  templates: SyntaxNode[] = [];
  /** A language built on this one lowers its own nodes here. */
  lowerOther: ((node: SyntaxNode) => Expr | undefined) | undefined;
  lowerOtherType: ((node: SyntaxNode) => Expr | undefined) | undefined;

  constructor(
    readonly facts: FactsBuilder,
    readonly isCpp: boolean,
    readonly macroFunctions: ReadonlyMap<number, MacroFunction>,
  ) {}

  /** The flags of something with internal linkage. */
  get internal(): number {
    return isHeader(this.facts.path) ? TEXTUAL : DeclFlag.Hidden;
  }

  get inFunction(): boolean {
    return isFunction(this.facts.scope);
  }

  /** The namespace that is being walked. */
  get namespace(): Draft | undefined {
    return enclosing(this.facts.scope, (decl) => decl.kind === 'package');
  }
}
