import type { FrontEnd } from '../../extract/front-end.js';
import { parseFile } from '../../extract/parser.js';
import type { SyntaxNode } from '../../extract/syntax.js';
import { lowerExpression } from './expressions.js';
import { Walk } from './walk.js';

function lowerNamespace(walk: Walk, name: string, statements: readonly SyntaxNode[]): void {
  const { facts } = walk;
  walk.namespace = name;
  walk.imports = new Map();
  facts.within(facts.package(name.replaceAll('\\', '.')), () => {
    for (const statement of statements) lowerExpression(walk, statement);
  });
}

export const frontEnd: FrontEnd = {
  async lower(facts) {
    if (/\.ya?ml$/.test(facts.path)) return (await import('./routing-files.js')).lowerRoutingFile(facts);
    const walk = new Walk(facts);
    // `namespace A;` holds until the next one.
    const sections: [name: string, statements: SyntaxNode[]][] = [['', []]];
    for (const node of (await parseFile(facts, 'php', facts.source.text, { preamble: '<?php\n' })).children) {
      if (node.type === 'namespace_definition')
        sections.push([node.get('name')?.text ?? '', [...(node.get('body')?.children ?? [])]]);
      else sections.at(-1)?.[1].push(node);
    }
    for (const [name, statements] of sections) lowerNamespace(walk, name, statements);
  },
};
