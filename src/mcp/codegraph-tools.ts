// Every word here is paid for in each of an agent's conversations. A test holds the whole to its budget.

import * as z from 'zod';
import { SYMBOL_KINDS } from '../facts/graph.js';
import { GREATEST_DEPTH } from '../query/impact.js';
import { LONGEST_QUESTION } from '../query/lengths.js';
import { calleesQuestion } from '../render/callees.js';
import { callersQuestion } from '../render/callers.js';
import { contextQuestion } from '../render/context.js';
import { exploreQuestion } from '../render/explore.js';
import { filesQuestion } from '../render/files.js';
import { prepareImpact } from '../render/impact.js';
import { nodeQuestion } from '../render/node.js';
import { searchQuestion } from '../render/search.js';
import { statusQuestion } from '../render/status.js';
import { traceQuestion } from '../render/trace.js';
import { FOLDER, LIMIT, optionInWords, PAGING, SELECTOR, type Tool, type Toolset, text, tool, whole } from './tool.js';
import { CODEGRAPH_TOOLS, type ToolName } from './tool-names.js';

const COMMON = { projectPath: FOLDER, ...PAGING };
const PROSE = text(LONGEST_QUESTION);
const includeCode = z.boolean().optional();

const TOOLS: Record<ToolName, Tool> = {
  context: tool(
    'codegraph_context',
    'The code to read for a task or bug described in plain words. Start here.',
    { task: PROSE, maxNodes: whole(1, 100), includeCode, ...COMMON },
    (input) => contextQuestion(input.task, input),
  ),
  explore: tool(
    'codegraph_explore',
    'How does X work? The flow in order, with source. Takes a question or symbol names.',
    { query: PROSE, ...COMMON },
    ({ query, page }) => exploreQuestion(query, page),
  ),
  search: tool(
    'codegraph_search',
    'Find symbols by name.',
    { query: SELECTOR, kind: z.enum(SYMBOL_KINDS).optional(), limit: LIMIT, ...COMMON },
    ({ query, kind }) => searchQuestion(query, { kind }),
  ),
  node: tool(
    'codegraph_node',
    "A symbol's source and neighbours, or a class's or file's outline.",
    { symbol: SELECTOR, includeCode, ...COMMON },
    (input) => nodeQuestion(input.symbol, input.includeCode),
  ),
  callers: tool(
    'codegraph_callers',
    'Every use of a symbol, as for a rename.',
    { symbol: SELECTOR, limit: LIMIT, ...COMMON },
    ({ symbol }) => callersQuestion(symbol),
  ),
  callees: tool(
    'codegraph_callees',
    'What a symbol calls.',
    { symbol: SELECTOR, limit: LIMIT, ...COMMON },
    ({ symbol }) => calleesQuestion(symbol),
  ),
  impact: tool(
    'codegraph_impact',
    'What can break and which tests to run, for a symbol or for all changes since a git ref.',
    { symbol: SELECTOR.optional(), depth: whole(1, GREATEST_DEPTH), since: text(250).optional(), ...COMMON },
    (input, root) => prepareImpact(root, input),
  ),
  trace: tool(
    'codegraph_trace',
    'The call path from a symbol or route to another, or its main flows.',
    { from: SELECTOR, to: SELECTOR.optional(), ...COMMON },
    ({ from, to }) => traceQuestion(from, to),
  ),
  files: tool(
    'codegraph_files',
    'The tree of indexed files.',
    { filter: text(1000).optional(), maxDepth: whole(1, 100), ...COMMON },
    ({ filter, maxDepth }) => filesQuestion(filter, maxDepth),
  ),
  status: tool('codegraph_status', 'What the index holds and skipped.', { projectPath: FOLDER }, () => statusQuestion),
  index: tool('codegraph_index', 'Create the index, if told there is none.', { projectPath: FOLDER }),
};

const WHEN: Partial<Record<ToolName, string>> = {
  context: 'context to find where to change',
  explore: 'explore to learn a flow',
  callers: 'callers before a rename',
  impact: 'impact before and after editing',
};

function instructionsFor(names: readonly ToolName[]): string {
  const advice = names.flatMap((name) => WHEN[name] ?? []).join('; ');
  return (
    `A graph of this repository's code that sees every saved edit. One call replaces many searches and reads${advice && `: ${advice}`}. ` +
    'A symbol is save, Repo.save, src/repo.ts:42 or "POST /login". Links are exact, inferred or a guess (name alone).'
  );
}

export function codegraphToolset(only: readonly ToolName[] = CODEGRAPH_TOOLS): Toolset {
  const names = CODEGRAPH_TOOLS.filter((name) => only.includes(name));
  return {
    name: 'codegraph',
    instructions: instructionsFor(names),
    tools: names.map((name) => TOOLS[name]),
    projectArgument: 'projectPath',
    indexRemedy: names.includes('index')
      ? 'Call codegraph_index to build it, or give another projectPath.'
      : 'Run `codegraph init` there, or give another projectPath.',
    view: {
      voice: {
        option: optionInWords,
        call: (question, argument) =>
          names.includes(question as ToolName) ? `codegraph_${question} ${argument}`.trim() : undefined,
      },
    },
  };
}
