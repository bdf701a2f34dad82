// `use`, `mod name;` and `extern crate`. What is private is still seen by submodules, so nothing here is hidden.
import type { SyntaxNode } from '../../extract/syntax.js';
import { declared, member } from '../../facts/expressions.js';
import { folderOf, joinPath } from '../../facts/published.js';
import { Expr, OpenFlag, Space } from '../../facts/vocabulary.js';
import { stringIn } from './attributes.js';
import { MODULE_LINK, ModuleSlot, moduleFileKey } from './keys.js';
import { ownModule, superOf } from './types.js';
import { type Walk, wordOf } from './walk.js';

function lowerUsePath(walk: Walk, node: SyntaxNode, base: Expr | undefined, space: number): Expr {
  const { facts } = walk;
  switch (node.type) {
    case 'scoped_identifier': {
      const [path, name = node] = [node.get('path'), node.get('name')];
      if (!path || name === node) return facts.module(name.text, ModuleSlot.Crate);
      return lowerUsePath(walk, name, lowerUsePath(walk, path, base, Space.Type), space);
    }
    case 'self':
      return base ?? declared(ownModule(walk));
    case 'super':
      return superOf(walk, base ?? declared(ownModule(walk)));
    case 'crate':
      return facts.module('crate', ModuleSlot.Root);
    default:
      return base
        ? member(base, wordOf(node), space)
        : new Expr('module', wordOf(node), [], facts.scope, ModuleSlot.Head);
  }
}

export function lowerUse(walk: Walk, node: SyntaxNode | undefined, base?: Expr): void {
  const { facts } = walk;
  const prefix = (path: SyntaxNode | undefined): Expr | undefined =>
    path ? lowerUsePath(walk, path, base, Space.Type) : base;
  if (!node) return;
  if (node.type === 'use_list') for (const item of node.children) lowerUse(walk, item, base);
  else if (node.type === 'scoped_use_list') lowerUse(walk, node.get('list'), prefix(node.get('path')));
  else if (node.type === 'use_wildcard') {
    const target = prefix(node.first);
    if (target) facts.scope.opens.push({ target, flags: OpenFlag.Inside | OpenFlag.Outside, names: [] });
    if (target) facts.use('import', target, node);
  } else {
    const path = node.type === 'use_as_clause' ? (node.get('path') ?? node) : node;
    const last = path.get('name') ?? path;
    const target = facts.use('import', lowerUsePath(walk, path, base, Space.Any), last);
    const alias = node.get('alias');
    facts.alias(alias ? wordOf(alias) : last.type === 'self' ? target.text : wordOf(last), target, 0);
  }
}

export function lowerExternCrate({ facts }: Walk, node: SyntaxNode): void {
  const name = node.get('name');
  if (!name) return;
  const target = facts.module(name.text, name.text === 'self' ? ModuleSlot.Root : ModuleSlot.Crate);
  facts.alias((node.get('alias') ?? name).text, facts.use('import', target, name), MODULE_LINK);
}

/** The values of `#[path]`, those inside `cfg_attr` too. */
export function pathsIn(attributes: readonly SyntaxNode[]): string[] {
  return attributes.flatMap((attribute) => {
    const value = attribute.first?.text === 'path' ? attribute.get('value') : undefined;
    return value ? stringIn(value) : (/^cfg_attr\b[\s\S]*\bpath\s*=\s*"([^"]*)"/.exec(attribute.text)?.[1] ?? []);
  });
}

export function lowerModuleLink(walk: Walk, name: SyntaxNode, attributes: readonly SyntaxNode[]): void {
  const { facts, folders } = walk;
  const word = wordOf(name);
  const homes = ownModule(walk) === facts.file ? [folderOf(facts.path)] : folders;
  const variants = pathsIn(attributes).map((path) => homes.map((home) => joinPath(home, path)));
  if (!attributes.some(({ first }) => first?.text === 'path') && variants.length < 2)
    variants.push(folders.flatMap((folder) => [joinPath(folder, `${word}.rs`), joinPath(folder, `${word}/mod.rs`)]));
  for (const variant of variants) {
    const paths = variant.filter((path) => path !== undefined).filter((path) => path !== facts.path);
    const target = facts.use('import', facts.module(paths.join('\n'), ModuleSlot.File), name);
    const link = facts.alias(word, target, MODULE_LINK);
    for (const path of paths) facts.publish(moduleFileKey(path), link);
  }
}
