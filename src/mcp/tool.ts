// Makes a tool of a question.
import type { Argument, Arguments } from '../questions/arguments.js';
import { type AnyQuestion, LAYOUT } from '../questions/question.js';
import type { Request } from '../questions/respond.js';
import type { Voice } from '../render/view.js';

export interface Tool {
  name: string;
  description: string;
  /** All that it takes, but for the project's folder. */
  accepted: Arguments;
  /** The names of those that it tells of. Hints bring up the others. */
  listed: readonly string[];
  /** The question for arguments that were accepted. Absent from the tool that builds the index. */
  ask?(input: Record<string, unknown>): [AnyQuestion, Request & Record<string, unknown>];
}

export interface Toolset {
  name: string;
  instructions: string;
  tools: Tool[];
  /** The argument that names a project's folder. */
  projectArgument: string;
  /** What to do where there is no index. */
  indexRemedy: string;
  call: Voice['call'];
}

/** What any long answer may point to. */
export const PAGING = ['maxTokens', 'page', 'include'] as const;

export function toolOf(name: string, question: AnyQuestion): Tool | undefined {
  const { tool } = question;
  if (!tool) return undefined;
  return {
    name,
    description: tool.description,
    accepted: { ...question.arguments, ...LAYOUT },
    listed: tool.listed.length > 0 ? [...tool.listed, ...PAGING] : [],
    ask(input) {
      const hasOwn = Object.keys(question.arguments).some((argument) => input[argument] !== undefined);
      return [hasOwn ? question : (tool.withoutArguments ?? question), input];
    },
  };
}

/** Bounds are enforced and named in a refusal, but most cost more to list than they tell. */
function schemaOf(name: string, argument: Argument): object {
  if (argument.type === 'flag') return { type: 'boolean' };
  if (argument.type === 'integer') return { type: 'integer', ...(name === 'depth' && { maximum: argument.most }) };
  const list = { type: 'array', items: { type: 'string' } };
  if (argument.type === 'list') return argument.isUsuallyOne ? { anyOf: [{ type: 'string' }, list] } : list;
  return { type: 'string', enum: argument.choices };
}

export function jsonSchemaOf({ accepted, listed }: Tool, projectArgument: string): Record<string, unknown> {
  const shown = Object.entries(accepted).filter(([name]) => listed.includes(name));
  const required = shown.filter(([, argument]) => argument.isRequired).map(([name]) => name);
  const properties = Object.fromEntries(shown.map(([name, argument]) => [name, schemaOf(name, argument)]));
  return {
    type: 'object',
    properties: { ...properties, [projectArgument]: { type: 'string' } },
    ...(required.length > 0 && { required }),
  };
}

/** Models that must fill every field put `null`, `""`, `0` or `[]` in those that they have no use for. */
export function withoutBlanks(input: object): Record<string, unknown> {
  const isBlank = (value: unknown): boolean =>
    value === null || value === '' || value === 0 || (Array.isArray(value) && value.every(isBlank));
  return Object.fromEntries(Object.entries(input).filter(([, value]) => !isBlank(value)));
}

/** Arguments as an agent writes them: `page: 2`, `include: ["tests"]`. */
export function voiceOf({ projectArgument, call }: Toolset): Voice {
  return {
    option: (name, value) =>
      `${name === 'project' ? projectArgument : name}: ${JSON.stringify(name === 'include' ? [value] : value)}`,
    call,
  };
}
