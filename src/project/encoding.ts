import { isUtf8 } from 'node:buffer';
import { createRequire } from 'node:module';

/** How much of a file's start decides what kind of file it is. */
export const SAMPLE_SIZE = 8192;
/** Source holds too little prose to tell rarer code pages from these. */
const CANDIDATES = 'utf-16 utf-16-le utf-16-be utf-32 cp1252 cp1251 cp932 euc-jp gb18030 big5 cp949'.split(' ');
const DECLARATION = /^(?:.*(?:\r\n?|\n))?.*?coding[:=][ \t]*["']?(?!utf|ucs|(?:us-)?ascii|hex|base64|binary)([\w-]+)/i;

// Both libraries take long to load, and a project in UTF-8 needs neither.
const require = createRequire(import.meta.url);
const iconv = (): typeof import('iconv-lite') => require('iconv-lite');

function detect(bytes: Buffer): string | undefined {
  const { chardet } = require('jschardet') as typeof import('jschardet');
  // A few accents pass for Cyrillic, but make no whole word of it.
  const hasWord = /[\xc0-\xff]{3}/.test(bytes.toString('latin1'));
  const includeEncodings = CANDIDATES.filter((encoding) => hasWord || encoding !== 'cp1251');
  return chardet.detect(bytes, { includeEncodings }).encoding ?? undefined;
}

/** Undefined for UTF-8, with or without a few stray bytes. */
function encodingOf(bytes: Buffer): string | undefined {
  const start = bytes.subarray(0, SAMPLE_SIZE);
  // ASCII in UTF-16 is valid UTF-8 too.
  if (start.includes(0)) {
    const encoding = detect(start);
    if (!encoding || /^utf/i.test(encoding)) return encoding;
  }
  if (isUtf8(bytes) || bytes.toString('hex', 0, 3) === 'efbbbf') return undefined;
  const declared = DECLARATION.exec(bytes.toString('latin1', 0, 400))?.[1];
  if (declared && iconv().encodingExists(declared)) return declared;
  const lines = bytes.toString('latin1').split(/(?<=[\r\n])(?![\r\n])/);
  const isBroken = lines.map((line) => /[\x80-\xff]/.test(line) && !isUtf8(Buffer.from(line, 'latin1')));
  if (isBroken.filter(Boolean).length * 2 < lines.filter((line) => /[\x80-\xff]/.test(line)).length) return undefined;
  // In the whole file, the English of the code would outweigh a few comments.
  const passages = lines.filter((_, at) => isBroken[at - 1] || isBroken[at] || isBroken[at + 1]);
  return detect(Buffer.from(passages.join(''), 'latin1'));
}

/** The characters of a file, without a byte-order mark. */
export function decodeCharacters(bytes: Buffer): string {
  const encoding = encodingOf(bytes);
  return encoding ? iconv().decode(bytes, encoding) : bytes.toString('utf8').replace(/^\uFEFF/, '');
}
