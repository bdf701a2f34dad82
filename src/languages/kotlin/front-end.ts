import type { FrontEnd } from '../../extract/front-end.js';
import type { SyntaxNode } from '../../extract/syntax.js';
import { Walk } from '../managed/walk.js';
import { lowerMembers } from './classes.js';
import { lowerAnnotation } from './expressions.js';
import { declareFacade } from './java-view.js';
import { parse } from './parse.js';
import type { Operator } from './rules.js';

const wordsOf = (node: SyntaxNode | undefined): string[] =>
  node?.find('qualified_identifier')?.children.map(({ text }) => text.replaceAll('`', '')) ?? [];

function lowerImport(walk: Walk, node: SyntaxNode): void {
  const words = wordsOf(node);
  const last = node.first?.last;
  if (!last) return;
  const path = walk.facts.use('import', walk.fromRoot(words), last);
  // A wildcard needs no help: what the prelude describes is in sight of every file.
  const isDescribed = words[0] === 'kotlin' || (words[0] === 'kotlinx' && words[1] === 'coroutines' && !node.has('*'));
  const target = isDescribed ? walk.facts.operator<Operator>('standard', path) : path;
  if (node.has('*')) walk.open(target);
  else walk.facts.alias(node.find('identifier')?.text ?? words.at(-1) ?? '', target);
}

export const frontEnd: FrontEnd = {
  async lower(facts) {
    const walk = new Walk(facts);
    const root = await parse(facts);
    const scope = facts.package(wordsOf(root.find('package_header')).join('.'));
    facts.within(scope, () => {
      for (const node of root.filter('import')) lowerImport(walk, node);
      scope.decorators = root.filter('file_annotation').map((node) => lowerAnnotation(walk, node));
      lowerMembers(
        walk,
        root.children.filter(({ type }) => !/^(import|package_header|file_annotation|shebang)$/.test(type)),
      );
      declareFacade(facts, scope);
    });
  },
};
