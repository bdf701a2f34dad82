import { decodeCharacters, SAMPLE_SIZE } from './encoding.js';

/** People rarely write longer lines; minifiers rarely write shorter ones. */
const LONG_LINE = 400;
const MIN_MINIFIED_LENGTH = 2000;

function asBuffer(bytes: Uint8Array): Buffer {
  return Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
}

function count(text: string, pattern: RegExp): number {
  return text.length - text.replace(pattern, '').length;
}

/** The text of a file as people save them, without a byte-order mark and with `\n` for every line end. */
export function decodeText(bytes: Uint8Array): string {
  const text = decodeCharacters(asBuffer(bytes));
  return text.includes('\r') ? text.replace(/\r\n?/g, '\n') : text;
}

/** A stray NUL in a string literal does not make a file binary; a start that is dense with control bytes does. */
export function isBinary(bytes: Uint8Array): boolean {
  const sample = asBuffer(bytes).subarray(0, SAMPLE_SIZE);
  if (!sample.includes(0)) return false;
  const text = decodeCharacters(sample);
  const controls = count(text, /[^\t-\r -\uffff]/g);
  return controls >= 4 && controls > text.length / 50;
}

/** Most of it is long lines of tightly packed code. Long lines of data or prose, as in an embedded image, are not. */
export function isMinified(text: string): boolean {
  if (text.length < MIN_MINIFIED_LENGTH) return false;
  let packed = 0;
  for (let start = 0; start < text.length; ) {
    const found = text.indexOf('\n', start);
    const end = found < 0 ? text.length : found;
    if (end - start > LONG_LINE && isPackedCode(text.slice(start, end))) packed += end - start;
    start = end + 1;
  }
  return packed >= MIN_MINIFIED_LENGTH && packed > text.length / 2;
}

function isPackedCode(line: string): boolean {
  return count(line, /[(;]/g) > line.length / 100 && count(line, / /g) < line.length / 12;
}

/** Blanks each complete merge conflict's markers and all but its first side. Length and lines stay the same. */
export function withoutConflictMarkers(text: string): string {
  if (!text.includes('<<<<<<<')) return text;
  const blank = (start: number, end: number): string => text.slice(start, end).replace(/[^\r\n]/g, ' ');
  let result = '';
  let copied = 0;
  let open: { start: number; oursStart: number; oursEnd?: number; divided?: boolean } | undefined;
  for (const { 0: line, index } of text.matchAll(/^(?:(?:<{7}|\|{7}|>{7})(?: .*)?|={7})$/gm)) {
    if (line[0] === '<') open = { start: index, oursStart: index + line.length };
    else if (open && line[0] !== '>') {
      open.oursEnd ??= index;
      open.divided ||= line[0] === '=';
    } else if (open?.divided && open.oursEnd !== undefined) {
      result += text.slice(copied, open.start) + blank(open.start, open.oursStart);
      copied = index + line.length;
      result += text.slice(open.oursStart, open.oursEnd) + blank(open.oursEnd, copied);
      open = undefined;
    }
  }
  return result + text.slice(copied);
}
