// The lines that an answer quotes of a function. A statement that is spread over several is quoted as one.
import type { Graph } from '../query/ask.js';
import type { GraphSymbol } from '../store/rows.js';
import { continues, proseIn } from './line-kinds.js';

/** Lines are joined up to this length. */
export const LONGEST_QUOTE = 140;
const CLOSES = /^[)\]}]/;
const COMMENT = /(^|\s)(\/[/*]|#|--)\W/;

export interface Quote {
  line: number;
  endLine: number;
  text: string;
  /** From 0 to 1: how likely it is that an answer needs it. */
  score: number;
  /** Set in a function that is quoted whole: how deeply the line is nested. */
  depth?: number;
}

export function covers(quote: Quote, line: number | undefined): boolean {
  return line !== undefined && quote.line <= line && line <= quote.endLine;
}

const isOpen = (text: string): boolean => text.split(/[([{]/).length > text.split(/[)\]}]/).length;

/** From `line`, as much of its statement as fits. */
function joined({ sources }: Graph, file: string, line: number): Omit<Quote, 'score'> {
  const [, last] = sources.statementAt(file, line);
  let [text, endLine] = [sources.line(file, line), line];
  for (; endLine < last; endLine++) {
    const next = sources.line(file, endLine + 1);
    if (CLOSES.test(next) ? !isOpen(text) : !continues(text, next)) break;
    if (COMMENT.test(text) || COMMENT.test(next) || text.length + next.length + 4 > LONGEST_QUOTE)
      return { line, endLine, text: endLine > line && isOpen(text) ? `${text} ..` : text };
    text += /[([]$/.test(text) || /^([)\].]|->|\?\.)/.test(next) ? next : ` ${next}`;
  }
  return { line, endLine, text };
}

/** `scores` gives each wanted line its score. In the order of the source. */
export function quotesOf(graph: Graph, file: string, scores: ReadonlyMap<number, number>): Quote[] {
  const quotes: Quote[] = [];
  for (const [line, score] of [...scores].sort(([a], [b]) => a - b)) {
    const before = quotes.at(-1);
    if (before && covers(before, line)) {
      before.score += score;
      continue;
    }
    const top = Math.max(graph.sources.statementAt(file, line)[0], (before?.endLine ?? 0) + 1);
    let first = line;
    while (first > top && continues(graph.sources.line(file, first - 1), graph.sources.line(file, first))) first--;
    const whole = joined(graph, file, first);
    quotes.push({ ...(whole.endLine >= line ? whole : joined(graph, file, line)), score });
  }
  return quotes.filter(({ text }) => text !== '');
}

/** A function's code, with its nesting in place of its closing brackets, and without its comments. */
export function wholeQuotesOf(graph: Graph, { file, line: first, endLine }: GraphSymbol): Quote[] {
  const isProse = proseIn(graph, file, true);
  const lines = graph.sources.lines(file);
  const indentOf = (line: number): number => lines[line - 1]?.search(/\S/) ?? 0;
  const isCode = (line: number): boolean => !isProse(line) && !/^\s*([{})\];,]*|end)\s*$/.test(lines[line - 1] ?? '');
  const code = Array.from({ length: endLine - first + 1 }, (_, i) => first + i).filter(isCode);
  const quotes = quotesOf(graph, file, new Map(code.map((line) => [line, 0])));
  const indents = [...new Set(quotes.map(({ line }) => indentOf(line)))].sort((a, b) => a - b);
  return quotes.map((quote) => ({ ...quote, depth: indents.indexOf(indentOf(quote.line)) }));
}
