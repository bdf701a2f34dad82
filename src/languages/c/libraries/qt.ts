// The keywords that Qt adds to C++.
import { blank } from '../../../extract/respelling.js';

const QT_FILE = /^[ \t]*(#[ \t]*include[ \t]*[<"]Q\w|Q_OBJECT\b)|\b(Q_EMIT|emit) \w+\(/m;
const SIGNALS = /^([ \t]*)(signals|Q_SIGNALS)(?=[ \t]*:)/gm;
const MARKS =
  /(?<=\b(?:public|protected|private) )(?:slots|Q_SLOTS)\b|\b(?:emit|Q_EMIT)(?= \w)|\bQ_(?:OBJECT|GADGET|INVOKABLE)\b/g;

/** `code` as plain C++, if `source`, which still has its directives, uses Qt. */
export function withoutQtKeywords(code: string, source: string): string {
  if (!QT_FILE.test(source)) return code;
  return code
    .replace(SIGNALS, (_, margin: string, word: string) => margin + 'public'.padEnd(word.length))
    .replace(MARKS, blank);
}
