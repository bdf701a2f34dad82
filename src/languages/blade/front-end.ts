// Blade as PHP. A variable of PHP outlives its block, so each directive is a statement of its own.
import type { FrontEnd } from '../../extract/front-end.js';
import type { FactsBuilder } from '../../facts/builder.js';
import { string } from '../../facts/expressions.js';
import { baseNameOf } from '../../facts/published.js';
import type { Span } from '../../facts/source-text.js';
import { bladeViewName, COMPONENT_CALL, INCLUDE_CALL } from '../../facts/templates.js';
import { HostCode } from '../embedded/host-code.js';
import { closingBracket, indexOrEnd, matchAt } from '../embedded/scanning.js';
import { declareTemplate } from '../embedded/template.js';
import { lowerExpression } from '../php/expressions.js';
import { Walk } from '../php/walk.js';
import type { Operator } from './rules.js';

const OPENING = /\{\{--|@?\{\{|@?\{!!|<\?(?:php\b|=)|<x-([\w.:-]+)|(?<![\w@])@(\w+)(?:[ \t]*(\())?/g;
const ATTRIBUTE = /\s+(?:(:?)([\w$:.@-]+)(?:=("[^"]*"|'[^']*'))?|\{\{.*?\}\})/y;
const CLOSINGS: Record<string, string> = { '{{--': '--}}', '{{': '}}', '{!!': '!!}', '<?php': '?>', '<?=': '?>' };
const CSS_RULE = /^(media|supports|container|import|layer|scope|page|document)$/;
const INCLUDES = /^(include(If|First|Isolated)?|extends(First)?|component(First)?)$/;

class BladeReader {
  readonly code: HostCode;
  private readonly text: string;
  private at = 0;

  constructor(facts: FactsBuilder) {
    this.text = facts.source.text;
    this.code = new HostCode(facts).write('<?php\n');
    for (let mark = matchAt(OPENING, this.text, 0); mark; mark = matchAt(OPENING, this.text, this.at)) {
      const [opening, component, directive, bracket] = mark;
      this.at = mark.index + opening.length;
      if (component) this.readComponent(component, mark.index + 1);
      else if (directive && bracket) this.readDirective(directive, mark.index);
      else if (directive === 'php') this.code.copy(this.upTo('@endphp')).write('\n;\n');
      else if (directive === 'verbatim') this.upTo('@endverbatim');
      else if (Object.hasOwn(CLOSINGS, opening)) this.readEcho(opening);
    }
  }

  private upTo(closing: string): Span {
    const span = { start: this.at, end: indexOrEnd(this.text, closing, this.at) };
    this.at = span.end + closing.length;
    return span;
  }

  private readEcho(opening: string): void {
    const span = this.upTo(CLOSINGS[opening] as string);
    if (opening === '{{--') this.code.comments.push(span);
    else this.code.copy(span).write('\n;\n');
  }

  private readDirective(name: string, start: number): void {
    if (CSS_RULE.test(name)) return;
    const { code, text } = this;
    const args = { start: this.at, end: closingBracket(text, this.at - 1) };
    // An unclosed bracket is prose.
    if (text[args.end] !== ')') return;
    this.at = args.end + 1;
    const written = text.slice(args.start, args.end);
    const [, first = '', second] = /^\s*['"]([\w\\]+)['"](?:\s*,\s*['"]?([\w\\]+))?/.exec(written) ?? [];
    const word = (part: string): Span => {
      const at = args.start + written.lastIndexOf(part);
      return { start: at, end: at + part.length };
    };
    const call = (head: string, tail = ')'): unknown => code.write(head, start).copy(args).write(`${tail};\n`);
    if (name === 'foreach' || name === 'forelse') call('foreach (');
    else if (name === 'for') call('for (');
    else if (name === 'php') call('', '');
    else if (name === 'use' && first)
      code
        .write('use ', start)
        .copy(word(first))
        .write(second ? ` as ${second};\n` : ';\n');
    else if (name === 'inject' && second) code.write(`$${first} = new `, start).copy(word(second)).write(';\n');
    else if (INCLUDES.test(name)) call(`${INCLUDE_CALL}(`);
    else if (/^(include(When|Unless)|each)$/.test(name)) call(`${INCLUDE_CALL}_${name === 'each' ? name : 'when'}(`);
    else call('[', ']');
  }

  /** Attributes are left to be read again, for the echoes in them. */
  private readComponent(name: string, start: number): void {
    const { code, text } = this;
    code.write(`${COMPONENT_CALL}('${name}', [`, start);
    for (let found = matchAt(ATTRIBUTE, text, this.at); found; found = ATTRIBUTE.exec(text)) {
      const [whole, colon, key = '', value] = found;
      const end = found.index + whole.length;
      if (!colon || !/^[\w$]/.test(key)) continue;
      const variable = key.replace(/^\$|-(.)/g, (_, letter = '') => letter.toUpperCase());
      const span = value ? { start: end - value.length + 1, end: end - 1 } : { start: end - key.length, end };
      code.write(`'${variable}' => `).copy(span).write(', ');
    }
    code.write(']);\n');
  }
}

async function lower(facts: FactsBuilder): Promise<void> {
  const root = await new BladeReader(facts).code.parse('php', '<?php\n');
  const walk = new Walk(facts);
  walk.freeVariable = (name) => facts.operator<Operator>('passed', string(name));
  const path = /(?:^|\/)views\/(.*)/.exec(facts.path)?.[1] ?? baseNameOf(facts.path);
  facts.within(facts.package(''), () =>
    facts.within(declareTemplate(facts, bladeViewName(path.replace(/\.blade\.php$/i, ''))), () => {
      for (const statement of root.children) lowerExpression(walk, statement);
    }),
  );
}

export const frontEnd: FrontEnd = { lower };
