// Respells what the grammar trips over. Every position stays, and nodes keep their written text.
import { type Mend, plainName, sizeOf } from '../../extract/mending.js';
import { adoptTree, parserFor } from '../../extract/parser.js';
import { parseAroundFaults } from '../../extract/recovery.js';
import { blank } from '../../extract/respelling.js';
import { type Parse, SyntaxNode, type SyntaxTree } from '../../extract/syntax.js';
import type { FactsBuilder } from '../../facts/builder.js';

const ACCESSOR = String.raw`(get\(\) ?[:={\n]|set\(\w+(: [^()\n]{1,80})?\) ?[={]|[gs]et\r?\n)`;

// A pattern that opens by looking behind is tried at every position, so these look behind only after their `@`.
const RESPELLINGS: readonly (readonly [RegExp, (found: string) => string])[] = [
  // Names that start like a keyword, or that are one only elsewhere.
  [/\b(in|is|as|by|else|get|set|where|catch|finally)(?=[\d_])/g, plainName],
  [
    /(?<![\w@])(open|data|inner|value|sealed|final|actual|expect|external|operator|annotation|enum)(?=[(.[]|\?\.| [-+]?= )/g,
    plainName,
  ],
  [new RegExp(String.raw`(?<![\w@])(?!${ACCESSOR})[gs]et\b`, 'g'), plainName],
  [new RegExp(String.raw`@(?<=^[ \t]{1,40}@)\w+ (?=${ACCESSOR})`, 'gm'), blank],
  // With a comma, an annotation's argument cannot be taken for an expression in brackets. The comma takes the place of
  // the line's end, which a file's annotation needs.
  [
    /@(?<=^[ \t]{0,40}(@[\w.]+(\([^()\n]{0,200}\))? ){0,3}@)(?!file:)[\w.:]+\(("[^"\n]{0,200}"|\([^()]{0,200}\)|[^()"]){1,300}(?<![\s,])\)\s/gm,
    (annotation) => `${annotation.slice(0, -2)},)`,
  ],
  // A primary constructor on a line of its own.
  [
    /\bclass \w+(<[^\n]{1,200}>)?(\s+(@[\w.]+(\([^()]{0,300}\))?|private|internal|protected|public|actual)){0,8}\s+constructor\b/g,
    (head) => head.replace(/[\r\n]/g, ' '),
  ],
];

/** The grammar wants a class's last member ended before the closing brace. */
function endMembers(text: string): string {
  const end = (line: string): string =>
    /\b(class|object|interface)\b/.test(line) ? line.replace(/(?<=[^\s{;,]) (?=\})/g, ';') : line;
  return text.split('\n').map(end).join('\n');
}

/** After an `@`, the grammar's scanner looks for the line's end, and never stops if the file ends first. */
const endLastLine = (text: string): string => (text.lastIndexOf('@') > text.lastIndexOf('\n') ? `${text}\n` : text);

/** Forms that are newer than the grammar. */
const MENDS: readonly Mend[] = [
  [/\$\$+(?=")/g, blank],
  [/\bcontext\([^()]*:[^()]*\)(?=\s+\w)/g, blank],
  // A guard in a `when` becomes one more condition of its branch.
  [/ if (?=.*->)(?<=^[ \t]*(?:!?is|!?in) [^\n]* if )/gm, () => ' ,  '],
  // An explicit backing field becomes the property's value.
  [/\n[ \t]+field(: [^=\n]+)?(?= =)/g, (found) => ' '.repeat(found.length)],
  [/;(?=\s*else\b(?! ->))|,(?=\s*\) ?\{)(?<=\bcatch ?\([^()]*,)/g, blank],
];

const DECLARATION = /^\s*(\w+\s+){0,5}(class|interface|object|fun|val|var|typealias)\b/;

/** The annotations at the top level that were read, with the declaration after them, as an expression. */
function strayAnnotations(root: SyntaxNode, text: string): SyntaxNode[][] {
  return root.filter('annotated_expression').flatMap((node) => {
    const marks: SyntaxNode[] = [];
    for (let at: SyntaxNode | undefined = node; at?.type === 'annotated_expression'; at = at.last)
      marks.push(...at.filter('annotation'));
    const end = marks.at(-1)?.end ?? 0;
    return marks.length > 0 && DECLARATION.test(text.slice(end, end + 200)) ? [marks] : [];
  });
}

/** Parses again without those annotations, and gives them to their declarations. */
function withoutStrays(tree: SyntaxTree, text: string, parse: (text: string) => SyntaxTree): SyntaxTree {
  const strays = strayAnnotations(tree.root, text);
  if (strays.length === 0) return tree;
  let [kept, from] = ['', 0];
  for (const { start, end } of strays.flat()) {
    kept += text.slice(from, start) + ' '.repeat(end - start);
    from = end;
  }
  const mended = parse(kept + text.slice(from));
  let next = 0;
  for (const node of mended.root.children) {
    const marks = strays[next];
    if (!marks?.[0] || node.start < marks[0].start) continue;
    next++;
    const modifiers = new SyntaxNode('modifiers', '', marks[0].start, node.start, node, text);
    modifiers.children = [...marks, ...(node.find('modifiers')?.children ?? [])];
    node.children = [modifiers, ...node.children.filter(({ type }) => type !== 'modifiers')];
  }
  return mended;
}

export async function parse(facts: FactsBuilder): Promise<SyntaxNode> {
  const { text } = facts.source;
  const parser = await parserFor('kotlin');
  const respelled = RESPELLINGS.reduce((now, [pattern, change]) => now.replace(pattern, change), text);
  const read: Parse = (copy, original = copy) => {
    const parseCopy = (part: string): SyntaxTree => parser(endLastLine(part), original);
    return withoutStrays(parseCopy(copy), copy, parseCopy);
  };
  const first = read(respelled, text);
  const ended = first.errors.length > 0 ? endMembers(respelled) : respelled;
  const second = ended === respelled ? first : read(ended, text);
  const [best, tree] = sizeOf(second.errors) < sizeOf(first.errors) ? [ended, second] : [respelled, first];
  return adoptTree(facts, parseAroundFaults(read, best, { tree, original: text, mends: MENDS }));
}
