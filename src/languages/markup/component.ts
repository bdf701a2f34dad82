// What Vue, Svelte and Astro share: scripts read in place, a symbol for the component, and expressions in markup.

import { parserFor } from '../../extract/parser.js';
import type { SyntaxNode } from '../../extract/syntax.js';
import type { FactsBuilder } from '../../facts/builder.js';
import { declared, local, member, memberPath } from '../../facts/expressions.js';
import { baseNameOf } from '../../facts/published.js';
import type { Span } from '../../facts/source-text.js';
import { DeclFlag, type Draft, type Expr, Space, UNKNOWN_EXPR } from '../../facts/vocabulary.js';
import { makeFileSymbol } from '../embedded/template.js';
import { lowerExpression } from '../typescript/expressions.js';
import { lowerScript } from '../typescript/front-end.js';
import type { Dialect } from '../typescript/parse.js';
import { lowerStatement } from '../typescript/statements.js';
import type { Walk } from '../typescript/walk.js';
import type { Element } from './markup.js';

/** `text` with nothing but the spans, each between the two marks. Every position stays. */
function only(text: string, spans: readonly Span[], [before, after]: readonly [string, string]): string {
  const parts: string[] = [];
  let at = 0;
  for (const { start, end } of [...spans].sort((a, b) => a.start - b.start)) {
    if (start - before.length < at) continue;
    parts.push(' '.repeat(start - before.length - at), before, text.slice(start, end), after);
    at = end + after.length;
  }
  return parts.join('').slice(0, text.length);
}

export function pascalCase(name: string): string {
  return name.replace(/(?:^|[^\p{L}\p{N}]+)(.?)/gu, (_, letter: string) => letter.toUpperCase());
}

export class Component {
  private readonly parsed = new Map<number, SyntaxNode>();

  private constructor(
    readonly facts: FactsBuilder,
    readonly walk: Walk,
    readonly decl: Draft,
    /** What the script exported as its default, before the component took its place. */
    readonly options: Expr | undefined,
  ) {}

  /** Of a file whose scripts are its top-level `script` elements. */
  static of(facts: FactsBuilder, root: Element): Promise<Component> {
    const { text } = facts.source;
    const scripts = root.children.filter((child): child is Element => 'tag' in child && child.tag === 'script');
    const dialects = scripts.flatMap(({ attributes }) =>
      attributes.map(({ name, value }) => (name === 'lang' && value ? text.slice(value.start, value.end) : '')),
    );
    const dialect = dialects.includes('tsx')
      ? 'tsx'
      : dialects.some((name) => /^(ts|typescript)$/.test(name))
        ? 'typescript'
        : 'javascript';
    return Component.ofScripts(
      facts,
      dialect,
      scripts.flatMap((script) => script.text ?? []),
    );
  }

  /** Lowers the scripts, and declares the component as the file's default export. */
  static async ofScripts(facts: FactsBuilder, dialect: Dialect, scripts: readonly Span[]): Promise<Component> {
    const decl = facts.anonymous('function');
    decl.name = baseNameOf(facts.path).replace(/\.\w+$/, '');
    makeFileSymbol(facts, decl, 'component');
    const walk = await lowerScript(facts, dialect, only(facts.source.text, scripts, [';', '\n']));
    for (const reference of facts.references)
      if (reference.from === 0 && reference.role !== 'import') reference.from = decl.symbol;
    const exported =
      facts.file.members.find(({ kind, name }) => kind === 'alias' && name === 'default') ??
      facts.alias('default', UNKNOWN_EXPR, DeclFlag.ExportOnly);
    const component = new Component(facts, walk, decl, exported.value);
    exported.value = declared(decl);
    return component;
  }

  textOf({ start, end }: Span): string {
    return this.facts.source.text.slice(start, end);
  }

  /** Parses all expressions of the markup at once. Each must have a character to spare on either side. */
  async parse(spans: readonly Span[], dialect: Dialect = 'typescript'): Promise<void> {
    // Each is read as a block of statements; an object or a spread, which is none, is read again as a list.
    const { root } = (await parserFor(dialect))(only(this.facts.source.text, spans, ['{', '}']));
    const objects = spans.filter((span) => /^\s*(\{|\.\.\.)/.test(this.textOf(span)));
    const wrapped =
      objects.length > 0
        ? (await parserFor(dialect))(only(this.facts.source.text, objects, [';[', ']'])).root.children
        : [];
    for (const block of root.children) this.parsed.set(block.start + 1, block);
    for (const statement of wrapped)
      if (statement.first?.type === 'array') this.parsed.set(statement.start + 1, statement.first);
  }

  /** Lowers the expression, or the statements, at a span that was parsed. */
  lower({ start }: Span): Expr {
    const node = this.parsed.get(start);
    const only =
      node?.children.length === 1 && node.first?.type === 'expression_statement' ? node.first.first : undefined;
    if (node && !only) lowerStatement(this.walk, node);
    return lowerExpression(this.walk, only);
  }

  /** Binds the names of a pattern such as `{ id, title }, index`, the first of which takes `value`. */
  bind(pattern: string, value: Expr): void {
    const [, fields, name] = /^[\s(]*(?:\{([^}]*)\}|([\w$]+))?/.exec(pattern) ?? [];
    for (const word of pattern.match(/[\p{L}_$][\p{L}\p{N}_$]*/gu) ?? []) {
      const isField = fields?.split(',').some((field) => field.trim() === word);
      this.facts.locals.bind(word, local(word, word === name ? value : isField ? member(value, word) : UNKNOWN_EXPR));
    }
  }

  /** A tag that names a component, perhaps as `Tabs.Item`. */
  render(name: string, { start, tag }: Element): void {
    const { facts } = this;
    const [head = '', ...rest] = name.split('.');
    facts.use('render', facts.call(memberPath(facts.lookUp(head, Space.Value), rest)), {
      start,
      end: start + tag.length,
    });
  }
}
