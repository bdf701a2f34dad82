// The one way from a question to its text or its JSON, shared by every door.
import { type AskOptions, askNow, catchUp, type Graph } from '../query/ask.js';
import { type Ambiguity, isAmbiguous, type Selection, select } from '../query/select.js';
import type { ProjectIndex } from '../sync/project-index.js';
import { renderAmbiguity } from './rows.js';
import { toJson } from './text.js';
import { View, type ViewOptions } from './view.js';

export interface Question<T extends object> {
  answer(graph: Graph): T;
  render(result: T, view: View): string;
  /** The lists that `limit` and `page` cut in JSON. */
  lists?: readonly string[];
}

export interface RespondOptions extends AskOptions, ViewOptions {
  json?: boolean;
}

/** A question about whatever a selector means. An ambiguous one is answered with the choices. */
export function aboutSymbol<T extends object>(
  selector: string,
  answer: (graph: Graph, selection: Selection) => T | Ambiguity,
  render: (result: T, view: View) => string,
  lists: readonly string[] = [],
): Question<T | Ambiguity> {
  return {
    answer(graph: Graph): T | Ambiguity {
      const selection = select(graph, selector);
      return isAmbiguous(selection) ? selection : answer(graph, selection);
    },
    render: (result, view) => (isAmbiguous(result) ? renderAmbiguity(result, view) : render(result, view)),
    lists: [...lists, 'matches'],
  };
}

/** JSON has no budget: it is whole unless a limit is given, and then `totals` has the full lengths. */
function limited(result: object, lists: readonly string[], { limit, page = 1 }: ViewOptions): object {
  if (limit === undefined) return result;
  const cut = Object.entries(result).filter(([name, value]) => lists.includes(name) && Array.isArray(value));
  return {
    ...result,
    ...Object.fromEntries(cut.map(([name, rows]) => [name, rows.slice((page - 1) * limit, page * limit)])),
    totals: Object.fromEntries(cut.map(([name, rows]) => [name, rows.length])),
  };
}

export async function respond<T extends object>(
  index: ProjectIndex,
  question: Question<T>,
  options: RespondOptions,
): Promise<string> {
  const freshness = await catchUp(index, options);
  return askNow(
    index,
    (graph, stamp) => {
      const result = question.answer(graph);
      if (!options.json) return question.render(result, new View(options, stamp));
      // Quoting source may find a file stale, so the stamp is taken last.
      const facts = toJson(limited(result, question.lists ?? [], options));
      return `${toJson(stamp()).slice(0, -1)},${facts.slice(1)}`;
    },
    freshness,
  );
}
