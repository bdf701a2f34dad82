// Which lines of source do something, as against those that only speak of it or close a block.

const COMMENT = /^\s*(\/\/|\/\*|\*( |\/|$)|#( |$)|-- |"""|:\w+[^:]*:)/;
/** Names words without doing anything with them, as a comment does. */
const IMPORT = /^(import|from|use|using|#include) /;
const PUNCTUATION = /^[\s()[\]{};,<>/]*(end|else)?[\s{};]*$/;

/** A line that is blank, or only closes or continues what is around it. */
export function isPunctuation(line: string): boolean {
  return PUNCTUATION.test(line);
}

/** For each line, whether it is a comment, a part of a doc string or an import. */
export function commentsAmong(lines: readonly string[]): boolean[] {
  let isInDoc = false;
  return lines.map((line) => {
    const wasInDoc = isInDoc;
    if (line.split('"""').length === 2) isInDoc = wasInDoc ? false : /^\s*r?"""/.test(line);
    return wasInDoc || COMMENT.test(line) || IMPORT.test(line);
  });
}
