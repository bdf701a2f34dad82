import type { Manifest } from '../../extract/front-end.js';
import { targetKey } from './keys.js';

export interface SwiftPackage {
  /** Each target's name, with its folder where that is not the usual one. */
  targets: { name: string; path?: string }[];
}

/** A manifest is a program. Its targets are read from the text, as they are nearly always written. */
export function readManifest(_: string, text: string): Manifest {
  const paths = new Map<string, string | undefined>();
  const open: (string | undefined)[] = [];
  const marks = /\/\/.*|\.(?:target|\w+Target|macro)\(\s*name:\s*"([^"\n]+)"|\bpath:\s*"([^"\n]*)"|"[^"\n]*"|[()]/g;
  for (const [mark, name, path] of text.matchAll(marks)) {
    const current = open.at(-1);
    if (name && !paths.has(name)) paths.set(name, undefined);
    if (name || mark === '(') open.push(name);
    else if (mark === ')') open.pop();
    else if (path !== undefined && current) paths.set(current, path);
  }
  const data: SwiftPackage = { targets: Array.from(paths, ([name, path]) => ({ name, path })) };
  return { data, keys: data.targets.map(({ name }) => targetKey(name.replaceAll('-', '_'))) };
}
