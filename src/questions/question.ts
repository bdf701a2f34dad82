import type { Graph } from '../query/ask.js';
import { type Ambiguity, isAmbiguous, type Selection, select } from '../query/select.js';
import type { Chart } from '../render/flowchart.js';
import { FEWEST_TOKENS, INCLUDES, type View } from '../render/view.js';
import { type Arguments, choice, flag, integer, list, type ValuesOf } from './arguments.js';

/** What every reader may ask of an answer's layout. */
export const LAYOUT = {
  maxTokens: integer('--max-tokens <n>', 'the most that the answer may take', FEWEST_TOKENS, 10_000_000),
  page: integer('--page <n>', 'a further page of a long answer', 1, 100_000),
  include: list('--include <what>', `list what is only counted by default: ${INCLUDES.join(', ')}`, INCLUDES),
  limit: integer('-l, --limit <n>', 'rows a page', 1, 100_000),
  anchors: flag('--anchors', 'write the commit after every file:line'),
};

/** The forms that an answer can take for a program or a person, as against an agent. */
const FORMS = {
  json: flag('-j, --json', 'print JSON'),
  format: choice('-f, --format <format>', 'mermaid draws a diagram for a pull request', ['text', 'mermaid']),
};

export type Layout = ValuesOf<typeof LAYOUT>;

/** Where a question is asked. */
export interface Place {
  root: string;
  /** The asker's own folder, from which it may have written a relative path. */
  folder: string;
}

/** All of one question. The command line, MCP and the library are made from these. */
export interface Question<S extends Arguments = Arguments, Result extends object = object, Prepared = unknown> {
  /** For `--help`. */
  about: string;
  /** Offers it over MCP. Every word is paid for in each of an agent's conversations, so not all arguments are listed. */
  tool?: {
    description: string;
    listed: readonly (keyof (S & typeof LAYOUT) & string)[];
    /** Answers in its place when the tool is given none of the question's own arguments. */
    withoutArguments?: AnyQuestion;
  };
  arguments: S;
  /** The slow or asynchronous work that needs no index, such as reading git. */
  prepare?(args: ValuesOf<S>, place: Place): Prepared | Promise<Prepared>;
  /** Plain data, holding every line that is to be quoted. It is what `--json` prints. */
  answer(graph: Graph, args: ValuesOf<S> & Layout, prepared: Prepared): Result | Ambiguity;
  render(result: Result, view: View, args: ValuesOf<S>): string;
  /** Gives the question a `--format mermaid`. */
  chart?(result: Result, view: View): Chart;
  /** Lines for another program to read, in place of the rendering, if the arguments ask for them. */
  bare?(result: Result, args: ValuesOf<S>): string[] | undefined;
  /** For standard error. */
  warnings?(result: Result, args: ValuesOf<S>): string[];
  /** The lists that `limit` and `page` cut in JSON. */
  lists?: readonly string[];
}

/** Any question, as a door holds it: `checkArguments` stands between the two. */
// biome-ignore lint/suspicious/noExplicitAny: each question has types of its own, which a door never looks into
export type AnyQuestion = Question<any, any, any>;

/** Lets a question's types be inferred from its parts. */
export function question<S extends Arguments, Result extends object, Prepared = undefined>(
  definition: Question<S, Result, Prepared>,
): Question<S, Result, Prepared> {
  return definition;
}

/** A question's own arguments, then those that it shares with others. */
export function argumentsOf({ arguments: own, chart }: AnyQuestion): Arguments {
  return { ...own, ...LAYOUT, json: FORMS.json, ...(chart && { format: FORMS.format }) };
}

/** Answers about whatever a selector means. An ambiguous one is answered with the choices. */
export function aboutSymbol<T>(graph: Graph, selector: string, answer: (selection: Selection) => T): T | Ambiguity {
  const selection = select(graph, selector);
  return isAmbiguous(selection) ? selection : answer(selection);
}
