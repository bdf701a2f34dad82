// Secrets that are known by their own form, wherever they stand.
import type { Span } from './spans.js';

/** What every secret starts with, or holds within its first letters. One pass of this clears most files. */
const OPENINGS =
  /sk-|[sr]k_(?:live|test|prod)_|whsec_|gh[pousr]_|github_pat_|glpat-|npm_|A[KS]IA|AIza|xox[a-z]-|xapp-|hooks\.slack\.com\/|eyJ|-----BEGIN |hf_|SG\.|pypi-|GOCSPX-|ya29\.|shp(?:at|ss|ca)_|do[opr]_v1_|api\/webhooks\//g;

/** Each matches at an opening. Its one group, which ends the match, is the secret part. */
const TOKENS = [
  // OpenAI and Anthropic. A capital or a digit tells a key from a CSS class such as `sk-fading-circle-wrapper`.
  /sk-(?:ant-|proj-|svcacct-|admin-)?(?=[\w-]{0,40}[A-Z\d])([\w-]{20,})/y,
  /(?:[sr]k_(?:live|test|prod)|whsec)_([A-Za-z\d]{16,})/y,
  /gh[pousr]_([A-Za-z\d]{20,})/y,
  /github_pat_(\w{22,})/y,
  /glpat-([\w-]{20,})/y,
  /npm_([A-Za-z\d]{36,})/y,
  /A[KS]IA([A-Z\d]{16})(?![A-Za-z\d])/y,
  /AIza([\w-]{35,})/y,
  /(?:xox[a-z]|xapp)-([A-Za-z\d-]{10,})/y,
  /hooks\.slack\.com\/(?:services|workflows|triggers)\/([\w/]{20,})/y,
  /(?:hf|shp(?:at|ss|ca)|do[opr]_v1)_([A-Za-z\d]{30,})/y,
  /SG\.([\w-]{22}\.[\w-]{40,})/y,
  /(?:pypi-(?=AgE)|GOCSPX-|ya29\.)([\w-]{24,})/y,
  /api\/webhooks\/\d{15,22}\/([\w-]{40,})/y,
  // A JWT. A very long first part is taken without looking for its dot, so that no run is searched again and again.
  /eyJ((?:[\w-]{200,}|[\w-]{8,199}\.[\w-]{2,})(?:\.[\w-]+){0,4})/y,
];

const PEM_HEADER = /-----BEGIN [A-Z\d ]{1,40}-----/y;
const PEM_PIECE = /-----(?:END|BEGIN) |\\[^/]|[A-Za-z\d+/]+=*/g;
/** A block that has shown no key material for this long was only a mention of the header. */
const MAX_PEM_GAP = 400;

/** An opening counts unless it ends a longer word, as in `task-`. An escape (`\n`, `%20`) is no word. */
function startsWord(text: string, at: number): boolean {
  const before = text.slice(Math.max(0, at - 3), at);
  return !/[A-Za-z\d]$/.test(before) || /(\\[nrt]|%[\dA-F]{2})$/.test(before);
}

function secretAt(pattern: RegExp, text: string, at: number): Span | undefined {
  pattern.lastIndex = at;
  const secret = pattern.exec(text)?.[1];
  return secret === undefined ? undefined : [pattern.lastIndex - secret.length, pattern.lastIndex];
}

/** Two in five of base64's characters are small letters; in a name such as `encodeBase64Lines`, most are. */
function looksRandom(run: string): boolean {
  if (run.length < 16) return false;
  const small = run.replace(/[^a-z]/g, '').length;
  return run.length >= 60 || (small > 0 && small < run.length * 0.6);
}

/** The lines of base64 after a PEM header, however they are quoted and joined. Code between header and footer stays. */
function pemSpans(text: string, start: number): Span[] {
  const spans: Span[] = [];
  let lastEnd = start;
  PEM_PIECE.lastIndex = start;
  for (let piece = PEM_PIECE.exec(text); piece; piece = PEM_PIECE.exec(text)) {
    const { 0: run, index } = piece;
    if (run[0] === '-' || index - lastEnd > MAX_PEM_GAP) break;
    if (run.length < 4) continue;
    const gap = text.slice(lastEnd, index).replace(/\\[nrt]/g, '');
    const follows = spans.length > 0 ? !/\w\w|;/.test(gap) : !/[^\s*#]/.test(gap);
    const end = index + run.length;
    if (!looksRandom(run) && !(follows && /^([\r\n\\"'`]| ?-|$)/.test(text.slice(end, end + 2)))) continue;
    spans.push([index, end]);
    lastEnd = end;
  }
  return spans;
}

function spansAt(text: string, at: number, opening: string): Span[] {
  if (opening.startsWith('-')) {
    PEM_HEADER.lastIndex = at;
    return PEM_HEADER.test(text) ? pemSpans(text, PEM_HEADER.lastIndex) : [];
  }
  for (const token of startsWord(text, at) ? TOKENS : []) {
    const span = secretAt(token, text, at);
    if (span) return [span];
  }
  return [];
}

/** The body of each key, token and PEM block. */
export function* knownForms(text: string): Generator<Span> {
  const openings = new RegExp(OPENINGS);
  for (let opening = openings.exec(text); opening; opening = openings.exec(text)) {
    for (const span of spansAt(text, opening.index, opening[0])) {
      yield span;
      openings.lastIndex = span[1];
    }
  }
}
