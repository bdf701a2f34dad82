// Makes the grammar's tree fit to walk: it lays the steps of an expression and the parts of a type side by side,
// takes some type arguments for comparisons, and does not know the newest syntax.
import { type Mend, plainName } from '../../extract/mending.js';
import { adoptTree, parserFor } from '../../extract/parser.js';
import { parseAroundFaults } from '../../extract/recovery.js';
import { blank } from '../../extract/respelling.js';
import { type Parse, SyntaxNode } from '../../extract/syntax.js';
import type { FactsBuilder } from '../../facts/builder.js';
import type { Span } from '../../facts/source-text.js';

const STEPS = new Set([
  'selector',
  'unconditional_assignable_selector',
  'conditional_assignable_selector',
  'cascade_section',
  'argument_part',
]);
const TYPE_HEADS = new Set(['type_identifier', 'void_type', 'function_type', 'record_type']);

/** Comments and plain strings, which are passed over; a mark after which `.name` is a shorthand; an extension type's heading. */
const NEW_SYNTAX =
  /\/\/.*|'[^'\n]*'|"[^"\n]*"|((?:[(,:=[{]|=>|\?\s|\b(?:case|return|const)\s)\s*)\.(?=[a-z_])|^extension type (?:const )?(\w+(?:<[^(\n]*>)?)[\w.]*\([^)]*\)/gm;
/** An annotation that would take the record type after it for its arguments. */
const BEFORE_RECORD = /@\w+(?=\s+\()/g;
const TYPE_ARGUMENTS = /<[\w$][\w$.,?<> ]{0,200}>(?=\()/y;

/** The grammar has no statement labels. One stands alone before a loop, a switch or a block, and never after a `?`. */
const LABEL =
  /\b(?!default\b)\w+:(?=\s*(?:(?:for|while|switch|if|await for) ?\(|do\b|try\b|case\b|\{))(?<=[;{}](?:\s*\/\/[^\n]*\n){0,9}\s*\w+:)/g;
const MENDS: readonly Mend[] = [
  [LABEL, blank],
  [/\b(?!default\b)\w+:(?=\s*(?:(?:for|while) ?\(|do ?\{|case ))(?<=[:)]\s+\w+:)(?<!case [^\n]*)/g, blank],
  [/^library\s*;/gm, blank],
  [/\b(external|abstract) (final )?(?=[^;(){}=]+;)/g, blank],
  // An element that is left out when it is null.
  [/(?<=(?:[[{,:]|\bif \(.*\))\s*)\?(?=[\w(])/g, blank],
  [/#(\[\]=?|[-+*/%<>=~&|^]+)/g, (symbol) => '#'.padEnd(symbol.length, 'x')],
  [/(?<![\w.])[gs]et(?=[(<])/g, plainName],
  // The empty record.
  [/(?<=[=,(<] ?|=> |return )\(\)(?=[;,)>])/g, () => '__'],
];

function respell(text: string): string {
  return text
    .replace(BEFORE_RECORD, blank)
    .replace(NEW_SYNTAX, (whole, mark: string | undefined, name: string | undefined) => {
      if (mark) return `${mark}_`;
      if (!name) return whole;
      const at = whole.indexOf(name, 'extension type '.length);
      return `${'class'.padEnd(at)}${name}${blank(whole.slice(at + name.length))}`;
    });
}

function findMisread(node: SyntaxNode, text: string, found: Span[]): void {
  if (node.type === 'relational_operator' && /[\w$]/.test(text[node.start - 1] ?? '')) {
    TYPE_ARGUMENTS.lastIndex = node.start;
    if (node.start >= (found.at(-1)?.end ?? 0) && TYPE_ARGUMENTS.test(text))
      found.push({ start: node.start, end: TYPE_ARGUMENTS.lastIndex });
  }
  for (const child of node.children) findMisread(child, text, found);
}

/** In `() => a..b()`, the last steps belong to the body. */
function withStepsInside(siblings: readonly SyntaxNode[]): SyntaxNode[] {
  const kept: SyntaxNode[] = [];
  for (const node of siblings) {
    const previous = kept.at(-1);
    const body = STEPS.has(node.type) && previous?.type === 'function_expression' ? previous.get('body') : undefined;
    if (body?.last?.type === 'cascade_section' && node.type !== 'cascade_section') body.last.children.push(node);
    else if (body?.last) body.children.push(node);
    else kept.push(node);
  }
  return kept;
}

/** Gathers an operand and its steps into a `chain`, and the parts of a type into a `type`. */
function regroup(node: SyntaxNode, text: string): void {
  if (node.children.length === 0) return;
  const children = withStepsInside(node.children);
  for (const child of children) regroup(child, text);
  const continuesType = (next: SyntaxNode, previous: SyntaxNode): boolean =>
    next.type === 'type_arguments' ||
    next.type === 'nullable_type' ||
    (next.type === 'type_identifier' && previous.type === next.type && text.slice(previous.end, next.start) === '.');
  const grouped: SyntaxNode[] = [];
  for (let at = 0, end = 1; at < children.length; at = end++) {
    const head = children[at] as SyntaxNode;
    const isType = TYPE_HEADS.has(head.type);
    for (let next = children[end]; next; next = children[++end]) {
      const belongs = isType ? continuesType(next, children[end - 1] as SyntaxNode) : STEPS.has(next.type);
      if (!belongs || node.type === 'enum_constant') break;
    }
    if (!isType && end === at + 1) grouped.push(head);
    else {
      const group = new SyntaxNode(
        isType ? 'type' : 'chain',
        head.field,
        head.start,
        children[end - 1]?.end ?? 0,
        node,
        text,
      );
      group.children = children.slice(at, end);
      grouped.push(group);
    }
  }
  node.children = grouped;
}

export interface Walk {
  readonly facts: FactsBuilder;
  /** Type arguments that were kept from the parser, by where they start. */
  readonly hidden: ReadonlyMap<number, Span>;
}

export async function parseDart(facts: FactsBuilder): Promise<{ walk: Walk; root: SyntaxNode }> {
  const parser = await parserFor('dart');
  const parse: Parse = (code, original) => {
    const parsed = parser(code, original);
    // The grammar wants something inside the pattern `Type()`.
    return { ...parsed, errors: parsed.errors.filter(({ start, end }) => start < end || code[start - 1] !== '(') };
  };
  let text = respell(facts.source.text);
  let tree = parse(text);
  const misread: Span[] = [];
  findMisread(tree.root, text, misread);
  if (misread.length > 0) {
    const kept = misread.map(
      ({ start, end }, i) => text.slice(misread[i - 1]?.end ?? 0, start) + ' '.repeat(end - start),
    );
    text = kept.join('') + text.slice(misread.at(-1)?.end);
    tree = parse(text);
  }
  const root = adoptTree(facts, parseAroundFaults(parse, text, { tree, mends: MENDS }));
  regroup(root, text);
  return { walk: { facts, hidden: new Map(misread.map((span) => [span.start, span])) }, root };
}
