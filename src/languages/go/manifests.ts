import type { Manifest } from '../../extract/front-end.js';
import { modulePathKey } from './keys.js';

export interface GoModule {
  /** Module paths that are replaced by folders, relative to the manifest. */
  replaced: [path: string, folder: string][];
}

export function readManifest(path: string, text: string): Manifest {
  const lines = text.split('\n').map((line) =>
    line
      .replace(/\/\/.*/, '')
      .replace(/["`]/g, '')
      .trim()
      .split(/\s+/),
  );
  const name = lines.find(([word]) => word === 'module')?.[1];
  const replaced = lines.flatMap((words): GoModule['replaced'] => {
    const [from, to] = [words[words[0] === 'replace' ? 1 : 0], words[words.indexOf('=>') + 1]];
    return words.includes('=>') && from && to?.startsWith('.') ? [[from, to]] : [];
  });
  const data: GoModule = { replaced };
  const problem = !name && path.endsWith('go.mod') ? 'syntax error: it has no module line' : undefined;
  return { data, keys: name ? [modulePathKey(name)] : [], problem };
}
