import type { FrontEnd } from '../../extract/front-end.js';
import { type Mend, plainName } from '../../extract/mending.js';
import { parseFile } from '../../extract/parser.js';
import { blank } from '../../extract/respelling.js';
import type { SyntaxNode } from '../../extract/syntax.js';
import { Walk } from '../managed/walk.js';
import { lowerMember } from './declarations.js';

/** Forms that are newer than the grammar. */
const MENDS: readonly Mend[] = [
  [/^import module [\w.]+;/gm, blank],
  // The qualifier of a record in a pattern, and all but the last of several patterns.
  [/(?<=\b(?:case|instanceof) )(?:\w+\.)+(?=\w+\()|(?<=\bcase )(?:[\w.]+ _,\s*)+/g, blank],
  [/@[\w.]+ ?(?=\.\.\.)/g, blank],
  // A constructor may run statements before it calls another.
  [/\b(?:super|this)(?=\()(?<=[;}]\s*\w+)/g, plainName],
];

function pathOf(node: SyntaxNode): SyntaxNode[] {
  const parts: SyntaxNode[] = [];
  let at = node.find('scoped_identifier') ?? node.find('identifier');
  for (; at?.type === 'scoped_identifier'; at = at.first) if (at.last) parts.push(at.last);
  return (at ? [...parts, at] : parts).reverse();
}

function lowerImport(walk: Walk, node: SyntaxNode): void {
  const path = pathOf(node);
  const last = path.at(-1);
  if (!last) return;
  const target = walk.facts.use('import', walk.fromRoot(path.map((part) => part.text)), last);
  if (node.find('asterisk')) walk.open(target);
  else walk.facts.alias(last.text, target);
}

export const frontEnd: FrontEnd = {
  async lower(facts) {
    const walk = new Walk(facts);
    const sections: { name: string; nodes: SyntaxNode[] }[] = [{ name: '', nodes: [] }];
    // Only the prelude has more than one package.
    for (const node of (await parseFile(facts, 'java', facts.source.text, { mends: MENDS })).children) {
      if (node.type !== 'package_declaration') sections.at(-1)?.nodes.push(node);
      else sections.push({ name: Array.from(pathOf(node), (part) => part.text).join('.'), nodes: [] });
    }
    for (const { name, nodes } of sections) {
      if (nodes.length === 0) continue;
      facts.within(facts.package(name), () => {
        for (const node of nodes) {
          if (node.type === 'import_declaration') lowerImport(walk, node);
          else lowerMember(walk, node);
        }
      });
    }
  },
};
