import { realpathSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join, resolve, sep } from 'node:path';
import { compileGlob, matchesGlob } from '../files/glob.js';
import { readText, statOf } from '../files/read.js';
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

function realPath(path: string): string {
  try {
    return realpathSync.native(path);
  } catch {
    return path;
  }
}

/** `pattern` with the links resolved in the folders that it spells before its first wildcard. */
function withRealFolders(pattern: string): string {
  const [folders = ''] = /^[^*?[]*(?=\/)/.exec(pattern) ?? [];
  return folders && realPath(folders) + pattern.slice(folders.length);
}

function matches(pattern: string, subject: string): boolean {
  return matchesGlob(compileGlob(pattern), subject.split('/'));
}

const OPTIONAL = ':(optional)';

/** Git's configuration for one work tree: the system's, the user's, the repository's and the environment's. */
export class Settings {
  /** Every file that was looked for, whether or not it exists. */
  readonly files: string[] = [];
  private readonly values = new Map<string, string>();
  private readonly remoteUrls = new Set<string>();
  private asksForRemotes = false;

  constructor(private readonly layout: Layout) {
    this.readAll();
    // A `hasconfig:` condition also sees the remotes that are set after it.
    if (this.asksForRemotes) this.readAll();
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

  private readAll(): void {
    this.files.length = 0;
    this.values.clear();
    const { env } = process;
    const system = env.ProgramFiles ? join(env.ProgramFiles, 'Git/etc/gitconfig') : '/etc/gitconfig';
    if (!isTrue(env.GIT_CONFIG_NOSYSTEM)) this.read(env.GIT_CONFIG_SYSTEM ?? system);
    const personal = env.GIT_CONFIG_GLOBAL
      ? [env.GIT_CONFIG_GLOBAL]
      : [userFile('config'), join(homedir(), '.gitconfig')];
    for (const file of personal) this.read(file);
    this.read(join(this.layout.commonFolder, 'config'));
    if (this.isOn('extensions.worktreeconfig')) this.read(join(this.layout.gitFolder, 'config.worktree'));
    for (let at = 0; at < Number(env.GIT_CONFIG_COUNT) && env[`GIT_CONFIG_KEY_${at}`]; at++) {
      const key = env[`GIT_CONFIG_KEY_${at}`]?.replace(/^[^.]+|[^.]+$/g, (part) => part.toLowerCase()) ?? '';
      this.take(key, env[`GIT_CONFIG_VALUE_${at}`] ?? '', join(this.layout.commonFolder, 'config'));
    }
  }

  private read(file: string): void {
    if (this.files.length >= MAX_FILES) return;
    this.files.push(file);
    for (const [key, value] of parseSettings(readText(file) ?? '')) this.take(key, value, file);
  }

  private take(key: string, written: string, file: string): void {
    const isOptional = written.startsWith(OPTIONAL);
    const value = isOptional ? written.slice(OPTIONAL.length) : written;
    if (/^remote\..+\.url$/.test(key)) this.remoteUrls.add(value);
    if (key === 'include.path' || this.includes(key, file)) this.read(resolve(dirname(file), expandHome(value)));
    // An optional path that is absent leaves the earlier value in force.
    else if (!isOptional || statOf(resolve(this.layout.top, expandHome(value)))) this.values.set(key, value);
  }

  /** Whether `key` is an `includeIf` whose condition holds. */
  private includes(key: string, file: string): boolean {
    const [, kind, condition] =
      /^includeif\.(gitdir|gitdir\/i|onbranch|hasconfig:remote\.\*\.url):(.+)\.path$/.exec(key) ?? [];
    if (!kind || !condition) return false;
    if (kind.startsWith('hasconfig')) {
      this.asksForRemotes = true;
      return [...this.remoteUrls].some((url) => matches(condition, url));
    }
    const { gitFolder } = this.layout;
    let pattern = condition.endsWith('/') ? `${condition}**` : condition;
    if (kind === 'onbranch') {
      return matches(pattern, readText(join(gitFolder, 'HEAD'))?.match(/^ref: refs\/heads\/(.+)/)?.[1] ?? '');
    }
    if (pattern.startsWith('./')) pattern = dirname(realPath(file)) + pattern.slice(1);
    else pattern = /^([/~]|\w:)/.test(pattern) ? expandHome(pattern) : `**/${pattern}`;
    const plain = (path: string): string => (kind === 'gitdir/i' ? path.toLowerCase() : path).replaceAll(sep, '/');
    // Git tries the real path and the one that the user came by, and a project's root has lost the second.
    return [pattern, withRealFolders(pattern)].some((each) =>
      [gitFolder, realPath(gitFolder)].some((folder) => matches(plain(each), plain(folder))),
    );
  }
}

function isTrue(value: string | undefined): boolean {
  return value !== undefined && /^(true|yes|on|[1-9]\d*)$/i.test(value);
}
