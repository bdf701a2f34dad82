import { type CalleesResult, callees } from '../query/callees.js';
import { groupBy } from '../query/symbols.js';
import type { Use } from '../query/uses.js';
import { calleesChart } from '../render/mermaid.js';
import {
  manner,
  passedOverNote,
  subject,
  sureness,
  symbolsNote,
  unknownCallsNote,
  unknownRow,
} from '../render/rows.js';
import { count, join, some } from '../render/text.js';
import type { View } from '../render/view.js';
import { flag, SYMBOL } from './arguments.js';
import { aboutSymbol, question } from './question.js';

/** `src/cart.ts:42,44  -> sum src/money.ts:5`: the sites of one callee in one file. */
function calleeRow(view: View, [first, ...others]: readonly Use[]): string {
  if (!first) return '';
  const lines = [...new Set(others.map(({ line }) => line))].filter((line) => line !== first.line);
  const also = lines.length > 0 && `also at ${some(lines, 60, String)}`;
  return join(
    [
      view.at(first),
      `-> ${view.named(first.to)}`,
      manner(first),
      first.confidence !== 'exact' && sureness(first),
      also,
    ],
    '  ',
  );
}

function renderCallees(result: CalleesResult, view: View): string {
  const { symbols, calls, unresolved } = result;
  const inferred = calls.filter((call) => call.confidence === 'inferred').length;
  const targets = new Set(calls.map((call) => call.to)).size;
  const sure = inferred > 0 ? `${calls.length - inferred} exact, ${inferred} inferred` : 'all exact';
  const known =
    calls.length > 0
      ? `${count(targets, 'symbol')} at ${count(calls.length, 'site')}, ${sure}`
      : 'no known call into this repository';
  const listsUnresolved = view.includes('unresolved') || view.includes('guesses');
  const groups = groupBy(calls, (call) => `${call.to.row} ${call.file} ${call.confidence} ${manner(call)}`);
  const note = !listsUnresolved && unknownCallsNote(view, unresolved);
  return view.list({
    head: `callees ${subject(view, symbols)}: ${join([known, unresolved.length > 0 && `${unresolved.length} unresolved`], '; ')}`,
    rows: [
      ...[...groups.values()].map((group) => () => calleeRow(view, group)),
      ...(listsUnresolved ? unresolved : []).map((call) => () => {
        const guesses = some(call.guesses, 120, (symbol) => view.named(symbol));
        return join([unknownRow(view, 'Unresolved: ', call), guesses && `guess: ${guesses}`], '; ');
      }),
    ],
    show: (row) => row(),
    noun: 'callee',
    takesLimit: true,
    notes: [
      symbolsNote(view, 'A call of it may go to', result.dispatches),
      note && `${note}${view.hint('unresolved')}`,
      passedOverNote(view, result.passedOver),
      symbolsNote(view, 'Types and data', result.references, 400),
    ],
  });
}

export default question({
  about: 'what a symbol calls',
  tool: { description: 'What a symbol calls.', listed: ['symbol', 'limit'] },
  arguments: { symbol: SYMBOL, includeUnresolved: flag('--include-unresolved', 'the same as --include unresolved') },
  answer: (graph, { symbol }) => aboutSymbol(graph, symbol, (selection) => callees(graph, selection)),
  render: renderCallees,
  chart: calleesChart,
  lists: ['calls', 'references', 'unresolved'],
});
