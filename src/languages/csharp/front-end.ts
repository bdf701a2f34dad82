import type { FrontEnd, Manifest } from '../../extract/front-end.js';
import { adoptTree, parserFor } from '../../extract/parser.js';
import { parseAroundFaults } from '../../extract/recovery.js';
import type { SyntaxNode } from '../../extract/syntax.js';
import type { FactsBuilder } from '../../facts/builder.js';
import { Walk } from '../managed/walk.js';
import { lowerMembers } from './declarations.js';
import { PROJECTS_KEY, type ProjectFile } from './flags.js';

/** The text with its conditionals blanked out, but for the first branch of each. */
function firstBranches(text: string): string {
  const isSkipped: boolean[] = [];
  const lines = text.split('\n').map((line) => {
    const [, directive] = /^\s*#\s*(if|elif|else|endif)\b/.exec(line) ?? [];
    if (directive === 'if') isSkipped.push(isSkipped.at(-1) ?? false);
    else if (directive) isSkipped.pop();
    if (directive === 'elif' || directive === 'else') isSkipped.push(true);
    return directive || isSkipped.at(-1) ? ' '.repeat(line.length) : line;
  });
  return lines.join('\n');
}

/** Every branch of `#if` is kept, unless one cuts through a construct. */
async function parse(facts: FactsBuilder): Promise<SyntaxNode> {
  const { text } = facts.source;
  const parser = await parserFor('csharp');
  const whole = parser(text);
  const code = whole.errors.length > 0 && text.includes('#if') ? firstBranches(text) : text;
  const part = code === text ? whole : parser(code);
  const [best, tree] = part.errors.length < whole.errors.length ? [code, part] : [text, whole];
  return adoptTree(facts, parseAroundFaults(parser, best, { tree }));
}

function readManifest(path: string, text: string): Manifest {
  const items = text.matchAll(/<Using\s+Include="([\w.]+)"([^<>]{0,200})>/g);
  const data: ProjectFile = {
    usings: [...items].flatMap(([, name = '', rest]) => (rest?.includes('Alias') ? [] : name)),
  };
  return { data, keys: path.endsWith('.csproj') ? [PROJECTS_KEY] : [] };
}

export const frontEnd: FrontEnd = {
  async lower(facts) {
    const root = await parse(facts);
    facts.within(facts.package(''), () => lowerMembers(new Walk(facts), root.children));
  },
  readManifest,
};
