import type { FrontEnd, Manifest } from '../../extract/front-end.js';
import { sizeOf } from '../../extract/mending.js';
import { adoptTree, parserFor } from '../../extract/parser.js';
import { parseAroundFaults } from '../../extract/recovery.js';
import type { SyntaxNode } from '../../extract/syntax.js';
import type { FactsBuilder } from '../../facts/builder.js';
import { Walk } from '../managed/walk.js';
import { addOtherTurns, type Shapes } from '../shared/branches.js';
import { preprocess } from '../shared/preprocess.js';
import { lowerMembers } from './declarations.js';
import { PROJECTS_KEY, type ProjectFile } from './flags.js';
import { publishForViews } from './libraries/mvc.js';

const SHAPES: Shapes = {
  holder: /^(compilation_unit|declaration_list|block)$/,
  code: /_(expression|statement)$|^(property|field|class|constructor)_declaration$/,
  functionName: (node) => (node.type === 'method_declaration' ? node.get('name') : undefined),
};

/** The grammar reads `#if` only around whole constructs. Where one is cut through, its branches take turns. */
async function parse(facts: FactsBuilder): Promise<SyntaxNode> {
  const { text } = facts.source;
  const parser = await parserFor('csharp');
  const whole = parser(text);
  const first = whole.errors.length > 0 && text.includes('#if') ? preprocess(text) : undefined;
  const plain = first && parser(first.code);
  if (!plain || sizeOf(plain.errors) >= sizeOf(whole.errors))
    return adoptTree(facts, parseAroundFaults(parser, text, { tree: whole }));
  const tree = parseAroundFaults(parser, first.code, { tree: plain });
  addOtherTurns(SHAPES, tree, text, first, ({ code }) => parser(code));
  return adoptTree(facts, tree);
}

function readManifest(path: string, text: string): Manifest {
  const items = text.matchAll(/<Using\s+Include="([\w.]+)"([^<>]{0,200})>/g);
  const data: ProjectFile = {
    rootNamespace: /<RootNamespace>([\w.]+)</.exec(text)?.[1],
    usings: [...items].flatMap(([, name = '', rest]) => (rest?.includes('Alias') ? [] : name)),
  };
  return { data, keys: path.endsWith('.csproj') ? [PROJECTS_KEY] : [] };
}

export const frontEnd: FrontEnd = {
  async lower(facts) {
    const root = await parse(facts);
    facts.within(facts.package(''), () => lowerMembers(new Walk(facts), root.children));
    publishForViews(facts);
  },
  readManifest,
};
