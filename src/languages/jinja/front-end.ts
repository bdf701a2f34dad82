import type { FrontEnd } from '../../extract/front-end.js';
import type { FactsBuilder } from '../../facts/builder.js';
import { declared, elementOf, index, integer, local, member, string } from '../../facts/expressions.js';
import { baseNameOf } from '../../facts/published.js';
import type { Span } from '../../facts/source-text.js';
import { INCLUDE_CALL, ROUTE_CALL } from '../../facts/templates.js';
import { type Expr, UNKNOWN_EXPR } from '../../facts/vocabulary.js';
import { indexOrEnd, matchAt } from '../embedded/scanning.js';
import { declareTemplate, labelledIn, publishInclusion, publishRendering } from '../embedded/template.js';
import { ExpressionReader, isName, supplied, type Token, tokensIn } from './expressions.js';
import type { Operator } from './rules.js';

/** `{% name … %}`, or without a name `{{ … }}`. */
interface Tag extends Span {
  name: Token | undefined;
  tokens: Token[];
}

const OPENING = /\{([{%#])[-+]?/g;
const CLOSINGS: Record<string, string> = { '{': '}}', '%': '%}', '#': '#}' };
/** Tags of the engines themselves whose words are no expressions, and those whose words are. */
const INERT = /^(end\w*|block|else|empty|plural(ize)?|autoescape|csrf_token|spaceless|templatetag|break|continue)$/;
const PLAIN = /^(if|elif|ifchanged|do|call|cycle|firstof|static|(block)?trans(late)?|regroup|widthratio|now|cache)$/;
const DEEPEST = 200;

function tagsIn(facts: FactsBuilder): Tag[] {
  const { text } = facts.source;
  const [tags, comments]: [Tag[], Span[]] = [[], []];
  let end = 0;
  for (let mark = matchAt(OPENING, text, 0); mark; mark = matchAt(OPENING, text, end)) {
    const [start, kind = ''] = [mark.index + mark[0].length, mark[1]];
    end = indexOrEnd(text, CLOSINGS[kind] as string, start);
    if (end === text.length) break;
    const tokens = kind === '#' ? [] : tokensIn(text, { start, end });
    const name = kind === '%' ? tokens.shift() : undefined;
    const isRaw = name && /^(comment|raw|verbatim)$/.test(name.text);
    if (isRaw) end = matchAt(new RegExp(`\\{%[-+]?\\s*end${name.text}`, 'g'), text, end)?.index ?? text.length;
    if (kind === '#' || name?.text === 'comment') comments.push({ start, end });
    else if (!isRaw) tags.push({ name, tokens, start, end });
  }
  facts.source.comments = comments;
  return tags;
}

class TagReader {
  private at = 0;
  private readonly loaded: string[] = [];

  constructor(
    private readonly facts: FactsBuilder,
    private readonly tags: readonly Tag[],
  ) {}

  /** Lowers the tags up to the one named `closing`. */
  lowerUntil(closing?: string): void {
    for (let tag = this.tags[this.at++]; tag; tag = this.tags[this.at++]) {
      if (!tag.name) this.operands(tag.tokens);
      else if (tag.name.text === closing) return;
      else if (!INERT.test(tag.name.text)) this.lowerTag(tag.name, tag);
    }
  }

  private operands(tokens: readonly Token[]): Expr[] {
    return new ExpressionReader(this.facts, tokens, this.loaded).list();
  }

  private bind(names: readonly Token[], value: Expr = UNKNOWN_EXPR): void {
    const bound = names.filter(isName);
    for (const [i, { text }] of bound.entries())
      this.facts.locals.bind(text, local(text, bound.length > 1 ? index(value, integer(i)) : value));
  }

  private block(closing: string, prepare: () => void): void {
    if (this.facts.locals.depth > DEEPEST) return;
    this.facts.locals.scoped(() => {
      prepare();
      this.lowerUntil(closing);
    });
  }

  private lowerTag(name: Token, tag: Tag): void {
    const { facts } = this;
    const { tokens } = tag;
    const split = (word: string): [Token[], Token[]] => {
      const at = tokens.findIndex(({ text }) => text === word);
      return at < 0 ? [tokens, []] : [tokens.slice(0, at), tokens.slice(at + 1)];
    };
    const [given, alias] = split('as');
    switch (name.text) {
      case 'load': {
        const [names, from] = split('from');
        const written = from.length > 0 ? from : names;
        this.loaded.push(...written.filter(isName).map(({ text }) => text));
        return;
      }
      case 'for': {
        const [targets, source] = split('in');
        this.block('endfor', () => this.bind(targets, elementOf(this.operands(source)[0] ?? UNKNOWN_EXPR)));
        return;
      }
      case 'with':
        this.block('endwith', () => {
          const values = this.operands(given);
          for (const [label, value] of labelledIn(values)) facts.locals.bind(label, local(label, value));
          this.bind(alias, values[0]);
        });
        return;
      case 'set': {
        const [targets, value] = split('=');
        const values = this.operands(value);
        if (!targets.some(({ text }) => text === '.')) this.bind(targets, values.length === 1 ? values[0] : undefined);
        return;
      }
      case 'macro':
        this.lowerMacro(tag);
        return;
      case 'import':
        this.bind(alias.slice(0, 1), this.macrosOf(tokens));
        return;
      case 'from':
        this.lowerImport(this.macrosOf(tokens), split('import')[1]);
        return;
      case 'include':
      case 'extends':
        this.lowerInclude(name, tokens);
        return;
      default:
        this.lowerCall(name, this.operands(given), alias);
    }
  }

  private lowerCall(name: Token, args: Expr[], alias: readonly Token[]): void {
    const { facts } = this;
    const callee = name.text === 'url' ? facts.name(ROUTE_CALL) : supplied(facts, 'tag', name.text, this.loaded);
    this.bind(alias.slice(0, 1), PLAIN.test(name.text) ? undefined : facts.use('call', facts.call(callee, args), name));
  }

  private lowerInclude(name: Token, tokens: readonly Token[]): void {
    const { facts } = this;
    const args = this.operands(tokens);
    const isIsolated = tokens.some(({ text }) => text === 'only' || text === 'without');
    for (const { kind, text } of args)
      if (kind === 'literal') (isIsolated ? publishRendering : publishInclusion)(facts, text, labelledIn(args));
    facts.use('call', facts.call(facts.name(INCLUDE_CALL), args), name);
  }

  private macrosOf([template]: readonly Token[]): Expr {
    return this.facts.operator<Operator>('macros', string(template?.text.slice(1, -1) ?? ''));
  }

  private lowerImport(macros: Expr, names: readonly Token[]): void {
    for (const [i, name] of names.entries()) {
      if (!isName(name) || (i > 0 && names[i - 1]?.text !== ',')) continue;
      const alias = names[i + 1]?.text === 'as' ? names[i + 2] : undefined;
      this.facts.locals.bind((alias ?? name).text, this.facts.use('import', member(macros, name.text), name));
    }
  }

  private lowerMacro({ tokens: [name, ...params], start, end }: Tag): void {
    const { facts } = this;
    if (!isName(name)) return;
    const whole = { start, end };
    const site = { name, whole, headEnd: params.findLast(({ text }) => text === ')')?.end };
    const macro = facts.declare('function', name.text, { site, parent: facts.file });
    facts.locals.bind(name.text, declared(macro));
    facts.within(macro, () => this.block('endmacro', () => this.bind(params)));
    whole.end = this.tags[this.at - 1]?.end ?? facts.source.text.length;
  }
}

export const frontEnd: FrontEnd = {
  async lower(facts) {
    const name = /(?:^|\/)(?:templates|jinja2)\/(.*)/.exec(facts.path)?.[1] ?? baseNameOf(facts.path);
    facts.within(declareTemplate(facts, name), () => new TagReader(facts, tagsIn(facts)).lowerUntil());
  },
};
