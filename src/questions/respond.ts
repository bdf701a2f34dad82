// The one way from a question to its text or its JSON, shared by every door.

import { UserError } from '../errors.js';
import { otherTreesOf } from '../project/root.js';
import type { Stamp } from '../query/ask.js';
import { isAmbiguous } from '../query/select.js';
import { ambiguityError, renderAmbiguity } from '../render/ambiguity.js';
import { flowchart } from '../render/flowchart.js';
import { printable, toJson } from '../render/text.js';
import { type Reader, View } from '../render/view.js';
import type { ProjectIndex } from '../sync/project-index.js';
import { type AskOptions, askNow, catchUp } from './ask-now.js';
import type { AnyQuestion, Layout } from './question.js';

/** Arguments that `checkArguments` has accepted. */
export type Request = Layout & { json?: boolean; format?: unknown; includeUnresolved?: boolean };

export interface Asker extends Reader, AskOptions {
  /** Its own folder; by default the root. */
  folder?: string;
  /** It did not say which project it means, so it is told if the repository has several work trees. */
  mayMistakeTree?: boolean;
}

export interface Reply {
  text: string;
  /** For standard error. */
  warnings: string[];
}

/** JSON has no budget: it is whole unless a limit is given, and then `totals` has the full lengths. */
function limited(result: object, lists: readonly string[], { limit, page = 1 }: Layout): object {
  if (limit === undefined) return result;
  const cut = Object.entries(result).filter(([name, value]) => lists.includes(name) && Array.isArray(value));
  return {
    ...result,
    ...Object.fromEntries(cut.map(([name, rows]) => [name, rows.slice((page - 1) * limit, page * limit)])),
    totals: Object.fromEntries(cut.map(([name, rows]) => [name, rows.length])),
  };
}

const wantsJson = ({ json, format }: Request): boolean => Boolean(json) || format === 'json';

function replyOf(question: AnyQuestion, result: object, request: Request, view: View): Reply {
  const isChoice = isAmbiguous(result);
  const warnings = isChoice ? [] : (question.warnings?.(result, request) ?? []);
  if (wantsJson(request)) {
    const lists = isChoice ? ['matches'] : (question.lists ?? []);
    return { text: toJson({ ...view.stamp, ...limited(result, lists, request) }), warnings };
  }
  if (request.format === 'mermaid' && question.chart) {
    if (isChoice) throw ambiguityError(result);
    return { text: flowchart(question.chart(result, view), view), warnings };
  }
  if (isChoice) return { text: renderAmbiguity(result, view), warnings };
  const bare = question.bare?.(result, request);
  if (bare) return { text: bare.map(printable).join('\n'), warnings: [...view.staleNotice(), ...warnings] };
  return { text: question.render(result, view, request), warnings };
}

export async function respond(
  index: ProjectIndex,
  question: AnyQuestion,
  given: Request,
  asker: Asker,
): Promise<Reply> {
  const { root } = index;
  if (given.json && given.format === 'mermaid')
    throw new UserError('bad-usage', 'An answer cannot be both JSON and a diagram.', 'Ask for one of them.', 2);
  const request: Request = given.includeUnresolved
    ? { ...given, include: [...(given.include ?? []), 'unresolved'] }
    : given;
  const prepared = await question.prepare?.(request, { root, folder: asker.folder ?? root });
  const freshness = await catchUp(index, asker);
  const trees = asker.mayMistakeTree ? otherTreesOf(root) : [];
  const viewOf = (stamp: Stamp): View =>
    new View({ ...asker, ...request }, trees.length > 0 ? { ...stamp, workTree: { root, others: trees } } : stamp);
  return askNow(
    index,
    (graph, stamp) => {
      try {
        // Quoting source may find a file stale, so the stamp is taken after the answer.
        const result = question.answer({ ...graph, isForText: !wantsJson(request) }, request, prepared);
        return replyOf(question, result, request, viewOf(stamp()));
      } catch (error) {
        // "No symbol matches" is a claim about the code too.
        if (!(error instanceof UserError)) throw error;
        const remedy = [error.remedy, ...viewOf(stamp()).notices()].join(' ');
        throw new UserError(error.code, error.reason, remedy, error.exitCode);
      }
    },
    freshness,
  );
}
