import { bare, lastName, operand } from '../../facts/expressions.js';
import type { Place } from '../../facts/fragments.js';
import type { Expr } from '../../facts/vocabulary.js';

export const isCall = (expr: Expr | undefined): boolean => expr?.kind === 'call' || expr?.kind === 'construct';

/** Like `lastName`, and for a parameter its name. */
export function nameOf(expr: Expr | undefined): string {
  if (expr?.kind === 'param') return expr.decl?.params[expr.slot]?.name ?? '';
  return expr ? lastName(expr) : '';
}

/** A call as a framework sees it. A decorator without arguments is a call with none. */
export class Call {
  readonly callee: Expr;
  readonly name: string;
  private unlabelled: Expr[] | undefined = undefined;

  constructor(
    readonly expr: Expr,
    readonly place: Place = { line: 1, column: 0 },
    /** Position of the enclosing symbol. */
    readonly from = 0,
  ) {
    this.callee = bare(isCall(expr) ? operand(expr) : expr);
    this.name = lastName(this.callee);
  }

  /** Without the labelled ones. */
  get args(): Expr[] {
    this.unlabelled ??= this.all.filter(({ kind }) => kind !== 'labelled');
    return this.unlabelled;
  }

  /** Every argument, labelled or not. */
  get all(): Expr[] {
    return isCall(this.expr) ? this.expr.operands.slice(1) : [];
  }

  get receiver(): Expr | undefined {
    return this.callee.kind === 'member' ? this.callee.operands[0] : undefined;
  }

  get typeArguments(): Expr[] {
    const written = isCall(this.expr) ? operand(this.expr) : this.expr;
    return written.kind === 'apply' ? written.operands.slice(1) : [];
  }

  /** The argument under one of these labels. */
  option(...labels: string[]): Expr | undefined {
    return this.all.find(({ kind, text }) => kind === 'labelled' && labels.includes(text))?.operands[0];
  }

  /** The argument under one of these labels, or else at this position. */
  arg(position: number, ...labels: string[]): Expr | undefined {
    return this.option(...labels) ?? this.args[position];
  }
}
