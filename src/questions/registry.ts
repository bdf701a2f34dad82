import type { AnyQuestion } from './question.js';

/** One line a question, in the order in which doors list them. A command loads only its own. */
export const QUESTIONS = {
  explore: () => import('./explore.js'),
  grep: () => import('./grep.js'),
  context: () => import('./context.js'),
  search: () => import('./search.js'),
  node: () => import('./node.js'),
  callers: () => import('./callers.js'),
  callees: () => import('./callees.js'),
  impact: () => import('./impact.js'),
  trace: () => import('./trace.js'),
  affected: () => import('./affected.js'),
  unused: () => import('./unused.js'),
  routes: () => import('./routes.js'),
  overview: () => import('./overview.js'),
  files: () => import('./files.js'),
  status: () => import('./status.js'),
} satisfies Record<string, () => Promise<{ default: AnyQuestion }>>;

export type QuestionName = keyof typeof QUESTIONS;
export const QUESTION_NAMES = Object.keys(QUESTIONS) as QuestionName[];

export async function loadQuestion(name: QuestionName): Promise<AnyQuestion> {
  return (await QUESTIONS[name]()).default;
}
