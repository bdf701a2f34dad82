// Finding a template by its name, and linking to it.
import type { Place } from '../../facts/fragments.js';
import { nearest } from '../../facts/published.js';
import { templateKey } from '../../facts/templates.js';
import type { Decl, Expr } from '../../facts/vocabulary.js';
import type { FileView } from '../core/file-view.js';

/** A call, or a declaration. */
export interface Site {
  place: Place;
  /** Position of the enclosing symbol. */
  from: number;
}

/** Of several applications, those of the nearest. */
export function templatesNamed({ resolver, unit }: FileView, name: string): readonly Decl[] {
  return nearest(resolver.publishedUnder(unit, templateKey(name)), unit);
}

/** The texts that a value may be: one for each branch of a choice. */
export function namesIn(file: FileView, expr: Expr | undefined, depth = 0): string[] {
  if (!expr || depth > 3) return [];
  const value = expr.kind === 'local' ? expr : file.follow(expr);
  const isChoice = value.kind === 'either' || value.kind === 'local' || value.kind === 'tuple';
  return isChoice ? value.operands.flatMap((option) => namesIn(file, option, depth + 1)) : [file.text(value)];
}

export function linkRendered(file: FileView, { place, from }: Site, rule: string, rendered: readonly Decl[]): void {
  const [targets, { line, column }] = [file.addressesOf(rendered), place];
  if (targets.length > 0)
    file.emit({ kind: 'link', edge: 'renders', rule, from: { path: file.path, symbol: from }, targets, line, column });
}
