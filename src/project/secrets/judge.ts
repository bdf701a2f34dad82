// Whether a value is a secret, by the name that it is given and by its own looks.
import { FILLER } from './spans.js';

/** How much a value must look like a secret to be taken for one: not at all, more than plain words do, or random. */
export const Evidence = { Any: 0, NotWords: 1, Random: 2 } as const;
export type Evidence = (typeof Evidence)[keyof typeof Evidence];

/** Every name that `evidenceFor` accepts holds one of these. */
export const NAME_HINT = /pass|pwd|pw\b|secret|token|key|credential|auth|salt/gi;

const PASSWORD =
  '\\w*(?:password|passwd|passphrase|secret)|(?:require|master|store|key|db|ssh|root)?pass|pwd|(?:root|bind)?pw';
const KEY_OWNER =
  'api|secret|access|private|signing|encryption|encrypt|crypto|cipher|auth|master|app|licen[cs]e|client|account|shared|hmac|jwt|aes|subscription|admin|deploy|webhook';
const TOKEN_OWNER =
  'api|access|auth|oauth|bearer|refresh|secret|private|session|bot|admin|deploy|github|gitlab|slack|npm';
const VARIANT =
  '(?: (?:\\d+|value|base|data|hash|b|prod|production|dev|test|staging|live|default|old|new|plain|confirm(?:ation)?|admin|root))*$';
const SECRET_NAME = new RegExp(`(?:^| )(?:${PASSWORD}|(?:${KEY_OWNER}) ?key|(?:${TOKEN_OWNER}) ?token)${VARIANT}`);
const TOKEN_NAME = new RegExp(`(?:token|(?:^| )(?:credentials?|authorization|salt))${VARIANT}`);
const SECRETS_NAME = /(?:^| )(?:passwords?|secrets?)(?: |$)|(?:^| )(?:auth|tokens|api ?keys)$/;
const ABOUT_A_SECRET =
  / (?:file|path|dir|name|id|ref|arn|ur[il]|type|version|algorithm|hasher|encoder|encryption|method|regex|pattern)$/;
const RELATED_NAME = /passw|secret|token|credential|(?:^| )(?:(?:api)?keys?|auth|pwd|pass)(?: |$)/;
/** A compiler's or a renderer's pass, and a working directory, go by a password's short names. */
const SHORT_NAME = /(?:^| )(?:pass|pwd|pw)$/;
const ACCOUNT =
  /(?:^| )(?:db|database|mysql|pg|postgres|redis|mongo|smtp|mail|email|ftp|admin|user|root|auth|default) /;

function wordsOf(name: string): string[] {
  return (name.match(/[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+/g) ?? []).map((word) => word.toLowerCase());
}

/** What the value of `name` must show, or undefined if the name has nothing to do with secrets. */
export function evidenceFor(name: string, inCode: boolean): Evidence | undefined {
  const words = wordsOf(name).join(' ');
  if (SECRET_NAME.test(words)) {
    return inCode && SHORT_NAME.test(words) && !ACCOUNT.test(words) ? Evidence.NotWords : Evidence.Any;
  }
  // In code, tokens are also what lexers and injection containers handle.
  if (TOKEN_NAME.test(words)) return inCode ? Evidence.NotWords : Evidence.Any;
  if (!inCode && SECRETS_NAME.test(words) && !ABOUT_A_SECRET.test(words)) return Evidence.NotWords;
  return RELATED_NAME.test(words) ? Evidence.Random : undefined;
}

/** Generated keys change between capitals, small letters and digits far more often than names do. */
export function looksRandom(value: string): boolean {
  for (const run of value.match(/[^\s./:_-]{10,}|[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}/gi) ?? []) {
    if (/^(?!\d+$)[\da-f-]{20,}$/i.test(run)) return true;
    const pieces = run.match(/[A-Z]?[a-z]+|[A-Z]+|\d+/g) ?? [];
    const mixed = /\d/.test(run) ? /[A-Za-z]/.test(run) : run.length >= 16 && /^[A-Za-z+=]+$/.test(run);
    if (mixed && pieces.length >= 5 && pieces.join('').length < pieces.length * (run.length >= 24 ? 3.4 : 2.6)) {
      return true;
    }
  }
  return false;
}

/** A place where a program or a template puts the real value. */
export const INTERPOLATION =
  /[$#%]\{[^{}\n]{0,200}\}|\$?\{\{[^\n]{0,200}?\}\}|\{%|<%|<\?|[$\\]\([\w ./-]{1,200}[()]|\{[\w.[\]()]{0,60}\}|%\(\w+\)s|^%[\w():.]+%$|^%[sv]$|^\$(?:env:)?(?:[A-Z_][A-Z\d_]*|[a-z_][A-Za-z_]*|\d)(?![A-Za-z\d$])|[:/_-]\$[A-Za-z_]+$/;
const KEYWORD =
  /^(?:true|false|yes|no|on|off|null|nil|none|undefined|required|optional|read|write|inherit|include|omit|same-origin|str|string|text|number|int|integer|bool|boolean|object|function|bytes|any|latest|basic|bearer)$/i;
const PLACEHOLDER = /^(?:<[\w .-]+>|\[[\w .-]+\]|@[\w.]+@|(?:your|insert|enter)[ _-][a-z _-]+|x+|[^\p{L}\d]*)$/iu;
/** Paths, addresses, versions, names of environment variables and of routes' handlers, and rules of validation. */
const NO_SECRET =
  /^(?:(?!\/\w*\d\w*$)(?:\.{0,2}|~)\/[\w./:{}*<>-]*|[\w./-]+\.(?:[cm]?[jt]sx?|json|py|rb|php|html|pem|key|txt|ya?ml)|[a-z][\w+.-]*:\/\/.*|(?:workspace|npm|file|link|catalog|classpath|env|arn):.*|(?:[\^~=<>v]+ ?\d+|\d+\.[\dx*]+)(?:[.-][\w.*-]+)?(?:[ ,|].*)?|[A-Z]+\d?(?:_[A-Z]+\d?)+|[a-z_/]+#[a-z_]+|[\w\\]+Controller@\w+|(?:required|nullable|sometimes)\|.*)$/;

function isWords(value: string): boolean {
  return value.length < 6 || !/\d|[A-Za-z][!@#$%^&*]+(?:[A-Za-z]|$)|[a-z]{15}/.test(value) || /\s/.test(value);
}

/** A label or a message, as opposed to a passphrase. */
function isSentence(value: string): boolean {
  return (
    /\s/.test(value) &&
    /[.:?] ?$|\b(?:[Pp]assword|[Tt]oken)\b|^[A-Z].*\b(?:[Kk]ey|[Ss]ecret)\b/.test(value.slice(0, 300))
  );
}

/** `ACCESS_TOKEN = 'access_token'` and `RESET_PASSWORD = 'auth/reset-password'` name things. */
function repeatsName(value: string, name: string): boolean {
  const own = wordsOf(name);
  const words = wordsOf(value);
  if (!/^[A-Za-z][\w./: -]*$/.test(value)) return false;
  if (words.every((word) => word === 'x' || own.includes(word))) return true;
  return /[./:]/.test(value) && !/\d/.test(value) && words.includes(own.at(-1) ?? '');
}

export function isSecret(value: string, name: string, evidence: Evidence): boolean {
  // Of a key with a known form, the prefix stays to say what it is.
  if (value.includes(FILLER) || /^[a-z][\w+.-]*:\/\//.test(value)) return false;
  if (value.length < 3) return false;
  if (looksRandom(value)) return true;
  if (evidence === Evidence.Random || (evidence === Evidence.NotWords && isWords(value))) return false;
  if (KEYWORD.test(value.trim()) || PLACEHOLDER.test(value) || NO_SECRET.test(value) || isSentence(value)) return false;
  if (/^\d+$/.test(value)) return value.length >= (/pass|pwd|secret/i.test(name) ? 4 : 8);
  return !repeatsName(value, name);
}
