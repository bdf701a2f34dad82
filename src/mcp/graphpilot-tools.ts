import * as z from 'zod';
import { GREATEST_DEPTH } from '../query/impact.js';
import { calleesQuestion } from '../render/callees.js';
import { callersQuestion } from '../render/callers.js';
import { prepareImpact } from '../render/impact.js';
import { searchQuestion } from '../render/search.js';
import { FOLDER, LIMIT, optionInWords, PAGING, SELECTOR, type Toolset, text, tool, whole } from './tool.js';

const COMMON = { path: FOLDER, ...PAGING };
const flag = z.boolean().optional();

export const graphpilotToolset: Toolset = {
  name: 'graphpilot',
  instructions:
    "A graph of this repository's code that sees every saved edit. Use gp_recall to find a definition, gp_callers " +
    'before a rename, and gp_impact before changing behaviour. A symbol is save, Repo.save or src/repo.ts:42; path ' +
    "is the project's folder. Links are exact, inferred or a guess (name alone).",
  tools: [
    tool(
      'gp_recall',
      'Find symbols by exact name, in any letter case, or by a substring of it.',
      { query: SELECTOR, limit: LIMIT, substring: flag, ...COMMON },
      ({ query, substring = false, include }) =>
        searchQuestion(query, { partial: substring || Boolean(include?.includes('partial')) }),
    ),
    tool(
      'gp_callers',
      'Every use of a symbol, or with direction "callees" what it calls.',
      {
        symbol: SELECTOR,
        direction: z.enum(['callers', 'callees']).optional(),
        limit: LIMIT,
        includeUnresolved: flag,
        ...COMMON,
      },
      ({ symbol, direction }) => (direction === 'callees' ? calleesQuestion(symbol) : callersQuestion(symbol)),
    ),
    tool(
      'gp_impact',
      'What can break if a symbol changes, and which tests to run. With since, only in files that the branch touched.',
      { symbol: SELECTOR, depth: whole(1, GREATEST_DEPTH), since: text(250).optional(), ...COMMON },
      (input, root) => prepareImpact(root, input),
    ),
    tool('gp_index', 'Create the index, or bring it up to date.', { path: FOLDER }),
  ],
  projectArgument: 'path',
  indexRemedy: 'Call gp_index to build it, or give another path.',
  view: {
    anchors: true,
    voice: {
      option: optionInWords,
      call: (question, argument) => (question === 'callers' ? `gp_callers ${argument}` : undefined),
    },
  },
};
