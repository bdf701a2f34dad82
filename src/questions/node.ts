import { UserError } from '../errors.js';
import type { Graph } from '../query/ask.js';
import { describeNode, type NodeResult, type OutlineEntry } from '../query/node.js';
import { looksLikeRoute } from '../query/routes.js';
import { type Ambiguity, ambiguity, candidatesFor } from '../query/select.js';
import { groupBy, isCallable } from '../query/symbols.js';
import { claimOf } from '../render/account.js';
import { LINE_LENGTH, passedOverNote, relativesNote, symbolsNote, unknownCallsNote } from '../render/rows.js';
import { numberedStatements } from '../render/source.js';
import { clip, count, join, type Optional, some } from '../render/text.js';
import { CODE_BUDGET, type View } from '../render/view.js';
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
    return isOne
      ? describeNode(graph, selection, includeCode)
      : ambiguity(graph, selector, [...symbols, ...passedOver]);
  });
}

/** `A B, C` in one text is three selectors, unless it is one as it stands. */
function selectorsIn(graph: Graph, text: string): string[] {
  const isOne = !/\S\s+\S/.test(text) || looksLikeRoute(text) || candidatesFor(graph, text).length > 0;
  return isOne ? [text] : text.trim().split(/,?\s+/);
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
    const [first = '', ...more] = new Set(symbol.flatMap((text) => selectorsIn(graph, text)));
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
      ? renderEach(result, view, { title: 'node', budget: 3 * CODE_BUDGET }, renderNode)
      : renderNode(result, view),
});
