import { SYMBOL_KINDS } from '../facts/graph.js';
import { distinctLines } from '../query/account.js';
import { type SearchResult, search } from '../query/search.js';
import type { Counted } from '../query/select.js';
import { placesOf, symbolRow } from '../render/rows.js';
import { clip, join, some } from '../render/text.js';
import type { View } from '../render/view.js';
import { choice, flag, required, text } from './arguments.js';
import { question } from './question.js';

/** With no exact match, near ones fill the list, but not the whole budget. */
const NEAR_BUDGET = 2400;

function renderSearch({ query, matches, partial, namesLeftOut, inText }: SearchResult, view: View): string {
  const isTest = ({ symbol }: Counted): boolean => symbol.isTest;
  const showsPartial = view.includes('partial') || matches.every(isTest);
  const listed = showsPartial ? [...matches, ...partial] : matches;
  const hidesTests = (group: readonly Counted[]): boolean => !view.includes('tests') && !group.every(isTest);
  const [hidesExact, hidesAny] = [hidesTests(matches), hidesTests(listed)];
  const rows = listed.filter((match, i) => !isTest(match) || !(i < matches.length ? hidesExact : hidesAny));
  const partialNames = [...new Set(partial.map(({ symbol }) => symbol.name))];
  const partialCount = `${namesLeftOut > 0 ? 'over ' : ''}${partial.length} partial`;
  return view.list({
    head: `search ${clip(query, 80)}: ${matches.length || 'none'} named so${partial.length > 0 ? `, ${partialCount}` : ''}`,
    rows,
    show: (match) => symbolRow(view, match),
    noun: 'symbol',
    budget: matches.length > 0 ? undefined : NEAR_BUDGET,
    notes: [
      join(
        [
          !showsPartial &&
            partial.length > 0 &&
            `Partial: ${some(partialNames, 150, (name) => name)}${view.hint('partial')}.`,
          rows.length < listed.length && `Hidden: ${listed.length - rows.length} in tests${view.hint('tests')}.`,
        ],
        ' ',
      ),
      inText?.length === 0 && 'The word is in no file.',
      inText?.length &&
        `In text, with no symbol: ${placesOf(view, distinctLines(inText), 300)}${view.callHint('grep', query)}`,
    ],
  });
}

export default question({
  about: 'find symbols by name',
  tool: { description: 'Find symbols by name.', listed: ['query', 'kind', 'limit'] },
  arguments: {
    query: required(text('<text>', 'a name, or part of one')),
    kind: choice('-k, --kind <kind>', 'only symbols of this kind', SYMBOL_KINDS),
    exact: flag('--exact', 'leave out names that only contain the text'),
  },
  answer: (graph, { query, kind, exact }) => search(graph, query, { kind, partial: !exact }),
  render: renderSearch,
  lists: ['matches', 'partial'],
});
