// Secrets that are known by where they stand: in an address, a command, or a file that is there to hold them.
import { baseName } from './file-kinds.js';
import { Evidence, evidenceFor, INTERPOLATION, isSecret } from './judge.js';
import { blockBelow, lineEnd, matchAt, type Span } from './spans.js';

/** Each pattern's one group is a password. It is tried only on a text that holds the clue. */
const PASSWORDS: [clue: string, pattern: RegExp][] = [
  ['://', /:\/\/[^\s:/"'`]{0,100}:(?!\d+[/?#])([^\s"'`\\]{1,200}?)@(?=[\w$[{%<][^\s@/"'`]{0,200}(?:[\s/"'`]|$))/dg],
  ['@tcp(', /["'`=\s][\w.-]{1,60}:([^\s"'`\\]{1,200})@tcp\(/dg],
  ['jdbc:oracle', /jdbc:oracle:\w+:\w+\/([^\s"'`@]{1,200})@/dg],
  ['curl ', /\s(?:-u|--user) ["']?[\w.@-]{0,60}:(?!\d+\s)([^\s"'`\\]{1,200})/dg],
  ['mysql', /\bmysql\w* (?:[^\n]{0,200}? )?-p["']?([^\s"'`\\]{1,200})/dg],
  ['sshpass', /\bsshpass -p ?["']?([^\s"'`\\]{1,200})/dg],
  ['docker login', /\bdocker login (?:[^\n]{0,200}? )?-p ["']?([^\s"'`\\]{1,200})/dg],
  ['redis-cli', /\bredis-cli (?:[^\n]{0,200}? )?-a ["']?([^\s"'`\\]{1,200})/dg],
  ['IDENTIFIED ', /IDENTIFIED (?:WITH \w+ )?BY '([^'"\n]{1,200})'/dg],
  ['identified ', /identified (?:with \w+ )?by '([^'"\n]{1,200})'/dg],
];
/** The same for tokens, which must look like one. */
const TOKENS: typeof PASSWORDS = [
  ['://', /:\/\/([\w-]{20,200})@/dg],
  ['Bearer ', /Bearer ([\w.+/=~-]{6,})/dg],
  ['Basic ', /Basic ([A-Za-z\d+/]{12,}=*)/dg],
];

function groupsOf(text: string, patterns: typeof PASSWORDS, accepts: (value: string) => boolean): Span[] {
  return patterns
    .flatMap(([clue, pattern]) => (text.includes(clue) ? [...text.matchAll(pattern)] : []))
    .flatMap(({ 1: value = '', indices }) => (indices?.[1] && accepts(value) ? [indices[1]] : []));
}

function isPassword(value: string): boolean {
  return !INTERPOLATION.test(value) && !/^(?:<.*>|\[.*\]|\*+|pass(?:word)?)$/i.test(value);
}

/** The literal values in a block of YAML. */
function* valuesIn(text: string, [start, end]: Span): Generator<Span> {
  for (const entry of text.slice(start, end).matchAll(/^ *(?:- +)?(?:[\w.-]+:(?: +|$))?["']?(.*?)["']?(?: #.*)?$/dgm)) {
    const [from = 0, to = 0] = entry.indices?.[1] ?? [];
    if (!/^[#|>]|\{\{|\$\{/.test(entry[1] ?? '')) yield [start + from, start + to];
  }
}

/** The members of a YAML list or mapping under a name such as `passwords`. */
function* collections(text: string): Generator<Span> {
  const headings = /^( *)([\w-]{0,40}(?:passwords|secrets|tokens|api[_-]?keys)): *(?:\[(.*)\])?$/dgim;
  for (const { 1: indent = '', 2: name = '', 3: list, index, indices } of text.matchAll(headings)) {
    const at = indices?.[3]?.[0] ?? 0;
    const members: Iterable<Span> = list
      ? Array.from(list.matchAll(/[^\s,"']+/g), (item): Span => [at + item.index, at + item.index + item[0].length])
      : valuesIn(text, blockBelow(text, index, indent.length));
    for (const span of members) if (isSecret(text.slice(...span), name, Evidence.NotWords)) yield span;
  }
}

/** The values under `data` and `stringData` in each Kubernetes Secret. */
function* kubernetesSecrets(text: string): Generator<Span> {
  let offset = 0;
  for (const document of text.split(/^(?=---)/m)) {
    const indent = /^( *)kind: *["']?Secret["']? *$/m.exec(document)?.[1];
    const sections =
      indent === undefined ? [] : document.matchAll(new RegExp(`^${indent}(?:data|stringData): *$`, 'gm'));
    for (const { index } of sections) {
      for (const [from, to] of valuesIn(document, blockBelow(document, index, indent?.length ?? 0))) {
        yield [offset + from, offset + to];
      }
    }
    offset += document.length;
  }
}

/** Files of passwords, and a file such as `master.key` or `db_password.txt` whose one word is its secret. */
function secretFile(text: string, path: string): Span[] {
  const name = baseName(path);
  if (/^\.?(?:pgpass|htpasswd)/.test(name)) {
    const pattern = name.includes('pgpass') ? /^(?:[^:\n]*:){4}(.+)/dgm : /^[^:\n]*:(.+)/dgm;
    return groupsOf(text, [['', pattern]], () => true);
  }
  if (/^[._]netrc/.test(name)) return groupsOf(text, [['', /\bpassword\s+(\S+)/dg]], () => true);
  if (text.length > 4096 || !/^\S+\s*$/.test(text) || !/^\.?[^.]*(?:\.(?:txt|key|secret|token))?$/.test(name))
    return [];
  const evidence = /(?:^|\/)\.?secrets\//.test(path) ? Evidence.Any : evidenceFor(name.replace(/\.txt$/, ''), false);
  return evidence !== undefined && isSecret(text.trimEnd(), name, evidence) ? [[0, text.length]] : [];
}

export function placedValues(text: string, path: string): Span[] {
  return [
    ...groupsOf(text, PASSWORDS, isPassword),
    ...groupsOf(text, TOKENS, (value) => isSecret(value, '', Evidence.NotWords)),
    ...(/\.(?:ya?ml|md)\b/i.test(path) && text.includes('Secret') ? kubernetesSecrets(text) : []),
    ...(/\.ya?ml\b/i.test(path) ? collections(text) : []),
    ...secretFile(text, path),
  ].sort(([a], [b]) => a - b);
}

const VARIABLE =
  /[ \t]*(?:(?:export|set)[ \t]+)?[\w.-]+[ \t]*(?:=|:(?!\S))[ \t]*|[ \t]*#[# \t]*(?:export )?[\w.-]+[ \t]*=[ \t]*/y;
const QUOTED = /"(?:[^"\\]|\\[\s\S]){0,20000}"|'[^']{0,20000}'|`[^`]{0,20000}`/y;

/** All of a `.env` file but its names and comments. An assignment that is commented out still holds a value. */
export function* environmentValues(text: string): Generator<Span> {
  for (let at = 0; at < text.length; ) {
    // A line of base64 ends in `=`, and is no name.
    const name = matchAt(/(?=[A-Z\d+/]*[a-z])[A-Za-z\d+/]{20,}=+(?:\n|$)/y, text, at)
      ? null
      : matchAt(VARIABLE, text, at);
    const start = at + (name?.[0].length ?? 0);
    const quoted = name ? (matchAt(QUOTED, text, start)?.[0] ?? '') : '';
    const rest = start + quoted.length;
    const end = lineEnd(text, rest);
    if (quoted) yield [start + 1, rest - 1];
    const comment = text.slice(rest, end).search(name ? /[ \t]#|^# / : /^[ \t]*(?:#|(?:export )?[A-Z][A-Z_]*$)/);
    yield [rest, comment < 0 ? end : rest + comment];
    at = end + 1;
  }
}
