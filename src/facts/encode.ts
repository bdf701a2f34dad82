// The summary is all that can be reached from the file's own declaration and from what it publishes.
// The body is what only its references reach, and is numbered after the summary.

import { ByteWriter } from './bytes.js';
import { ACCESSES } from './graph.js';
import { type Body, DECL_KINDS, type Decl, type Draft, EXPR_KINDS, type Expr, ROLES } from './vocabulary.js';

const positions = <T>(list: readonly T[]): Map<T, number> => new Map(list.map((item, i) => [item, i]));
export const DECL_CODES = positions(DECL_KINDS);
export const EXPR_CODES = positions(EXPR_KINDS);
const ROLE_CODES = positions(ROLES);

export interface Summary {
  language: string;
  file: Draft;
  published: readonly [key: string, decl: Draft | undefined][];
  data?: unknown;
}

/** Numbers objects as they are first written, and then writes those in turn: depth costs no stack. */
export class FactsEncoder {
  readonly decls: Draft[] = [];
  private readonly exprs: Expr[] = [];
  private out = new ByteWriter();
  private declsWritten = 0;
  private exprsWritten = 0;

  summary({ language, file, published, data }: Summary): Uint8Array {
    this.out.string(language);
    this.out.string(data === undefined ? '' : JSON.stringify(data));
    this.decl(file);
    const found = published.filter(([, decl]) => decl);
    this.out.list(found, ([key, decl]) => {
      this.out.string(key);
      this.decl(decl);
    });
    return this.finish();
  }

  body({ references, declared, returned }: Body): Uint8Array {
    this.out.list(references, ({ role, expr, line, column, from, access }) => {
      this.out.number((ROLE_CODES.get(role) ?? 0) * ACCESSES.length + ACCESSES.indexOf(access));
      this.expr(expr);
      this.out.number(line);
      this.out.number(column);
      this.out.number(from);
    });
    this.out.list(declared, ({ decl, line, column }) => {
      this.decl(decl);
      this.out.number(line);
      this.out.number(column);
    });
    this.out.list(returned, ([owner, value]) => {
      this.decl(owner);
      this.expr(value);
    });
    return this.finish();
  }

  private finish(): Uint8Array {
    while (this.declsWritten < this.decls.length || this.exprsWritten < this.exprs.length) {
      this.out.number(1 + this.decls.length - this.declsWritten);
      for (const end = this.decls.length; this.declsWritten < end; )
        this.writeDecl(this.decls[this.declsWritten++] as Draft);
      this.out.number(this.exprs.length - this.exprsWritten);
      for (const end = this.exprs.length; this.exprsWritten < end; )
        this.writeExpr(this.exprs[this.exprsWritten++] as Expr);
    }
    this.out.number(0);
    const bytes = this.out.finish();
    this.out = new ByteWriter();
    return bytes;
  }

  /** 0 is nothing, 1 the next new object, and anything else 2 more than the number of one already met. */
  private mention<T extends Draft | Expr>(item: T | undefined, all: T[]): void {
    // Until it is decoded, an object's cache holds its number. One that all files share may still hold another file's.
    const known = item?.cache as number | undefined;
    if (!item) this.out.number(0);
    else if (known !== undefined && all[known] === item) this.out.number(known + 2);
    else {
      item.cache = all.push(item) - 1;
      this.out.number(1);
    }
  }

  private decl(decl: Decl | undefined): void {
    this.mention(decl as Draft | undefined, this.decls);
  }

  private expr(expr: Expr | undefined): void {
    this.mention(expr, this.exprs);
  }

  private list<T extends Draft | Expr>(items: readonly T[], all: T[]): void {
    this.out.number(items.length);
    for (let i = 0; i < items.length; i++) this.mention(items[i], all);
  }

  private writeDecl(decl: Draft): void {
    const { out } = this;
    out.number(DECL_CODES.get(decl.kind) ?? 0);
    out.string(decl.name);
    out.number(decl.flags);
    out.number(decl.symbol + 1);
    this.decl(decl.parent);
    this.list(decl.members, this.decls);
    this.list(decl.typeParameters, this.decls);
    out.list(decl.params, ({ name, flags, type, value }) => {
      out.string(name);
      out.number(flags);
      this.expr(type);
      this.expr(value);
    });
    this.expr(decl.type);
    this.expr(decl.value);
    this.expr(decl.owner);
    this.expr(decl.context);
    this.list(decl.supers, this.exprs);
    this.list(decl.decorators, this.exprs);
    out.list(decl.opens, ({ target, flags, names }) => {
      this.expr(target);
      out.number(flags);
      out.list(names, (name) => out.string(name));
    });
  }

  private writeExpr(expr: Expr): void {
    this.out.number(EXPR_CODES.get(expr.kind) ?? 0);
    this.out.string(expr.text);
    this.out.number(expr.slot);
    this.decl(expr.decl);
    this.list(expr.operands, this.exprs);
  }
}
