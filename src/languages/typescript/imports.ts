import type { SyntaxNode } from '../../extract/syntax.js';
import { declared, member } from '../../facts/expressions.js';
import { DeclFlag, type Expr, OpenFlag } from '../../facts/vocabulary.js';
import { lowerWholeExport } from './assignments.js';
import { lowerExpression } from './expressions.js';
import { REQUIRED } from './flags.js';
import { lowerStatement } from './statements.js';
import { functionIn, keyOf, outermost, stringOf, unwrapped, type Walk } from './walk.js';

function moduleAt(walk: Walk, source: SyntaxNode): Expr {
  return walk.facts.use('import', walk.facts.module(stringOf(source) ?? ''), source);
}

export function lowerImport(walk: Walk, node: SyntaxNode): void {
  const { facts } = walk;
  const required = node.find('import_require_clause');
  const source = (required ?? node).get('source');
  if (!source) return;
  const module = moduleAt(walk, source);
  // The `export` before it is kept from the parser.
  const isExported = facts.source.text.endsWith('export ', node.start);
  if (required?.first)
    facts.alias(required.first.text, facts.module(module.text, REQUIRED), isExported ? 0 : DeclFlag.Hidden);
  for (const part of node.find('import_clause')?.children ?? []) {
    if (part.type === 'identifier') facts.alias(part.text, facts.use('import', member(module, 'default'), part));
    else if (part.type === 'namespace_import' && part.first) facts.alias(part.first.text, module);
    for (const specifier of part.filter('import_specifier')) {
      const name = specifier.get('name');
      if (name)
        facts.alias((specifier.get('alias') ?? name).text, facts.use('import', member(module, keyOf(name)), name));
    }
  }
}

function aliasTarget(walk: Walk, node: SyntaxNode): Expr {
  return node.first && node.last ? member(aliasTarget(walk, node.first), node.last.text) : walk.facts.name(node.text);
}

/** `import A = B.C`. */
export function lowerImportAlias(walk: Walk, node: SyntaxNode): void {
  if (!node.first || !node.last) return;
  const target = walk.facts.use('import', aliasTarget(walk, node.last), node.last.last ?? node.last);
  walk.facts.alias(node.first.text, target, node.parent?.type === 'export_statement' ? 0 : walk.unexported);
}

function lowerDefault(walk: Walk, node: SyntaxNode, written: SyntaxNode): Expr {
  const { facts } = walk;
  const value = unwrapped(written) ?? written;
  if (value.type === 'identifier') {
    walk.exportedNames.add(value.text);
    return facts.use('import', facts.name(value.text), value);
  }
  if (functionIn(value) || value.type === 'class' || value.type === 'member_expression')
    return lowerWholeExport(walk, node, written);
  // `export default memo(Panel)` is used as Panel; anything else is a constant of its own.
  const wrapped = value.type === 'call_expression' ? value.get('arguments')?.first : undefined;
  const inner = wrapped?.type === 'identifier' ? walk.declNamed(wrapped.text) : undefined;
  if (inner && (inner.kind === 'function' || inner.kind === 'class')) {
    walk.exportedNames.add(inner.name);
    lowerExpression(walk, written);
    return declared(inner);
  }
  const name = node.tokens.find((token) => token.type === 'default') ?? node;
  const decl = facts.declare('constant', 'default', {
    site: { name, whole: outermost(node) },
    flags: DeclFlag.Hidden | DeclFlag.Exported,
  });
  decl.value = facts.within(decl, () => lowerExpression(walk, written));
  return declared(decl);
}

export function lowerExport(walk: Walk, node: SyntaxNode): void {
  const { facts } = walk;
  const [declaration, value, source] = [node.get('declaration'), node.get('value'), node.get('source')];
  if (declaration) {
    lowerStatement(walk, declaration);
    const decl = node.has('default') ? walk.hoisted.get(declaration) : undefined;
    if (decl) facts.alias('default', declared(decl), DeclFlag.ExportOnly);
    return;
  }
  if (value) facts.alias('default', lowerDefault(walk, node, value), DeclFlag.ExportOnly);
  else if (node.has('=') && node.first) facts.scope.value = lowerDefault(walk, node, node.first);
  const module = source && moduleAt(walk, source);
  const namespace = node.find('namespace_export')?.first;
  if (module && namespace) facts.alias(keyOf(namespace), module, DeclFlag.ExportOnly);
  else if (module && node.has('*'))
    facts.scope.opens.push({ target: module, flags: OpenFlag.Outside | OpenFlag.Except, names: ['default'] });
  for (const specifier of node.find('export_clause')?.children ?? []) {
    const name = specifier.get('name');
    if (!name) continue;
    if (!module) walk.exportedNames.add(name.text);
    const target = facts.use('import', module ? member(module, keyOf(name)) : facts.name(name.text), name);
    facts.alias(keyOf(specifier.get('alias') ?? name), target, DeclFlag.ExportOnly);
  }
}
