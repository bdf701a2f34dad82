import { homedir } from 'node:os';
import { dirname, join, resolve, sep } from 'node:path';
import { compileGlob, matchesGlob } from '../files/glob.js';
import { readText } from '../files/read.js';
import type { Layout } from './layout.js';

/** Ends a cycle of files that include each other. */
const MAX_FILES = 64;
const ESCAPES: Record<string, string> = { n: '\n', t: '\t', b: '\b', '\n': '' };

/** Reads a value up to the end of its line, minding quotes, escapes and comments. */
function parseValue(text: string, start: number): { value: string; end: number } {
  let value = '';
  let kept = 0;
  let quoted = false;
  let at = start;
  for (; at < text.length && text[at] !== '\n'; at++) {
    const character = text.charAt(at);
    if (!quoted && (character === '#' || character === ';')) break;
    if (character === '"') quoted = !quoted;
    else if (character === '\\') value += ESCAPES[text.charAt(++at)] ?? text.charAt(at);
    else value += character;
    if (quoted || (character !== ' ' && character !== '\t')) kept = value.length;
  }
  return { value: value.slice(0, kept), end: at };
}

/** Each `section.subsection.name` with its value. Only the subsection keeps its letter case. */
export function* parseSettings(source: string): Generator<[string, string]> {
  const text = source.replaceAll('\r\n', '\n');
  const token = /\s+|\[([\w.-]+)(?:[ \t]+"([^\n]*?)")?\]|([A-Za-z][\w-]*)[ \t]*(=[ \t]*)?|[^\n]+/y;
  let section = '';
  for (let match = token.exec(text); match; match = token.exec(text)) {
    const [, header, subsection, name, equals] = match;
    if (header) section = header.toLowerCase() + (subsection === undefined ? '' : `.${subsection}`);
    if (!name) continue;
    const { value, end } = equals ? parseValue(text, token.lastIndex) : { value: 'true', end: token.lastIndex };
    token.lastIndex = end;
    yield [`${section}.${name.toLowerCase()}`, value];
  }
}

function expandHome(path: string): string {
  return path.startsWith('~/') ? homedir() + path.slice(1) : path;
}

function userFile(name: string): string {
  return join(process.env.XDG_CONFIG_HOME || join(homedir(), '.config'), 'git', name);
}

/** Git's configuration for one work tree: the system's, the user's and the repository's. */
export class Settings {
  private filesRead = 0;
  private readonly values = new Map<string, string>();

  constructor(private readonly layout: Layout) {
    const { GIT_CONFIG_NOSYSTEM, GIT_CONFIG_SYSTEM, GIT_CONFIG_GLOBAL, ProgramFiles } = process.env;
    const system = ProgramFiles ? join(ProgramFiles, 'Git/etc/gitconfig') : '/etc/gitconfig';
    if (!isTrue(GIT_CONFIG_NOSYSTEM)) this.read(GIT_CONFIG_SYSTEM ?? system);
    const personal = GIT_CONFIG_GLOBAL ? [GIT_CONFIG_GLOBAL] : [userFile('config'), join(homedir(), '.gitconfig')];
    for (const file of personal) this.read(file);
    this.read(join(layout.commonFolder, 'config'));
    if (this.isOn('extensions.worktreeconfig')) this.read(join(layout.gitFolder, 'config.worktree'));
  }

  /** `key` has its section and name in lower case. */
  get(key: string): string | undefined {
    return this.values.get(key);
  }

  isOn(key: string): boolean {
    return isTrue(this.get(key));
  }

  /** The ignore files that hold for the whole work tree, weakest first. */
  ignoreFiles(): string[] {
    const personal = this.get('core.excludesfile') ?? userFile('ignore');
    const local = join(this.layout.commonFolder, 'info', 'exclude');
    return personal ? [resolve(this.layout.top, expandHome(personal)), local] : [local];
  }

  private read(file: string): void {
    if (++this.filesRead > MAX_FILES) return;
    const text = readText(file);
    if (!text) return;
    for (const [key, value] of parseSettings(text)) {
      if (key === 'include.path' || this.includes(key, file)) this.read(resolve(dirname(file), expandHome(value)));
      else this.values.set(key, value);
    }
  }

  /** Whether `key` is an `includeIf` whose condition holds. */
  private includes(key: string, file: string): boolean {
    const [, kind, condition] = /^includeif\.(gitdir|gitdir\/i|onbranch):(.+)\.path$/.exec(key) ?? [];
    if (!kind || !condition) return false;
    let pattern = condition.endsWith('/') ? `${condition}**` : condition;
    let subject = this.layout.gitFolder;
    if (kind === 'onbranch') {
      subject = readText(join(this.layout.gitFolder, 'HEAD'))?.match(/^ref: refs\/heads\/(.+)/)?.[1] ?? '';
    } else if (pattern.startsWith('./')) pattern = dirname(file) + pattern.slice(1);
    else pattern = /^([/~]|\w:)/.test(pattern) ? expandHome(pattern) : `**/${pattern}`;
    const plain = (path: string): string => (kind === 'gitdir/i' ? path.toLowerCase() : path).replaceAll(sep, '/');
    return matchesGlob(compileGlob(plain(pattern)), plain(subject).split('/'));
  }
}

function isTrue(value: string | undefined): boolean {
  return value !== undefined && /^(true|yes|on|[1-9]\d*)$/i.test(value);
}
