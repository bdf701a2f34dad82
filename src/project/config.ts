import { createRequire } from 'node:module';
import { join } from 'node:path';
import type { Node, ParseError } from 'jsonc-parser';
import { readBytes, statOf } from '../files/read.js';
import { decodeText } from './text.js';

export const CONFIG_FILE = 'codegraph.json';
export const IGNORE_FILE = '.codegraphignore';
export const DEFAULT_MAX_FILE_SIZE = 1024 * 1024;
/** A parser's WebAssembly memory cannot hold the tree of a much larger file. */
const LARGEST_MAX_FILE_SIZE = 64 * 1024 * 1024;
const MAX_CONFIG_SIZE = 1024 * 1024;

export interface Skipped {
  path: string;
  reason: string;
}

export interface ProjectConfig {
  /** Lines in the syntax of `.gitignore`: those of `.codegraphignore`, then those of `exclude`. */
  exclude: string[];
  /** What is indexed although git or the defaults leave it out: `include`, and the `!` lines of `.codegraphignore`. */
  include: string[];
  /** From an extension, in lower case with its dot, to a language's name. */
  extensions: Record<string, string>;
  /** In bytes. */
  maxFileSize: number;
  /** At most one for each file. */
  problems: Skipped[];
}

type Complain = (offset: number, fault: string) => void;

function readOwnFile(root: string, path: string, problems: Skipped[]): string | undefined {
  if (!statOf(join(root, path))) return undefined;
  const bytes = readBytes(join(root, path), { followLink: false, maxSize: MAX_CONFIG_SIZE });
  if (!bytes) problems.push({ path, reason: 'configuration skipped: not a readable, regular file of at most 1 MB' });
  return bytes && decodeText(bytes);
}

function propertiesOf(object: Node): [key: Node, value: Node][] {
  return (object.children ?? []).flatMap(({ children: [key, value] = [] }) => (key && value ? [[key, value]] : []));
}

function patternsOf(name: string, list: Node, complain: Complain): string[] {
  const items = list.type === 'array' ? (list.children ?? []) : [list];
  return items.flatMap((item) => {
    if (item.type === 'string') return [(item.value as string).replace(/^\.\//, '/')];
    complain(item.offset, `"${name}" takes a list of patterns, such as ["docs/"]`);
    return [];
  });
}

function extensionsOf(object: Node, complain: Complain): Record<string, string> {
  const fault = '"extensions" maps an extension to a language, such as {".es6": "javascript"}';
  const extensions: Record<string, string> = {};
  if (object.type !== 'object') complain(object.offset, fault);
  for (const [key, value] of object.type === 'object' ? propertiesOf(object) : []) {
    const extension = /^\*?\.?([^./\\*]+)$/.exec(key.value)?.[1];
    if (extension && value.type === 'string') extensions[`.${extension.toLowerCase()}`] = value.value.toLowerCase();
    else complain(key.offset, fault);
  }
  return extensions;
}

function applySettings(top: Node, config: ProjectConfig, complain: Complain): void {
  for (const [key, value] of propertiesOf(top)) {
    const name = key.value as string;
    if (name === 'exclude' || name === 'include') config[name] = config[name].concat(patternsOf(name, value, complain));
    else if (name === 'extensions') config.extensions = extensionsOf(value, complain);
    else if (name === 'maxFileSize') {
      const size = value.value;
      if (Number.isInteger(size) && size > 0 && size <= LARGEST_MAX_FILE_SIZE) config.maxFileSize = size;
      else complain(value.offset, `"maxFileSize" takes a number of bytes from 1 to ${LARGEST_MAX_FILE_SIZE}`);
    } else if (name !== '$schema') {
      const shown = JSON.stringify(name.slice(0, 40));
      complain(key.offset, `${shown} is not a setting (exclude, include, extensions, maxFileSize)`);
    }
  }
}

/** Applies whatever can be read: a slip in one setting must not bring in what another excludes. */
function applyJson(text: string, config: ProjectConfig, complain: Complain): void {
  const jsonc = createRequire(import.meta.url)('jsonc-parser') as typeof import('jsonc-parser');
  const errors: ParseError[] = [];
  let top: Node | undefined;
  try {
    top = jsonc.parseTree(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
  } catch {
    complain(0, 'nested too deeply');
  }
  const [first] = errors;
  if (first) {
    const words = jsonc.printParseErrorCode(first.error).replace(/\B[A-Z]/g, ' $&');
    complain(first.offset, words.toLowerCase());
  }
  if (top?.type === 'object') applySettings(top, config, complain);
  else if (top) complain(top.offset, 'expected an object of settings');
}

/** Reads `.codegraphignore` and `codegraph.json`. Never throws: what is wrong with them is in `problems`. */
export function loadConfig(root: string): ProjectConfig {
  const problems: Skipped[] = [];
  const lines = readOwnFile(root, IGNORE_FILE, problems)?.split('\n') ?? [];
  const config: ProjectConfig = {
    exclude: lines.filter((line) => line.trim() && !line.startsWith('#')),
    include: lines.filter((line) => line.startsWith('!')).map((line) => line.slice(1)),
    extensions: {},
    maxFileSize: DEFAULT_MAX_FILE_SIZE,
    problems,
  };
  const text = readOwnFile(root, CONFIG_FILE, problems);
  if (!text) return config;
  const faults: { offset: number; fault: string }[] = [];
  applyJson(text, config, (offset, fault) => faults.push({ offset, fault }));
  const named = faults
    .slice(0, 3)
    .map(({ offset, fault }) => `line ${text.slice(0, offset).split('\n').length}: ${fault}`);
  if (faults.length > named.length) named.push(`and ${faults.length - named.length} more`);
  if (named.length > 0) problems.push({ path: CONFIG_FILE, reason: `configuration error at ${named.join('; ')}` });
  return config;
}
