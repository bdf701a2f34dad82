// Reads a task as an engineer reads an issue: the title first, then stack frames, quoted code and messages, and the
// names in it. A form's own words and a dump of versions say nothing.
import { wordsIn } from '../facts/word-parts.js';
import { looksLikeCode, tokensIn } from './names.js';
import { type QueryTerm, termsOfParts } from './question-terms.js';
import { termsOf } from './words/terms.js';

/** What the words of each part count, against 1 for the title's. */
const EMPHASIS = { prose: 0.4, code: 0.3, task: 0.4 };
const MOST_TERMS = 300;
const MOST_NAMES = 80;
const MOST_FRAMES = 60;
/** A longer first line is no title, and a longer line elsewhere is read this far. */
const LONGEST_TITLE = 300;
const LONGEST_LINE = 2000;
/** How many words in a row make a quotation. */
const PHRASE = 4;

/** Words that say what to do with the code, not which code. They are rare in it, and so would count for too much. */
const TASK_TERMS: ReadonlySet<string> = new Set(
  wordsIn(
    'fix bug issue add support allow prevent avoid improve implement introduce make ensure use instead correct ' +
      'properly incorrect wrong better new now still also only some more longer no not don doesn without missing feature',
  ).flatMap(termsOf),
);

/** A heading or a bold line, which a form puts in every issue. */
const FORM = /^\s*(#{2,6} .{0,100}|\*\*[^*]{1,100}\*\*:?|_No response_|[-*] \[[ x]\] .*)\s*$/;
/** `numpy: 1.19.2`, `scipy==1.5`, `bottleneck: None`. */
const VERSION = /^\W{0,6}[\w .()/-]{1,40}?[:= ]\W{0,4}(v?\d+\.\d+[^\s(]*( .{0,80})?|None|installed)\s*$/;
/** A path, then perhaps a line and a function, as stack traces, compilers and links write them. */
const FRAME =
  /(?<![\w.@+/\\-])([\w.@+/\\-]{1,300}\.[A-Za-z]\w{0,5})(?:(?:", line |:|#L|\(| line )(\d+))?(?:(?:,|:)? in ([\w$]+))?/g;

export interface Frame {
  path: string;
  line?: number;
  /** The function, where the trace gives it after the path. */
  name?: string;
}

export interface Issue {
  terms: QueryTerm[];
  /** What may be the names of symbols, with the emphasis of the part that holds each. */
  names: Map<string, number>;
  /** Places in files, in the order of the text. */
  frames: Frame[];
  /** Each run of a few words. */
  phrases: Set<string>;
}

export function phrasesIn(line: string): string[] {
  const words = wordsIn(line.slice(0, LONGEST_LINE));
  return words.slice(PHRASE - 1).map((_, i) => words.slice(i, i + PHRASE).join(' '));
}

function framesIn(line: string): Frame[] {
  return [...line.matchAll(FRAME)].flatMap(([, path = '', number, name]) =>
    number || name || /[/\\]/.test(path)
      ? [{ path: path.replaceAll('\\', '/'), line: Number(number) || undefined, name }]
      : [],
  );
}

export function readIssue(text: string): Issue {
  const visible = text.split('<!--').map((part, i) => (i === 0 ? part : part.slice(part.indexOf('-->') + 1)));
  const lines = visible.join('').trim().split(/\r?\n/);
  const parts: { line: string; emphasis: number }[] = [];
  let isInCode = false;
  for (const [i, whole] of lines.entries()) {
    if (i > 0 && /^\s*```[^`]*$/.test(whole)) isInCode = !isInCode;
    else if (i === 0 || !((!isInCode && FORM.test(whole)) || (whole.length < LONGEST_TITLE && VERSION.test(whole)))) {
      const isTitle = i === 0 && (whole.length <= LONGEST_TITLE || lines.length === 1);
      const emphasis = isTitle ? 1 : isInCode ? EMPHASIS.code : EMPHASIS.prose;
      for (const line of whole.match(new RegExp(`.{1,${LONGEST_LINE}}(?:\\s|$)|.{1,${LONGEST_LINE}}`, 'g')) ?? [])
        parts.push({ line, emphasis });
    }
  }
  const frames = parts.flatMap(({ line }) => framesIn(line));
  // A frame's path, a link, and the folders of somebody's machine are no words of the issue.
  const plain = parts.map(({ line, emphasis }) => ({
    line: line
      .replace(FRAME, (frame, _, number, name = '') => (number ? ` ${name}` : frame))
      .replace(/https?:\/\/\S+|(?<![\w.~-])(?:[\w.~-]*[/\\]){3,}/g, ' '),
    emphasis,
  }));
  const terms = termsOfParts(
    plain.map(({ line, emphasis }) => ({
      words: wordsIn(line).filter((word) => emphasis === 1 || !/^\d/.test(word)),
      emphasis,
    })),
  );
  for (const term of terms) if (TASK_TERMS.has(term.term)) term.emphasis *= EMPHASIS.task;
  const names = new Map<string, number>();
  for (const { line, emphasis } of plain.toSorted((a, b) => b.emphasis - a.emphasis)) {
    const tokens = tokensIn(line).flatMap((token) =>
      token.startsWith('`') ? tokensIn(token.slice(1, -1)).map((one) => `\`${one}`) : token,
    );
    for (const token of tokens.filter(
      (one) =>
        looksLikeCode(one) ||
        (emphasis === 1 && (tokens.length === 1 || (/^.+\p{Lu}|^\p{Lu}/u.test(one) && one !== tokens[0]))),
    )) {
      const name = token.replace(/[`(]/g, '');
      if (names.size < MOST_NAMES && !names.has(name)) names.set(name, emphasis);
    }
  }
  return {
    terms,
    names,
    frames:
      frames.length > MOST_FRAMES ? [...frames.slice(0, MOST_FRAMES / 2), ...frames.slice(-MOST_FRAMES / 2)] : frames,
    phrases: new Set(parts.flatMap(({ line }) => phrasesIn(line))),
  };
}

/** Of a long text's terms, those that the code has and that tell the most. */
export function strongestTerms(terms: readonly QueryTerm[], isHeld: (term: QueryTerm) => boolean): QueryTerm[] {
  if (terms.length <= MOST_TERMS) return [...terms];
  const worthOf = ({ emphasis, count }: QueryTerm): number => emphasis * Math.sqrt(Math.min(count, 4));
  const held = terms.filter(isHeld).sort((a, b) => worthOf(b) - worthOf(a));
  return held.slice(0, MOST_TERMS);
}
