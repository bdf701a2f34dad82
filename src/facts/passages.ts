/** A file's words, by passage: a run of lines, about the size of a function, that one symbol owns. */
export interface FileWords {
  /** `PASSAGE_FIELDS` numbers a passage: its symbol's position, its first and last line, and how many terms it has. */
  passages: Uint32Array;
  /** The hash of each term, once for each passage that holds it, ascending. */
  terms: Uint32Array;
  /** For each of `terms`: `passage << 4`, the bit `IN_NAME`, and a position in `FREQUENCIES`. */
  postings: Uint16Array;
  /** The distinct whole words, between spaces. */
  vocabulary: string;
}

export const PASSAGE_FIELDS = 4;
/** The term is part of the name of the passage's symbol. */
export const IN_NAME = 8;
export const FREQUENCIES = [0, 1, 2, 3, 4, 6, 10, 18] as const;
