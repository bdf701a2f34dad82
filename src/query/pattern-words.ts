// Which files a regular expression can match, by the pieces of words that every match must hold.
import { type AST, RegExpParser } from '@eslint-community/regexpp';
import type { GraphReader } from '../store/graph-reader.js';
import type { GraphFile } from '../store/rows.js';
import { filesWithWordPart } from '../store/search-reader.js';

/** A shorter piece stands in most files. */
const SHORTEST_PIECE = 3;

/** Undefined stands for every file. */
type Files = ReadonlySet<GraphFile> | undefined;

function both(a: Files, b: Files): Files {
  return a && b ? new Set([...a].filter((file) => b.has(file))) : (a ?? b);
}

function filesOfSequence(reader: GraphReader, elements: readonly AST.Element[]): Files {
  let files: Files;
  let piece = '';
  for (const element of [...elements, undefined]) {
    const letter = element?.type === 'Character' ? String.fromCodePoint(element.value) : '';
    if (/^\w$/.test(letter)) {
      piece += letter;
      continue;
    }
    if (piece.length >= SHORTEST_PIECE) files = both(files, filesWithWordPart(reader, piece));
    piece = '';
    const needed = element?.type === 'Quantifier' && element.min > 0 ? element.element : element;
    if (needed?.type === 'Group' || needed?.type === 'CapturingGroup')
      files = both(files, filesOfChoice(reader, needed));
  }
  return files;
}

function filesOfChoice(reader: GraphReader, { alternatives }: { alternatives: AST.Alternative[] }): Files {
  const each = alternatives.map(({ elements }) => filesOfSequence(reader, elements));
  return each.includes(undefined) ? undefined : new Set(each.flatMap((files) => [...(files ?? [])]));
}

export function filesThatMayMatch(reader: GraphReader, { source, unicode }: RegExp): Files {
  return filesOfChoice(reader, new RegExpParser().parsePattern(source, 0, source.length, { unicode }));
}
