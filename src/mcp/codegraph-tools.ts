// Every word here is paid for in each of an agent's conversations. A test holds the whole to its budget.
import { UserError } from '../errors.js';
import { loadQuestion, QUESTION_NAMES } from '../questions/registry.js';
import { type Tool, type Toolset, toolOf } from './tool.js';

const PREFIX = 'codegraph_';

const INDEX: Tool = {
  name: `${PREFIX}index`,
  description: 'Create the index, if told there is none.',
  accepted: {},
  listed: [],
};

const WHEN: Readonly<Record<string, string>> = {
  explore: 'explore to learn a flow, adding the identifiers that you expect',
  context: 'context to find where to change',
  node: 'node to read several symbols at once',
  grep: 'grep for literals',
  callers: 'callers before a rename',
  impact: 'impact before and after editing',
};

function instructionsFor(names: readonly string[]): string {
  const advice = names.flatMap((name) => WHEN[name] ?? []).join('; ');
  return (
    `A graph of this repository's code that sees every saved edit. One call replaces many searches and reads${advice && `: ${advice}`}. ` +
    'A symbol is save, Repo.save, src/repo.ts:42 or "POST /login". Links are exact, inferred or a guess (name alone).'
  );
}

const shortName = ({ name }: Tool): string => name.slice(PREFIX.length);

/** `only` names tools, with or without their prefix. */
export async function codegraphToolset(only?: readonly string[]): Promise<Toolset> {
  const made = await Promise.all(QUESTION_NAMES.map(async (name) => toolOf(PREFIX + name, await loadQuestion(name))));
  const all = [...made.filter((tool) => tool !== undefined), INDEX];
  const isNamed = (tool: Tool, name: string): boolean => name === tool.name || name === shortName(tool);
  const unknown = only?.find((name) => !all.some((tool) => isNamed(tool, name)));
  if (unknown !== undefined)
    throw new UserError(
      'bad-usage',
      `No tool is named "${unknown}".`,
      `Choose among ${all.map(shortName).join(', ')}.`,
      2,
    );
  const tools = all.filter((tool) => only?.some((name) => isNamed(tool, name)) ?? true);
  const names = tools.map(shortName);
  return {
    name: 'codegraph',
    instructions: instructionsFor(names),
    tools,
    projectArgument: 'projectPath',
    indexRemedy: tools.includes(INDEX)
      ? 'Call codegraph_index to build it, or give another projectPath.'
      : 'Run `codegraph init` there, or give another projectPath.',
    call(question, ...words) {
      const argument = words.length > 1 ? JSON.stringify(words) : (words[0] ?? '');
      return names.includes(question) ? `${PREFIX}${question} ${argument}`.trim() : undefined;
    },
  };
}
