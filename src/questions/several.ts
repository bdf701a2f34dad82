// One question about several symbols, answered in one reply.
import { UserError } from '../errors.js';
import { type Ambiguity, isAmbiguous } from '../query/select.js';
import { renderAmbiguity } from '../render/ambiguity.js';
import { count, printable } from '../render/text.js';
import { CHARACTERS_PER_TOKEN, FEWEST_TOKENS, sizeOf, View } from '../render/view.js';

interface Failure {
  error: string;
}

export interface Several<T> {
  answers: (T | Ambiguity | Failure)[];
}

/** One selector that fits nothing does not cost the others their answers. */
export function answerEach<S, T>(subjects: readonly S[], answer: (subject: S) => T | Ambiguity): Several<T> {
  const errors: UserError[] = [];
  const answers = subjects.map((subject) => {
    try {
      return answer(subject);
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      errors.push(error);
      return { error: `${error.reason} ${error.remedy}` };
    }
  });
  if (errors.length === subjects.length) throw errors[0];
  return { answers };
}

/** Each answer is whole if `budget` holds them all. Otherwise the longest are cut, each to a fair share. */
export function renderEach<T extends object>(
  { answers }: Several<T>,
  view: View,
  { title, budget }: { title: string; budget: number },
  render: (result: T, view: View) => string,
): string {
  const renderOne = (answer: Several<T>['answers'][number], bytes?: number): string[] => {
    if ('error' in answer) return [printable(answer.error)];
    const maxTokens = bytes && Math.max(FEWEST_TOKENS, Math.floor(bytes / CHARACTERS_PER_TOKEN));
    const part = new View(
      { ...view.options, maxTokens: maxTokens ?? view.options.maxTokens, isPart: true },
      view.stamp,
    );
    return (isAmbiguous(answer) ? renderAmbiguity(answer, part) : render(answer, part)).split('\n');
  };
  const parts = answers.map((answer) => ({ answer, lines: renderOne(answer) }));
  let room = view.budget(budget);
  for (const [i, part] of [...parts].sort((a, b) => sizeOf(a.lines) - sizeOf(b.lines)).entries()) {
    const share = room / (parts.length - i);
    if (sizeOf(part.lines) > share) part.lines = renderOne(part.answer, share);
    room -= sizeOf(part.lines);
  }
  return view.text(
    `${title}: ${count(answers.length, 'symbol')}`,
    parts.flatMap(({ lines }) => lines),
  );
}
