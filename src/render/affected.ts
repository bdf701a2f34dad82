import { type AffectedOptions, type AffectedResult, type AffectedTest, affected } from '../query/affected.js';
import type { Question } from './respond.js';
import { count, some } from './text.js';
import type { View } from './view.js';

function testRow({ file, depth, through }: AffectedTest): string {
  return `${file}  ${depth === 0 ? 'changed' : `depth ${depth}, through ${through}`}`;
}

function renderAffected({ changed, tests, allTests, notAnalysed }: AffectedResult, view: View): string {
  return view.list({
    head: `affected by ${count(changed.length, 'changed file')}: ${tests.length} of ${count(allTests, 'test file')}`,
    rows: tests,
    show: testRow,
    noun: 'test file',
    notes: [
      notAnalysed.length > 0 &&
        `Not source, and nothing found to use them: ${some(notAnalysed, view.room(300), (path) => path)}`,
    ],
  });
}

export function affectedQuestion(paths: readonly string[], options: AffectedOptions): Question<AffectedResult> {
  return { answer: (graph) => affected(graph, paths, options), render: renderAffected, lists: ['tests'] };
}
