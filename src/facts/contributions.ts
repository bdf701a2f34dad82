// What a summary says under each name, as a hash that ignores positions. The resolver asks for a name's key
// whenever it looks the name up or comes upon a declaration of it, so an unchanged hash proves unchanged answers.
import { DECL_CODES, EXPR_CODES, type Summary } from './encode.js';
import type { SymbolRecord } from './graph.js';
import { hashText, mix } from './keys.js';
import { CONSTRUCTOR_LIST, MANIFEST_DATA, MEMBER_LIST } from './published.js';
import type { Decl, Draft, Expr } from './vocabulary.js';

/** The hash of the name that a declaration is filed under: its own, or that of the nearest container with one. */
export function bucketOf(decl: Draft): number {
  let named = decl;
  while ((!named.name || named.kind === 'typeParameter') && named.parent) named = named.parent;
  return hashText(named.name) || 1;
}

class Fingerprints {
  private readonly identities = new Map<Decl, number>();
  private readonly headers = new Map<Draft, number>();

  constructor(
    /** Rules read a declaration's language, which the text of a file can change. */
    private readonly language: string,
    decls: readonly Draft[],
    symbols: readonly SymbolRecord[],
  ) {
    const counts = new Map<number, number>();
    for (const decl of decls) {
      const bucket = bucketOf(decl);
      const count = (counts.get(bucket) ?? 0) + 1;
      counts.set(bucket, count);
      this.identities.set(decl, hashText(symbols[decl.symbol]?.key ?? '?', mix(bucket, count)));
    }
  }

  /** Tells a declaration from the file's others, whatever it says. */
  identity(decl: Decl | undefined): number {
    return (decl && this.identities.get(decl)) ?? 0;
  }

  whole(decl: Draft): number {
    return this.expressions([decl.value], this.header(decl));
  }

  /** All but its value and members, with the same of its containers, which rules may read from it. */
  private header(decl: Draft): number {
    const known = this.headers.get(decl);
    if (known !== undefined) return known;
    let hash = mix(decl.parent ? this.header(decl.parent) : hashText(this.language), this.identity(decl));
    hash = hashText(decl.name, mix(mix(hash, DECL_CODES.get(decl.kind) ?? 0), decl.flags));
    const roots = [decl.type, decl.owner, decl.context, ...decl.supers, undefined, ...decl.decorators, undefined];
    for (const typeParameter of decl.typeParameters)
      hash = hashText(typeParameter.name, mix(hash, this.identity(typeParameter)));
    for (const { name, flags, type, value } of decl.params) {
      hash = hashText(name, mix(hash, flags));
      roots.push(type, value);
    }
    for (const { target, flags, names } of decl.opens) {
      hash = hashText(names.join(' '), mix(hash, flags));
      roots.push(target);
    }
    hash = this.expressions(roots, hash);
    this.headers.set(decl, hash);
    return hash;
  }

  private expressions(roots: readonly (Expr | undefined)[], seed: number): number {
    let hash = seed;
    let seen: Map<Expr, number> | undefined;
    const pending = [...roots];
    while (pending.length > 0) {
      const expr = pending.pop();
      const earlier = expr ? seen?.get(expr) : -1;
      if (!expr || earlier !== undefined) {
        hash = mix(hash, -2 - (earlier ?? 0));
        continue;
      }
      hash = mix(mix(mix(hash, EXPR_CODES.get(expr.kind) ?? 0), expr.slot), expr.operands.length);
      hash = hashText(expr.text, mix(hash, this.identity(expr.decl)));
      if (expr.operands.length === 0) continue;
      seen ??= new Map();
      seen.set(expr, seen.size);
      for (const operand of expr.operands) pending.push(operand);
    }
    return hash;
  }
}

/** `decls` are those of the summary, in the encoder's order. */
export function contributionsOf(
  summary: Summary,
  decls: readonly Draft[],
  symbols: readonly SymbolRecord[],
): Int32Array {
  const prints = new Fingerprints(summary.language, decls, symbols);
  const hashes = new Map<number, number>();
  const add = (bucket: number, hash: number): unknown => hashes.set(bucket, mix(hashes.get(bucket) ?? 0, hash));
  for (const decl of decls) {
    const bucket = bucketOf(decl);
    add(bucket, prints.whole(decl));
    for (const member of decl.members) {
      add(bucketOf(member), mix(prints.identity(decl), prints.identity(member)));
      add(hashText(MEMBER_LIST, bucket), prints.identity(member));
      if (member.kind === 'constructor') add(hashText(CONSTRUCTOR_LIST, bucket), prints.identity(member));
    }
  }
  for (const [key, decl] of summary.published) if (decl) add(hashText(key), prints.identity(decl));
  if (summary.data !== undefined) add(hashText(MANIFEST_DATA), hashText(JSON.stringify(summary.data)));
  const pairs: number[] = [];
  for (const [bucket, hash] of hashes) pairs.push(bucket, hash);
  return new Int32Array(pairs);
}
