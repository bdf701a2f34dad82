// What the decorators of a module's classes tell templates, and the templates that stand in them.
import type { SyntaxNode } from '../../extract/syntax.js';
import { declared, self, string } from '../../facts/expressions.js';
import { folderOf, joinPath } from '../../facts/published.js';
import { templateKey } from '../../facts/templates.js';
import { Draft } from '../../facts/vocabulary.js';
import { ownerKey, pipeKey, selectorKey } from '../typescript/libraries/angular.js';
import type { Operator } from '../typescript/rules.js';
import { keyOf, stringOf, type Walk } from '../typescript/walk.js';
import { lowerTemplate } from './template.js';

/** `app-card`, `[appFocus]` or `button[appSubmit]`. Selectors that ask for more are not matched. */
const SIMPLE_SELECTOR = /^[\w-]*(\[[\w-]+\])?$/;

/** A tag is a call of this, and so leads to the class rather than to its constructor. */
function factoryOf(type: Draft): Draft {
  return Object.assign(new Draft('function', type.name, type.parent), { symbol: type.symbol, type: declared(type) });
}

async function lowerOptions({ facts }: Walk, type: Draft, decorator: string, options: SyntaxNode): Promise<void> {
  for (const pair of options.filter('pair')) {
    const [key, value] = [pair.get('key'), pair.get('value')];
    const text = stringOf(value);
    if (!key || !value || text === undefined) continue;
    const name = keyOf(key);
    if (name === 'name' && decorator === 'Pipe') facts.publish(pipeKey(text), type);
    else if (name === 'selector') {
      for (const selector of text.split(',').map((one) => one.trim()))
        if (SIMPLE_SELECTOR.test(selector)) facts.publish(selectorKey(selector), factoryOf(type));
    } else if (name === 'templateUrl') {
      const path = joinPath(folderOf(facts.path), text) ?? '';
      facts.publish(ownerKey(path), type);
      const template = facts.operator<Operator>('declared', string(templateKey(path)), string('angular-template'));
      facts.within(type, () => facts.use('render', facts.call(template), key));
    } else if (name === 'template') {
      const { strings } = facts.layout;
      const others = strings.filter(({ start, end }) => start < value.start || end > value.end);
      strings.splice(0, strings.length, ...others);
      const component = facts.operator<Operator>('owner', self(type));
      await lowerTemplate(facts, type, component, { start: value.start + 1, end: value.end - 1 });
    }
  }
}

export async function lowerComponents(walk: Walk): Promise<void> {
  for (const [type, { first: call }] of walk.classDecorators) {
    const [name = '', options] = [call?.get('function')?.text, call?.get('arguments')?.first];
    if (/^(Component|Directive|Pipe)$/.test(name) && options) await lowerOptions(walk, type, name, options);
  }
}
