// What a new file of instructions holds before our block goes in.
import { existsSync } from 'node:fs';
import { basename, join } from 'node:path';
import { readText } from '../files/read.js';
import { CLIENTS, hasCursorRules } from './clients.js';
import { hasOwnText } from './formats/markdown.js';
import type { Place } from './places.js';

const IMPORT = '@AGENTS.md';
const POINTER = "Read and follow this project's own rules, in";

export function frontMatterOf({ client, file, part }: Place): string {
  const { frontMatter } = CLIENTS[client];
  return frontMatter && part !== 'server' && basename(file).startsWith('codegraph.')
    ? `---\n${frontMatter}\n---\n`
    : '';
}

/** Several clients read only the first file that they find, so a new one must lead on to those that it hides. */
export function openingOf(place: Place): string {
  const { root, file } = place;
  if (root === undefined) return frontMatterOf(place);
  if (file === join(root, 'CLAUDE.md')) return existsSync(join(root, 'AGENTS.md')) ? `${IMPORT}\n` : '';
  if (file !== join(root, 'AGENTS.md')) return frontMatterOf(place);
  const hidden = ['CLAUDE.md', '.cursorrules'].filter((name) => hasOwnText(readText(join(root, name)) ?? ''));
  if (hasCursorRules(root)) hidden.push('.cursor/rules/');
  return hidden.length > 0 ? `${POINTER} ${hidden.map((name) => `@${name}`).join(' and ')}\n` : '';
}

/** Whether `text` is no more than an opening, whichever files the project had when it was written. */
export function isOnlyOpening(place: Place, text: string): boolean {
  const rest = text.replaceAll('\r\n', '\n').trim();
  return ['', IMPORT, frontMatterOf(place).trim()].includes(rest) || (rest.startsWith(POINTER) && !rest.includes('\n'));
}
