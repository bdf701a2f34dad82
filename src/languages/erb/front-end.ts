// ERB, and the views that are Ruby throughout: jbuilder and builder.
import type { FrontEnd } from '../../extract/front-end.js';
import { parseFile } from '../../extract/parser.js';
import type { FactsBuilder } from '../../facts/builder.js';
import { baseNameOf } from '../../facts/published.js';
import { HostCode } from '../embedded/host-code.js';
import { indexOrEnd, matchAt } from '../embedded/scanning.js';
import { declareTemplate } from '../embedded/template.js';
import { lowerExpression } from '../ruby/expressions.js';
import { publishForViews } from '../ruby/libraries/action-view.js';
import { Walk } from '../ruby/walk.js';

const OPENING = /<%(?!%)(#|==?|-|)/g;

function rubyIn(facts: FactsBuilder): HostCode {
  const { text } = facts.source;
  const code = new HostCode(facts);
  let end = 0;
  for (let tag = matchAt(OPENING, text, 0); tag; tag = matchAt(OPENING, text, end)) {
    const start = tag.index + tag[0].length;
    end = indexOrEnd(text, '%>', start);
    if (tag[1] === '#') code.comments.push({ start, end });
    else code.copy({ start, end: text[end - 1] === '-' ? end - 1 : end }).write('\n');
  }
  return code;
}

async function lower(facts: FactsBuilder): Promise<void> {
  const { path } = facts;
  const root = await (/\.erb$/i.test(path) ? rubyIn(facts).parse('ruby') : parseFile(facts, 'ruby'));
  const walk = new Walk(facts, true);
  const name = /(?:^|\/)views\/(.*?)\.[^/]*$/.exec(path)?.[1] ?? baseNameOf(path).replace(/\.\w+$/, '');
  facts.within(walk.package(''), () => {
    const template = declareTemplate(facts, name);
    facts.within(template, () => lowerExpression(walk, root));
    publishForViews(facts, template);
  });
}

export const frontEnd: FrontEnd = { lower };
