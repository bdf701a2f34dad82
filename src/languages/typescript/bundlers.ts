// The aliases in a bundler's configuration. That is a program, of which only the usual ways to write a path are read.
import type { SyntaxNode } from '../../extract/syntax.js';
import type { FactsBuilder } from '../../facts/builder.js';
import { BUNDLER_CONFIG_KEY } from './flags.js';
import { keyOf, stringOf, unwrapped } from './walk.js';

const CONFIG_FILE =
  /(^|[/.])((vite|vitest|rollup|rolldown|rspack|rsbuild|nuxt|svelte|astro|craco|vue|next|babel|metro|quasar|tsdown|wxt)([.-][\w.-]+)?\.config|webpack[\w.-]*|babelrc|config-overrides)(\.\w+)?\.[cm]?[jt]s$/;
const OWN_FOLDER = /^(__dirname|import\.meta\.(dirname|url)|__filename|process\.cwd\(\))$/;
const ALIAS_TABLE = /^(alias|aliases|resolveAlias)$/;
const DEEPEST_VALUE = 12;

export interface BundlerConfig {
  /** Patterns as in a tsconfig's `paths`. A target is a package, or a path from the config's folder. */
  aliases: Record<string, string[]>;
  /** Those that hold only while tests run. */
  testAliases: Record<string, string[]>;
}

class AliasReader {
  readonly config: BundlerConfig = { aliases: {}, testAliases: {} };
  private readonly constants = new Map<string, SyntaxNode>();

  visit(node: SyntaxNode, isTest: boolean): void {
    const [name, value] = [
      node.get('key') ?? node.get('name') ?? node.get('left'),
      node.get('value') ?? node.get('right'),
    ];
    const key = name ? keyOf(name.get('property') ?? name) : '';
    const table = isTest ? this.config.testAliases : this.config.aliases;
    if (node.type === 'variable_declarator' && value) this.constants.set(key, value);
    else if (node.type === 'shorthand_property_identifier' && ALIAS_TABLE.test(node.text)) this.addAll(table, node);
    else if (ALIAS_TABLE.test(key)) this.addAll(table, value);
    else if (name?.get('object')?.text.endsWith('.alias')) this.add(table, name.last, value);
    else if (node.type === 'call_expression') this.visitCall(table, node);
    for (const child of node.children) this.visit(child, isTest || (node.type === 'pair' && key === 'test'));
  }

  /** Rollup's `alias({ entries })`, and the `config.resolve.alias.set(from, to)` of a chained configuration. */
  private visitCall(table: BundlerConfig['aliases'], node: SyntaxNode): void {
    const callee = node.get('function')?.text ?? '';
    const [first, second] = node.get('arguments')?.children ?? [];
    if (callee === 'alias') this.addAll(table, this.property(first, 'entries'));
    else if (callee.endsWith('.set') && /\.alias\s*\./.test(callee)) this.add(table, first, second);
  }

  private followed(written: SyntaxNode | undefined): SyntaxNode | undefined {
    const node = unwrapped(written);
    return node?.type.endsWith('identifier') ? (unwrapped(this.constants.get(node.text)) ?? node) : node;
  }

  private property(object: SyntaxNode | undefined, name: string): SyntaxNode | undefined {
    return this.followed(object)
      ?.filter('pair')
      .find(({ first }) => first && keyOf(first) === name)?.last;
  }

  private addAll(table: BundlerConfig['aliases'], written: SyntaxNode | undefined, depth = 0): void {
    for (const entry of depth < 3 ? (this.followed(written)?.children ?? []) : []) {
      if (entry.type === 'pair') this.add(table, entry.first, entry.last);
      else if (entry.type === 'spread_element') this.addAll(table, entry.first, depth + 1);
      else this.add(table, this.property(entry, 'find'), this.property(entry, 'replacement'));
    }
  }

  private add(table: BundlerConfig['aliases'], from: SyntaxNode | undefined, to: SyntaxNode | undefined): void {
    const target = this.pathOf(to, 0);
    if (!from || target === undefined) return;
    for (const [pattern, replacement] of from.type === 'regex'
      ? regexAlias(from, target)
      : plainAlias(keyOf(from), target))
      if (!Object.hasOwn(table, pattern)) table[pattern] = [replacement];
  }

  private pathOf(written: SyntaxNode | undefined, depth: number): string | undefined {
    if (written && OWN_FOLDER.test(written.text)) return '.';
    const node = this.followed(written);
    if (!node || depth > DEEPEST_VALUE) return undefined;
    const joined = (parts: readonly SyntaxNode[], separator: string): string | undefined => {
      const texts = parts.map((part) => this.pathOf(part, depth + 1));
      return texts.includes(undefined) ? undefined : texts.join(separator);
    };
    if (OWN_FOLDER.test(node.text)) return '.';
    switch (node.type) {
      case 'string':
        return stringOf(node);
      case 'string_fragment':
        return node.text;
      case 'template_string':
      case 'template_substitution':
      case 'binary_expression':
        return joined(node.children, '');
      case 'member_expression':
        return node.last?.text === 'pathname' ? this.pathOf(node.first, depth + 1) : undefined;
      case 'new_expression':
      case 'call_expression': {
        // `resolve`, `join`, `new URL` and a project's own helpers all lead from the config's folder.
        const path = joined(node.get('arguments')?.children ?? [], '/');
        return path === undefined || (node.first?.text === 'require.resolve' && !path.startsWith('.'))
          ? path
          : `./${path}`;
      }
      default:
        return undefined;
    }
  }
}

/** A name stands for itself and for what lies below it; with webpack's `$`, only for itself. */
function plainAlias(name: string, target: string): [string, string][] {
  if (/.\$$/.test(name)) return [[name.slice(0, -1), target]];
  const [from, to] = [name.replace(/\/\*?$/, ''), target.replace(/\/\*?$/, '')];
  return [
    [from, to],
    [`${from}/*`, `${to}/*`],
  ];
}

/** A fixed beginning, and then the end, or anything: `/^~\/(.*)/`. */
function regexAlias(regex: SyntaxNode, target: string): [string, string][] {
  const [, head, rest, end] = /^\^?((?:[\w@~#-]|\\\W)+)(\(\.[*+]\??\))?(\$)?$/.exec(regex.first?.text ?? '') ?? [];
  const from = head?.replaceAll('\\', '');
  if (from === undefined) return [];
  if (rest) return [[`${from}*`, target.replace('$1', '*')]];
  return end ? [[from, target]] : [[`${from}*`, `${target}*`]];
}

export function readBundlerConfig(facts: FactsBuilder, root: SyntaxNode): void {
  if (!CONFIG_FILE.test(facts.path)) return;
  const reader = new AliasReader();
  reader.visit(root, /vitest[^/]*$/.test(facts.path));
  const { aliases, testAliases } = reader.config;
  if (Object.keys({ ...aliases, ...testAliases }).length === 0) return;
  facts.data = reader.config;
  facts.publish(BUNDLER_CONFIG_KEY);
}
