// `--format mermaid`, for the questions that have a diagram.
import { Option } from 'commander';
import type { Ambiguity } from '../query/select.js';
import type { Chart } from '../render/flowchart.js';
import type { Question } from '../render/respond.js';
import type { View } from '../render/view.js';
import type { QuestionFlags } from './question.js';

type Charts = typeof import('../render/mermaid.js');

export interface DiagramFlags extends QuestionFlags {
  format?: 'text' | 'mermaid';
}

export function formatOption(): Option {
  return new Option('-f, --format <format>', 'mermaid draws a diagram for a pull request (default: text)')
    .choices(['text', 'mermaid'])
    .conflicts('json');
}

export async function inFormat<T extends object>(
  { format }: DiagramFlags,
  question: Question<T | Ambiguity>,
  pick: (charts: Charts) => (result: T, view: View) => Chart,
): Promise<Question<T | Ambiguity>> {
  if (format !== 'mermaid') return question;
  const charts = await import('../render/mermaid.js');
  return charts.drawn(question, pick(charts));
}
