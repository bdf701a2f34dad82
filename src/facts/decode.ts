// The mirror of `encode.ts`.

import { ByteReader } from './bytes.js';
import { bucketOf } from './contributions.js';
import { ACCESSES } from './graph.js';
import { hashText } from './keys.js';
import {
  type Body,
  DECL_KINDS,
  type DecodedUnit,
  Draft,
  EXPR_KINDS,
  Expr,
  type Open,
  type Param,
  ROLES,
} from './vocabulary.js';

const NO_OPERANDS: Expr[] = [];

/**
 * No field holds an arrow function, here or in the encoder. The engine makes those in its old generation, from where
 * they would keep all of a file's facts alive until a major collection.
 */
class FactsDecoder {
  readonly input: ByteReader;
  private declsRead: number;
  private exprsRead: number;

  constructor(
    bytes: Uint8Array,
    readonly decls: Draft[],
    readonly exprs: Expr[],
  ) {
    this.input = new ByteReader(bytes);
    this.declsRead = decls.length;
    this.exprsRead = exprs.length;
  }

  decl(): Draft {
    return this.optionalDecl() as Draft;
  }

  expr(): Expr {
    return this.optionalExpr() as Expr;
  }

  /** Fills in every object that has been mentioned. */
  finish(unit: DecodedUnit): void {
    for (let round = this.input.number(); round > 0; round = this.input.number()) {
      for (let left = round - 1; left > 0; left--) this.readDecl(this.decls[this.declsRead++] as Draft, unit);
      for (let left = this.input.number(); left > 0; left--) this.readExpr(this.exprs[this.exprsRead++] as Expr, unit);
    }
  }

  private optionalDecl(): Draft | undefined {
    const code = this.input.number();
    if (code === 1) this.decls.push(new Draft('object', '', undefined));
    return code === 0 ? undefined : this.decls[code === 1 ? this.decls.length - 1 : code - 2];
  }

  private optionalExpr(): Expr | undefined {
    const code = this.input.number();
    if (code === 1) this.exprs.push(new Expr('unknown', '', NO_OPERANDS, undefined, 0));
    return code === 0 ? undefined : this.exprs[code === 1 ? this.exprs.length - 1 : code - 2];
  }

  private exprList(): Expr[] {
    const length = this.input.number();
    if (length === 0) return NO_OPERANDS;
    const list = new Array<Expr>(length);
    for (let i = 0; i < length; i++) list[i] = this.expr();
    return list;
  }

  private param(): Param {
    const { input } = this;
    return { name: input.string(), flags: input.number(), type: this.optionalExpr(), value: this.optionalExpr() };
  }

  private open(): Open {
    const { input } = this;
    return { target: this.expr(), flags: input.number(), names: input.list(() => input.string()) };
  }

  private readDecl(decl: Draft, unit: DecodedUnit): void {
    const { input } = this;
    decl.unit = unit;
    decl.kind = DECL_KINDS[input.number()] ?? 'object';
    decl.name = input.string();
    decl.flags = input.number();
    decl.symbol = input.number() - 1;
    decl.parent = this.optionalDecl();
    decl.members = input.list(() => this.decl());
    decl.typeParameters = input.list(() => this.decl());
    decl.params = input.list(() => this.param());
    decl.type = this.optionalExpr();
    decl.value = this.optionalExpr();
    decl.owner = this.optionalExpr();
    decl.context = this.optionalExpr();
    decl.supers = this.exprList();
    decl.decorators = this.exprList();
    decl.opens = input.list(() => this.open());
  }

  private readExpr(expr: Expr, unit: DecodedUnit): void {
    expr.unit = unit;
    expr.kind = EXPR_KINDS[this.input.number()] ?? 'unknown';
    expr.text = this.input.string();
    expr.slot = this.input.number();
    expr.decl = this.optionalDecl();
    expr.operands = this.exprList();
  }
}

export function decodeSummary(path: string, bytes: Uint8Array): DecodedUnit {
  const decoder = new FactsDecoder(bytes, [], []);
  const { input, decls, exprs } = decoder;
  const language = input.string();
  const json = input.string();
  const file = decoder.decl();
  const published = new Map<string, Draft[]>();
  input.list(() => {
    const key = input.string();
    const list = published.get(key) ?? [];
    list.push(decoder.decl());
    published.set(key, list);
  });
  const unit: DecodedUnit = {
    path,
    pathHash: hashText(path),
    language,
    file,
    decls,
    exprs,
    published,
    data: json ? JSON.parse(json) : undefined,
    byBucket: undefined,
  };
  decoder.finish(unit);
  for (const decl of decls) decl.bucket = bucketOf(decl);
  return unit;
}

export function decodeBody(unit: DecodedUnit, bytes: Uint8Array): Body {
  const decoder = new FactsDecoder(bytes, [...unit.decls], [...unit.exprs]);
  const { input } = decoder;
  const references = input.list(() => {
    const both = input.number();
    return {
      role: ROLES[Math.floor(both / ACCESSES.length)] ?? 'value',
      access: ACCESSES[both % ACCESSES.length] ?? 'read',
      expr: decoder.expr(),
      line: input.number(),
      column: input.number(),
      from: input.number(),
    };
  });
  const declared = input.list(() => ({ decl: decoder.decl(), line: input.number(), column: input.number() }));
  const returned = input.list((): [Draft, Expr] => [decoder.decl(), decoder.expr()]);
  decoder.finish(unit);
  for (let i = unit.exprs.length; i < decoder.exprs.length; i++) (decoder.exprs[i] as Expr).isShared = false;
  return { references, declared, returned };
}
