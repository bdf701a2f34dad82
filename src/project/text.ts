import { isUtf8 } from 'node:buffer';

/** How much of a file's start decides what kind of file it is. */
const SAMPLE_SIZE = 8192;
/** People rarely write longer lines; minifiers rarely write shorter ones. */
const LONG_LINE = 400;
const MIN_MINIFIED_LENGTH = 2000;
/** Python's names for encodings that the web knows under others. */
const ENCODING_ALIASES = new Map([
  ['cp932', 'shift_jis'],
  ['cp936', 'gbk'],
  ['cp949', 'euc-kr'],
  ['cp950', 'big5'],
  ['latin-1', 'latin1'],
]);

function asBuffer(bytes: Uint8Array): Buffer {
  return Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
}

/** By its byte-order mark or, since source is mostly ASCII, by a zero in every other byte. */
function wideEncodingOf(bytes: Buffer): 'utf-16le' | 'utf-16be' | undefined {
  if (bytes[0] === 0xff && bytes[1] === 0xfe) return 'utf-16le';
  if (bytes[0] === 0xfe && bytes[1] === 0xff) return 'utf-16be';
  const sample = bytes.subarray(0, SAMPLE_SIZE);
  if (!sample.includes(0)) return undefined;
  let even = 0;
  let odd = 0;
  for (let at = 0; at + 1 < sample.length; at += 2) {
    if (sample[at] === 0) even++;
    if (sample[at + 1] === 0) odd++;
  }
  if (Math.max(even, odd) < sample.length / 4 || Math.min(even, odd) > sample.length / 40) return undefined;
  return odd > even ? 'utf-16le' : 'utf-16be';
}

function decodeStrictly(bytes: Buffer, encoding: string): string | undefined {
  try {
    return new TextDecoder(encoding, { fatal: true }).decode(bytes);
  } catch {
    return undefined;
  }
}

function count(text: string, pattern: RegExp): number {
  return text.length - text.replace(pattern, '').length;
}

/** Decodes as a `coding:` comment in the first two lines says. */
function decodeAsDeclared(bytes: Buffer): string | undefined {
  const head = bytes.toString('latin1', 0, 400).split(/\r\n?|\n/, 2);
  const name = /coding[:=][ \t]*([\w-]+)/.exec(head.join('\n'))?.[1]?.toLowerCase().replaceAll('_', '-');
  return name && !name.startsWith('utf') ? decodeStrictly(bytes, ENCODING_ALIASES.get(name) ?? name) : undefined;
}

/** A wrong guess garbles comments and strings, but keeps every line and the ASCII around them. */
function decodeByGuess(bytes: Buffer): string {
  const lossy = bytes.toString('utf8');
  if (count(lossy, /\uFFFD/g) * 2 <= count(lossy, /[\u0080-\uFFFC]/g)) return lossy;
  const western = bytes.toString('latin1');
  // Accented letters stand alone among ASCII ones; other scripts come in runs.
  const inRuns = count(western, /[\x80-\xff]{3,}/g) * 2 > count(western, /[\x80-\xff]/g);
  const japanese = decodeStrictly(bytes, 'shift_jis');
  // The second byte of a Shift JIS character can be a backslash, which would swallow a closing quote.
  if (japanese && (inRuns ? /[\u3041-\u30ff]/ : /[\u3041-\u30ff]{2}/).test(japanese)) return japanese;
  if (!inRuns) return western;
  return decodeStrictly(bytes, 'gb18030') ?? decodeStrictly(bytes, 'windows-1251') ?? western;
}

function decodeCharacters(bytes: Buffer): string {
  const wide = wideEncodingOf(bytes);
  if (wide) return new TextDecoder(wide).decode(bytes);
  const marked = bytes[0] === 0xef && bytes[1] === 0xbb && bytes[2] === 0xbf;
  if (marked || isUtf8(bytes)) return bytes.toString('utf8', marked ? 3 : 0);
  return decodeAsDeclared(bytes) ?? decodeByGuess(bytes);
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
  const wide = wideEncodingOf(sample);
  const text = wide ? new TextDecoder(wide).decode(sample) : sample.toString('latin1');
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
