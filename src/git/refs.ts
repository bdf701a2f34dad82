import { join } from 'node:path';
import { namesIn, readBytes, readText } from '../files/read.js';
import type { Layout } from './layout.js';

/** As in git. */
const MAX_SYMBOLIC_DEPTH = 5;
const ID = /^(?:[\da-f]{64}|[\da-f]{40})(?![\da-f])/;

/** Also keeps a name from reaching outside git's folder, and control characters out of answers. */
function isRefName(name: string): boolean {
  return /^([A-Z_]+$|refs\/.)/.test(name) && !/[^!-~\u00a0-\uffff]|[~^:?*[\\]|\.\.|\/[./]/.test(name);
}

function folderOf(layout: Layout, name: string): string {
  return /^refs\/(?!bisect\/|worktree\/|rewritten\/)/.test(name) ? layout.commonFolder : layout.gitFolder;
}

function readPacked(layout: Layout, name: string): string | undefined {
  const packed = readBytes(join(layout.commonFolder, 'packed-refs'));
  const end = packed?.indexOf(` ${name}\n`) ?? -1;
  return end < 0 ? undefined : packed?.toString('latin1', packed.lastIndexOf(0x0a, end) + 1, end);
}

/** Follows symbolic refs to the last name, and gives its id unless nothing is committed there yet. */
export function followRef(layout: Layout, start: string): { name: string; id: string | undefined } | undefined {
  let name = start;
  for (let depth = 0; depth <= MAX_SYMBOLIC_DEPTH && isRefName(name); depth++) {
    const text = readText(join(folderOf(layout, name), name)) ?? readPacked(layout, name) ?? '';
    if (!text.startsWith('ref:')) return { name, id: ID.exec(text)?.[0] };
    name = text.slice('ref:'.length).trim();
  }
  return undefined;
}

/** The ref that a short name such as `main` or `origin` means, tried in git's order. */
export function findRef(layout: Layout, short: string): { name: string; id: string } | undefined {
  const folders = ['', 'refs/', 'refs/tags/', 'refs/heads/', 'refs/remotes/'];
  for (const name of [...folders.map((folder) => folder + short), `refs/remotes/${short}/HEAD`]) {
    const id = followRef(layout, name)?.id;
    if (id) return { name, id };
  }
  return undefined;
}

/** What the ref `name` pointed at `steps` moves ago. */
export function formerValue(layout: Layout, name: string, steps: number): string | undefined {
  const moves = readText(join(folderOf(layout, name), 'logs', name))
    ?.trimEnd()
    .split('\n');
  return ID.exec(moves?.at(-1 - steps)?.split(' ')[1] ?? '')?.[0];
}

/** The branch or commit that was checked out `steps` checkouts ago. */
export function formerCheckout(layout: Layout, steps: number): string | undefined {
  const log = readText(join(layout.gitFolder, 'logs', 'HEAD')) ?? '';
  return [...log.matchAll(/\tcheckout: moving from (\S+) to /g)].at(-steps)?.[1];
}

/** What `git replace` has put in place of each object. */
export function replacements(layout: Layout): Map<string, string> {
  const packed = readBytes(join(layout.commonFolder, 'packed-refs'))?.toString('latin1') ?? '';
  const found = new Map(
    Array.from(packed.matchAll(/^(\w+) refs\/replace\/(\w+)$/gm), ([, id = '', old = '']) => [old, id]),
  );
  for (const old of namesIn(join(layout.commonFolder, 'refs', 'replace'))) {
    const id = followRef(layout, `refs/replace/${old}`)?.id;
    if (id) found.set(old, id);
  }
  return found;
}
