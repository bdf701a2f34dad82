import type { SyntaxNode } from '../../extract/syntax.js';
import type { FactsBuilder } from '../../facts/builder.js';
import { declared, member, self, superOf } from '../../facts/expressions.js';
import { type Draft, type Expr, type Role, Space, UNKNOWN_EXPR } from '../../facts/vocabulary.js';

/** `\A\B\C`, wherever it is declared: the project's own name for it is `A.B.C`. */
export function byWholeName(facts: FactsBuilder, name: string, space: number = Space.Type): Expr {
  const words = name.split('\\').filter(Boolean);
  return member(facts.packageNamed(words.slice(0, -1).join('.')), words.at(-1) ?? '', space);
}

/** The state of one file's walk. */
export class Walk {
  namespace = '';
  /** What `use` has brought in: by the alias of a class in lower case, or that of a function or a constant after a space. */
  imports = new Map<string, string>();
  type: Draft | undefined;
  /** Locals of the scopes outside this depth are out of sight. */
  depth = 1;
  /** Properties without a type, which have that of what is assigned to them. */
  readonly untyped = new Map<Draft, Map<string, Draft>>();

  /** What a variable holds that nothing has assigned: in a view, what is passed to it. */
  freeVariable: ((name: string) => Expr) | undefined;

  constructor(readonly facts: FactsBuilder) {}

  variable(name: string): Expr | undefined {
    return this.facts.locals.find(name, this.depth) ?? this.freeVariable?.(name);
  }

  private expand(written: string): string {
    if (written.startsWith('\\')) return written;
    const [head = '', ...rest] = written.split('\\');
    const imported = head === 'namespace' ? this.namespace : this.imports.get(head.toLowerCase());
    return imported === undefined ? `${this.namespace}\\${written}` : [imported, ...rest].join('\\');
  }

  /** A class by the name that is written. PHP settles its whole name from the file alone. */
  classNamed(written: string): Expr {
    const { type } = this;
    if (/^(self|static|\$this)$/i.test(written)) return type ? self(type, true) : UNKNOWN_EXPR;
    if (written === 'parent') return type ? superOf(type, true) : UNKNOWN_EXPR;
    const parameter = type?.typeParameters.find(({ name }) => name === written);
    return parameter ? declared(parameter) : byWholeName(this.facts, this.expand(written));
  }

  useClass(node: SyntaxNode, role: Role): Expr {
    const expr = this.classNamed(node.text);
    return expr.kind === 'member' ? this.facts.use(role, expr, node.last ?? node) : expr;
  }

  /** A function or a constant. A bare name falls back on the global namespace. */
  valueNamed(written: string, space: number): Expr {
    const whole = written.includes('\\') ? this.expand(written) : this.imports.get(` ${written}`);
    return whole === undefined ? this.facts.name(written, space) : byWholeName(this.facts, whole, space);
  }
}
