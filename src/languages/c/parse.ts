// From a file's text to its tree: directives, then the project's macros, then those that it does not define.
import type { Surroundings } from '../../extract/front-end.js';
import { type Mend, plainName, sizeOf } from '../../extract/mending.js';
import { byStart } from '../../extract/moving.js';
import { adoptTree, parserFor } from '../../extract/parser.js';
import { contains, parseAroundFaults } from '../../extract/recovery.js';
import { blank, Respelling } from '../../extract/respelling.js';
import { Rewriting } from '../../extract/rewriting.js';
import type { Parse, SyntaxNode, SyntaxTree } from '../../extract/syntax.js';
import type { FactsBuilder } from '../../facts/builder.js';
import type { Span } from '../../facts/source-text.js';
import { addOtherTurns, type Shapes } from '../shared/branches.js';
import { type Directive, type Preprocessed, preprocess } from '../shared/preprocess.js';
import { expandMacros } from './expansion.js';
import { hasOtherExtension } from './flags.js';
import { withMockMethods } from './libraries/gmock.js';
import { ProjectMacros } from './notes.js';
import { repairNear } from './repairs.js';
import { readDeclarator } from './types.js';

/** One repair may bring the next fault to light. */
const ROUNDS_OF_REPAIR = 2;
/** A file that is included in the middle of another may hold statements, or the rows of a table. */
const ENCLOSURES = [
  ['{', '\n}'],
  ['{(int[]){', '\n};}'],
] as const;

/** The commonest type among a macro's arguments. Repairing it after a first parse would cost a second. */
const ARGUMENT_TYPE = /\bva_arg\(\w+, ?(?:const )?\w+ ?\*+\)/g;
const withoutStars = (call: string): string =>
  call.replace(/\*|\bconst /g, blank).replace(/\b(char|void|int)\b/, plainName);

/** Forms of C++ that its grammar lacks. */
const MENDS: readonly Mend[] = [
  // A pointer to a member, in use and in a type.
  [/(?<=[\w)\]])(->|\.)\*/g, (operator) => '+'.padEnd(operator.length)],
  [/(?<=\()[\w:]+::(?=\*)/g, blank],
  [/= ?\{\}(?=\s*[,)])/g, (empty) => '=0'.padEnd(empty.length)],
  [/(?<=\bnew )const |(?<=\busing )typename |(?<=\)) ?= ?delete(?=;)/g, blank],
  [/^((extern template|template (class|struct))\b[^;{}]*|(export )?(module|import)\b[ \w.:<>"]*);/gm, blank],
];

/** Objective-C's. */
const CLASS_SECTIONS = [/^\s*@(interface|implementation|protocol)\b[^;]*$/, /^\s*@end\b/] as const;

const SHAPES: Shapes = {
  holder: /^(translation_unit|declaration_list|field_declaration_list|compound_statement)$/,
  code: /_(expression|statement)$|^(declaration|condition_clause|identifier|initializer_list)$/,
  functionName: (node) =>
    node.type === 'function_definition' ? readDeclarator(node.get('declarator')).name : undefined,
};

/** Respells what the grammar trips over, keeping every position, and gives the macros that it has understood. */
type Respell<T> = (code: string) => { code: string; found: T[] };

function enclosed(parse: Parse, code: string): SyntaxTree | undefined {
  for (const [before, after] of ENCLOSURES) {
    const edits = new Rewriting(code);
    edits.insert(0, before);
    edits.insert(code.length, after);
    const tree = parse(edits.toString());
    if (tree.errors.length === 0) return edits.restore(tree);
  }
  return undefined;
}

function repaired(parse: Parse, code: string, tree: SyntaxTree, rounds: number): SyntaxTree {
  const edits = tree.errors.length > 0 && rounds > 0 ? repairNear(code, tree.errors) : undefined;
  if (edits && !edits.isEmpty) {
    const mended = edits.toString();
    const again = parse(mended);
    if (sizeOf(again.errors.map(edits.place)) <= sizeOf(tree.errors))
      return edits.restore(repaired(parse, mended, again, rounds - 1));
  }
  return parseAroundFaults(parse, code, { tree, mends: MENDS, sections: CLASS_SECTIONS });
}

/** Where every error lies inside a function that ends where it should, the rest of the file needs no second parse. */
function repairedInPlace(parse: Parse, code: string, tree: SyntaxTree): SyntaxTree {
  const { root, errors } = tree;
  const damaged = root.children.filter((node) => errors.some((error) => contains(node, error)));
  const isWhole = ({ type, end }: SyntaxNode): boolean => type === 'function_definition' && code.endsWith('\n}', end);
  const isDamaged = (span: Span): boolean => damaged.some((node) => contains(node, span));
  if (errors.length === 0 || !damaged.every(isWhole) || !errors.every(isDamaged))
    return repaired(parse, code, tree, ROUNDS_OF_REPAIR);
  const edits = new Respelling(code);
  for (const [at, { end }] of [{ end: 0 }, ...damaged].entries()) edits.replace(end, damaged[at]?.start ?? code.length);
  const part = repaired(
    parse,
    edits.toString(),
    { ...tree, comments: tree.comments.filter(isDamaged), marked: tree.marked.filter(isDamaged) },
    ROUNDS_OF_REPAIR,
  );
  const merged = <T extends Span>(old: readonly T[], fresh: readonly T[]): T[] =>
    [...old.filter((span) => !isDamaged(span)), ...fresh].sort(byStart);
  if (part.root === root) return tree;
  root.children = merged(root.children, part.root.children);
  return { ...part, root, comments: tree.comments, marked: merged(tree.marked, part.marked) };
}

export async function parseUnit<T extends Span>(
  facts: FactsBuilder,
  surroundings: Surroundings | undefined,
  grammar: string,
  respell: Respell<T>,
): Promise<{ root: SyntaxNode; directives: Directive[]; found: T[] }> {
  const {
    path,
    source: { text },
  } = facts;
  const parser = await parserFor(grammar);
  const parse: Parse = (code, original) => {
    const tree = parser(code, original);
    // Among methods, Objective-C's grammar wants a name after an enum's or a struct's body.
    const isAfterBody = ({ start, end }: Span): boolean => start === end && code.startsWith('};', start - 1);
    return { ...tree, errors: tree.errors.filter((error) => !isAfterBody(error)) };
  };
  const outside = withMockMethods(
    surroundings instanceof ProjectMacros ? surroundings.macrosFor(path) : () => undefined,
  );
  const read = ({ code: plain, directives }: Preprocessed): { tree: SyntaxTree; found: T[] } => {
    const expansion = expandMacros(text, plain, directives, outside);
    const { code, found } = respell(expansion.toString().replace(ARGUMENT_TYPE, withoutStars));
    const first = parse(code);
    const isFragment = first.errors.length > 0 && hasOtherExtension(path);
    const tree = (isFragment && enclosed(parse, code)) || repairedInPlace(parse, code, first);
    return { tree: expansion.restore(tree), found: found.map((macro) => ({ ...macro, ...expansion.place(macro) })) };
  };
  const preprocessed = preprocess(text);
  const { tree, found } = read(preprocessed);
  addOtherTurns(SHAPES, tree, text, preprocessed, (turn) => read(turn).tree);
  return { root: adoptTree(facts, tree), directives: preprocessed.directives, found };
}
