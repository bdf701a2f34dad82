import { UserError } from '../errors.js';
import { SymbolFlag } from '../facts/graph.js';
import type { Graph } from '../query/ask.js';
import { describeNode, type NodeResult, type OutlineEntry, rangeIn } from '../query/node.js';
import { looksLikeRoute } from '../query/routes.js';
import { type Ambiguity, ambiguity, candidatesFor, selectorOf } from '../query/select.js';
import { dispatchesFrom, groupBy, isCallable } from '../query/symbols.js';
import { claimOf } from '../render/account.js';
import {
  constantsNote,
  LINE_LENGTH,
  passedOverNote,
  relativesNote,
  symbolsNote,
  unknownCallsNote,
} from '../render/rows.js';
import { numberedStatements } from '../render/source.js';
import { clip, count, join, type Optional, some } from '../render/text.js';
import { CODE_BUDGET, type View } from '../render/view.js';
import type { GraphSymbol } from '../store/rows.js';
import { flag, SYMBOLS } from './arguments.js';
import { aboutSymbol, question } from './question.js';
import { answerEach, renderEach, type Several } from './several.js';

/** An outline longer than this gives names without signatures, so that more of it fits. */
const MOST_SIGNATURES = 70;
const MOST_SYMBOLS = 30;

function outlineRow(view: View, { symbol, depth }: OutlineEntry, { symbol: owner, outline }: NodeResult): string {
  const { startLine, endLine, kind, name, signature } = symbol;
  const isElsewhere = symbol.file !== owner.file || view.options.anchors;
  const range = isElsewhere
    ? view.at(symbol, endLine)
    : join([`${startLine}`, endLine > startLine && `${endLine}`], '-');
  const owned = owner.kind === 'file' && depth === 0 ? symbol.qualifiedName.slice(0, -name.length) : '';
  const text = outline.length > MOST_SIGNATURES ? name : clip(signature || name, LINE_LENGTH);
  return `${' '.repeat(depth)}${range} ${kind} ${owned}${text}`;
}

function usesNote({ calls }: NodeResult, view: View): Optional {
  const targets = [...groupBy(calls, (call) => call.to)];
  const isExact = calls.every((call) => call.confidence === 'exact');
  const listed = some(targets, view.room(600), ([to, group]) => {
    const isValue = isCallable(to) && group.every((call) => call.kind === 'references');
    const marks = join(
      [isValue && 'as a value', group.every((call) => call.confidence !== 'exact') && 'inferred'],
      ', ',
    );
    return `${view.named(to)}${marks && ` (${marks})`}`;
  });
  return listed && `Uses: ${listed}${isExact ? '; all exact' : ''}`;
}

function usedByNote({ symbol, selector, usedBy, completeness }: NodeResult, view: View): Optional {
  if (symbol.kind === 'file') return undefined;
  const inTests = usedBy.reduce((sum, user) => sum + (user.symbol.isTest ? user.uses : 0), 0);
  const users = some(
    usedBy.filter((user) => !user.symbol.isTest),
    view.room(240),
    ({ symbol: user, uses }) => `${user.qualifiedName}${uses > 1 ? ` (${uses})` : ''}`,
  );
  const known = join([users, inTests > 0 && `tests (${inTests})`], ', ');
  const hasMore = known || completeness.isComplete === false;
  return `Used by: ${claimOf(view, known, completeness)}${hasMore ? view.callHint('callers', selector) : ''}`;
}

/** Among several, a symbol is its code and the names to ask for next. */
function renderBriefly(result: NodeResult, view: View): string {
  const { symbol, source, calls, usedBy, constants } = result;
  if (!source) return renderNode(result, view);
  const names = (symbols: readonly GraphSymbol[], room: number): string =>
    some([...new Set(symbols)], room, ({ qualifiedName }) => qualifiedName);
  const called = names(
    calls.flatMap(({ to }) => (isCallable(to) && to.home !== symbol.home ? to : [])),
    200,
  );
  const users = names(
    usedBy.flatMap((user) => (user.symbol.isTest ? [] : user.symbol)),
    100,
  );
  const { startLine, lines } = source;
  return view.list({
    head: `${symbol.qualifiedName} ${view.at({ file: symbol.file, line: startLine }, startLine + lines.length - 1)}`,
    rows: numberedStatements(source, true).filter((statement) => statement.length > 0),
    show: (statement) => statement,
    noun: 'statement',
    budget: CODE_BUDGET,
    notes: [
      constantsNote(view, constants),
      passedOverNote(view, result.passedOver),
      relativesNote(view, 'Related', result.relatives),
      join([called && `Calls elsewhere: ${called}`, users && `Known users: ${users}`], '. '),
    ],
  });
}

function renderNode(result: NodeResult, view: View): string {
  const { symbol, source, outline, doc, filesUsed, filesUsing } = result;
  const place = view.at({ file: symbol.file, line: symbol.startLine }, symbol.endLine);
  const head =
    symbol.kind === 'file'
      ? `node ${symbol.file}: ${symbol.home.language} file, ${count(symbol.home.lines, 'line')}`
      : `node ${symbol.qualifiedName}: ${join([symbol.kind, result.isPublic && 'public', place], ', ')}`;
  const statements = source ? numberedStatements(source) : [];
  const isDocShown = source?.lines.some((line) => line.includes(doc.slice(0, 30).split('\n')[0] ?? ''));
  const paths = (label: string, files: readonly string[]): Optional =>
    files.length > 0 && `${label} ${count(files.length, 'file')}: ${some(files, view.room(300), (path) => path)}`;
  return view.list({
    head,
    lead: [
      (statements.length === 0 || view.page > 1) && symbol.signature,
      doc && !isDocShown && view.page === 1 && `Doc: ${clip(doc.replace(/\s+/g, ' '), 500)}`,
    ],
    rows: [...statements, ...outline.map((entry) => [outlineRow(view, entry, result)])],
    show: (lines) => lines,
    noun: source ? 'statement' : 'symbol',
    budget: CODE_BUDGET,
    notes: [
      passedOverNote(view, result.passedOver),
      symbolsNote(view, 'Supertypes', result.supertypes),
      symbolsNote(view, 'Subtypes', result.subtypes),
      relativesNote(view, 'Related', result.relatives),
      constantsNote(view, result.constants),
      usesNote(result, view),
      unknownCallsNote(view, result.unresolved, 240),
      usedByNote(result, view),
      paths('Uses', filesUsed),
      paths('Used by', filesUsing),
      result.problem && `Its file is not fully indexed: ${result.problem}`,
    ],
  });
}

function answerFor(graph: Graph, selector: string, includeCode: boolean | undefined): NodeResult | Ambiguity {
  return aboutSymbol(graph, selector, (selection) => {
    // Overloads that share a line cannot be told apart by any selector, so the first stands for them.
    const { symbols, passedOver } = selection;
    const isOne = symbols.every(({ line }) => line === symbols[0].line);
    if (!isOne) return ambiguity(graph, selector, [...symbols, ...passedOver]);
    const node = describeNode(graph, selection, includeCode);
    const range = includeCode === false ? undefined : rangeIn(graph, selector, symbols[0]);
    return range ? { ...node, source: range, outline: [] } : node;
  });
}

/** `A B, C` in one text is three selectors, unless it is one as it stands. */
function selectorsIn(graph: Graph, text: string): string[] {
  const isOne = !/\S\s+\S/.test(text) || looksLikeRoute(text) || candidatesFor(graph, text).length > 0;
  return isOne ? [text] : text.trim().split(/,?\s+/);
}

/** A name that fits a declaration and its one implementation, and nothing else, means both. */
function withImplementations(graph: Graph, selector: string): string[] {
  const found = candidatesFor(graph, selector);
  const isPair =
    found.length === 2 &&
    dispatchesFrom(graph, found.slice(0, 1))
      .concat(dispatchesFrom(graph, found.slice(1)))
      .some(({ to }) => found.includes(to));
  const isBare = found.some(({ flags }) => flags & SymbolFlag.Abstract);
  return isPair && isBare ? found.map((symbol) => selectorOf(graph, symbol)) : [selector];
}

export default question({
  about: 'symbols with their source and neighbours, or the outline of a class or a file',
  tool: {
    description:
      "The whole source of one or several symbols, with what they call and who uses them; a class's or file's outline.",
    listed: ['symbol', 'includeCode'],
  },
  arguments: { symbol: SYMBOLS, includeCode: flag('--code|--no-code', 'give the source, even of a class or a file') },
  answer(graph, { symbol, includeCode }): NodeResult | Several<NodeResult> | Ambiguity {
    const [first = '', ...more] = new Set(
      symbol.flatMap((text) => selectorsIn(graph, text)).flatMap((one) => withImplementations(graph, one)),
    );
    if (more.length === 0) return answerFor(graph, first, includeCode);
    if (more.length >= MOST_SYMBOLS)
      throw new UserError(
        'too-long',
        `${more.length + 1} symbols are over the limit of ${MOST_SYMBOLS}.`,
        'Ask for fewer at once.',
        2,
      );
    return answerEach([first, ...more], (selector) => answerFor(graph, selector, includeCode));
  },
  render: (result: NodeResult | Several<NodeResult>, view) =>
    'answers' in result
      ? renderEach(result, view, { title: 'node', budget: 3 * CODE_BUDGET }, renderBriefly)
      : renderNode(result, view),
});
