// The bodies of a `macro_rules!` macro. What they call, the macro calls. What they declare is no symbol.
import type { SyntaxNode } from '../../extract/syntax.js';
import { local, typed } from '../../facts/expressions.js';
import { type Draft, UNKNOWN_EXPR } from '../../facts/vocabulary.js';
import { lowerExpression } from './expressions.js';
import { lowerItems } from './items.js';
import { insideOf, reparse } from './macros.js';
import { lowerType } from './types.js';
import type { Walk } from './walk.js';

const METAVARIABLE = /\$(\w+)/g;
const REPEATED = /^\s*([,;]?)\s*[*+?]|^[^\s\w()[\]{}]{1,2}[*+]/;

/** The body as plain code of the same length: a metavariable becomes a name, and a repetition stands once. */
function asCode(body: string): string {
  const characters = body.replace(METAVARIABLE, (_, name) => (name === 'crate' ? ' crate' : `_${name}`)).split('');
  const isRepetition: boolean[] = [];
  for (const { 0: mark, index } of body.matchAll(/"(?:[^"\\]|\\.)*"|'[()]'|\/\/.*|\$\s*\(|[()]/g)) {
    if (mark.startsWith('$')) characters.fill(' ', index, index + mark.length);
    if (mark === '(' || mark.startsWith('$')) isRepetition.push(mark !== '(');
    else if (mark === ')' && isRepetition.pop()) {
      const [repeat = '', separator] = REPEATED.exec(body.slice(index + 1, index + 8)) ?? [];
      characters.fill(' ', index, index + 1 + repeat.length);
      if (separator === ';') characters[index] = separator;
    }
  }
  return characters.join('');
}

export function lowerRules(outer: Walk, macro: Draft, node: SyntaxNode): void {
  const { facts } = outer;
  const text = outer.template ?? facts.source.text;
  const written = text.slice(node.start, node.end);
  const template = text.slice(0, node.start) + asCode(written);
  const walk = { ...outer, template, self: undefined, associated: undefined, macroDepth: outer.macroDepth + 1 };
  for (const body of node.filter('macro_rule').flatMap((rule) => rule.all('right'))) {
    // Without a bracket, it calls nothing.
    const code = body.text.slice(1, -1).includes('(') ? reparse(walk, insideOf(body), '', ';', true) : undefined;
    facts.within(macro, () =>
      facts.within(facts.anonymous('lambda'), () => {
        for (const [, name] of body.text.matchAll(METAVARIABLE))
          facts.locals.bind(`_${name}`, local(`_${name}`, UNKNOWN_EXPR));
        lowerItems(walk, code?.children ?? []);
      }),
    );
  }
}

function lowerTemplateFunction(walk: Walk, node: SyntaxNode): void {
  const { facts } = walk;
  facts.within(facts.anonymous('lambda'), () => {
    facts.locals.bind('self', local('self', typed(walk.self ?? UNKNOWN_EXPR)));
    for (const parameter of node.get('parameters')?.filter('parameter') ?? []) {
      const name = parameter.get('pattern')?.text ?? '';
      facts.locals.bind(name, local(name, typed(lowerType(walk, parameter.get('type')))));
    }
    lowerExpression(walk, node.get('body'));
  });
}

/** Walks the code in an item of a macro's body. False if it is none, or one that declares no symbol. */
export function lowerTemplateItem(walk: Walk, node: SyntaxNode): boolean {
  if (!/_item$|^macro_definition$/.test(node.type)) return false;
  if (node.type === 'function_item') lowerTemplateFunction(walk, node);
  else if (node.get('body')?.type === 'declaration_list') {
    const self = node.type === 'impl_item' ? lowerType(walk, node.get('type')) : undefined;
    lowerItems({ ...walk, self }, node.get('body')?.children ?? []);
  } else lowerExpression(walk, node.get('value'));
  return true;
}
