import { PatternList } from '../files/patterns.js';

/** `a.{ts,js}` gives `a.ts` and `a.js`. */
function alternatives(pattern: string): string[] {
  const [, before, choices, after] = pattern.match(/^(.*?)\{([^{}]*)\}(.*)$/) ?? [];
  if (choices === undefined) return [pattern];
  return choices.split(',').flatMap((choice) => alternatives(`${before}${choice}${after}`));
}

/** A pattern with wildcards is read as in `.gitignore`; any other text is a part of the path. */
export function pathFilter(filter: string | undefined): (path: string) => boolean {
  const pattern = (filter ?? '').replace(/^\.(\/|$)/, '');
  if (!/[*?{]/.test(pattern)) return (path) => path.includes(pattern);
  const patterns = (pattern.match(/\{/g)?.length ?? 0) > 4 ? [pattern] : alternatives(pattern);
  const list = new PatternList(patterns);
  return (path) => list.selects(path);
}
