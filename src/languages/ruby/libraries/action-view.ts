// What a file of a Rails application tells its views: its helpers, its controller, and the locals that it renders with.

import type { FactsBuilder } from '../../../facts/builder.js';
import { draftOf } from '../../../facts/builder.js';
import { declared, elementOf, lastName, operand } from '../../../facts/expressions.js';
import type { Span } from '../../../facts/source-text.js';
import { helperKey, INCLUDE_CALL, railsViewFolder, railsViewName } from '../../../facts/templates.js';
import { DeclFlag, type Draft, type Expr, enclosing, isClassLike } from '../../../facts/vocabulary.js';
import { labelledIn, publishRendering } from '../../embedded/template.js';
import { controllerKey, isHelperFile } from './view-helpers.js';

function typesIn(container: Draft): Draft[] {
  return container.members.flatMap((decl) =>
    isClassLike(decl) ? [decl, ...typesIn(decl)] : decl.kind === 'package' ? typesIn(decl) : [],
  );
}

function publishRender(facts: FactsBuilder, call: Expr, renderer: Draft | undefined, isInView: boolean): void {
  const first = operand(call, 1);
  const options = new Map(labelledIn(call.operands));
  const isShort = first.kind === 'literal' && lastName(operand(call)).match(/^(render|partial!)/) !== null;
  const partial = options.get('partial') ?? (isInView ? (isShort ? first : options.get('layout')) : undefined);
  const written = partial ?? (isShort ? first : (options.get('template') ?? options.get('action')));
  if (written?.kind !== 'literal') return;
  const locals = isShort && isInView ? [...options] : [];
  locals.push(...labelledIn(options.get('locals')?.operands ?? []));
  const collection = options.get('collection');
  const record = collection ? elementOf(collection) : options.get('object');
  if (record) locals.push([options.get('as')?.text ?? written.text.replace(/^.*\//, ''), record]);
  const name = railsViewName(written.text, railsViewFolder(facts.path) ?? '', partial !== undefined);
  publishRendering(facts, name, locals).context = renderer && declared(renderer);
}

/** `{ partial: "row" }` is there to be given to `render`, and counts as that call. */
export function noteRenderOptions(facts: FactsBuilder, items: Expr[], at: Span): void {
  if (railsViewFolder(facts.path) && items.some(({ text }) => text === 'partial'))
    facts.use('call', facts.call(facts.name(INCLUDE_CALL), items), at);
}

/** `template` is the file's own, if it is a view. */
export function publishForViews(facts: FactsBuilder, template?: Draft): void {
  if (!/(^|\/)app\//.test(facts.path)) return;
  const [folder, isHelper] = [railsViewFolder(facts.path), isHelperFile(facts.path)];
  for (const type of isHelper || folder ? typesIn(facts.file) : []) {
    if (folder && /(Controller|Mailer)$/.test(type.name)) facts.publish(controllerKey(folder), type);
    for (const method of isHelper && type.kind === 'trait' ? type.members : [])
      if (method.kind === 'method' && !method.has(DeclFlag.Static))
        facts.publish(helperKey('helper', method.name), method);
  }
  for (const { role, expr } of facts.references) {
    if (role !== 'call') continue;
    const [name, type] = [lastName(operand(expr)), enclosing(draftOf(expr), isClassLike)];
    if (name === 'helper_method')
      for (const { text } of expr.operands.slice(1)) facts.publish(helperKey('exposed', text), type);
    else if (/^(render(_to_string)?|partial!)$/.test(name) || expr.operands.some(({ text }) => text === 'partial'))
      publishRender(facts, expr, template ?? (folder ? type : undefined), template !== undefined || isHelper);
  }
}
