// The same questions under GraphPilot's names, with the commit on every row.
import { choice, flag, SYMBOL } from '../questions/arguments.js';
import callees from '../questions/callees.js';
import callers from '../questions/callers.js';
import impact from '../questions/impact.js';
import { LAYOUT } from '../questions/question.js';
import search from '../questions/search.js';
import { PAGING, type Toolset } from './tool.js';

export const graphpilotToolset: Toolset = {
  name: 'graphpilot',
  instructions:
    "A graph of this repository's code that sees every saved edit. Use gp_recall to find a definition, gp_callers " +
    'before a rename, and gp_impact before changing behaviour. A symbol is save, Repo.save or src/repo.ts:42; path ' +
    "is the project's folder. Links are exact, inferred or a guess (name alone).",
  tools: [
    {
      name: 'gp_recall',
      description: 'Find symbols by exact name, in any letter case, or by a substring of it.',
      accepted: { query: search.arguments.query, substring: flag('', ''), ...LAYOUT },
      listed: ['query', 'limit', 'substring', ...PAGING],
      ask({ substring, ...input }) {
        const include = [input.include ?? [], substring ? 'partial' : []].flat() as 'partial'[];
        return [search, { ...input, include, exact: !include.includes('partial'), anchors: true }];
      },
    },
    {
      name: 'gp_callers',
      description: 'Every use of a symbol, or with direction "callees" what it calls.',
      accepted: { ...callers.arguments, direction: choice('', '', ['callers', 'callees']), ...LAYOUT },
      listed: ['symbol', 'direction', 'limit', 'includeUnresolved', ...PAGING],
      ask: ({ direction, ...input }) => [direction === 'callees' ? callees : callers, { ...input, anchors: true }],
    },
    {
      name: 'gp_impact',
      description:
        'What can break if a symbol changes, and which tests to run. With since, only in files that the branch touched.',
      accepted: { ...impact.arguments, symbol: SYMBOL, ...LAYOUT },
      listed: ['symbol', 'depth', 'since', ...PAGING],
      ask: (input) => [impact, { ...input, anchors: true }],
    },
    { name: 'gp_index', description: 'Create the index, or bring it up to date.', accepted: {}, listed: [] },
  ],
  projectArgument: 'path',
  indexRemedy: 'Call gp_index to build it, or give another path.',
  call: (question, argument) => (question === 'callers' ? `gp_callers ${argument}` : undefined),
};
