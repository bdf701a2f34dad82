import type { FrontEnd } from '../../extract/front-end.js';
import { parseFile } from '../../extract/parser.js';
import type { SyntaxNode } from '../../extract/syntax.js';
import type { FactsBuilder } from '../../facts/builder.js';
import { folderOf } from '../../facts/published.js';
import { DeclFlag, OpenFlag } from '../../facts/vocabulary.js';
import { lowerDeclaration } from './declarations.js';
import { clauseKey, packageOf, UNNAMED } from './keys.js';
import { readManifest } from './manifests.js';

/** The name that a package most likely has: `gopkg.in/yaml.v3` is `yaml`, and `github.com/x/go-redis/v9` is `redis`. */
function likelyName(path: string): string {
  const last =
    path
      .replace(/[./]v\d+$/, '')
      .split('/')
      .at(-1) ?? '';
  return last.replace(/^go-|[-.]go$/, '').replaceAll('-', '');
}

function lowerImports(facts: FactsBuilder, node: SyntaxNode): void {
  for (const spec of node.find('import_spec_list')?.children ?? node.children) {
    const [name, path] = [spec.get('name')?.text, spec.get('path')];
    if (!path) continue;
    const target = facts.use('import', facts.module(path.text.slice(1, -1)), path);
    if (name === '.') facts.scope.opens.push({ target, flags: OpenFlag.Inside, names: [] });
    else if (name !== '_') facts.alias(name ?? likelyName(target.text), target, DeclFlag.Hidden | (name ? 0 : UNNAMED));
  }
}

async function lower(facts: FactsBuilder): Promise<void> {
  const root = await parseFile(facts, 'go');
  const clause = root.find('package_clause')?.first?.text ?? '';
  const name = packageOf(folderOf(facts.path), clause.endsWith('_test'));
  facts.publish(clauseKey(name, clause));
  // The predeclared names belong to no package.
  facts.within(clause === 'builtin' ? facts.file : facts.package(name), () => {
    for (const node of root.children) {
      if (node.type === 'import_declaration') lowerImports(facts, node);
      else if (node.type !== 'package_clause') lowerDeclaration(facts, node);
    }
  });
}

export const frontEnd: FrontEnd = { lower, readManifest };
