import { compileGlob, type Glob, matchesGlob, reachesInto, splitPattern } from './glob.js';

interface Pattern {
  /** Its place in the list: the last that matches decides. */
  order: number;
  negated: boolean;
  foldersOnly: boolean;
  /** It spells a path from the list's folder, not just a name at any depth. */
  anchored: boolean;
  /** Text that every matching path holds, which turns most paths away cheaply. */
  needle: string;
  glob: Glob;
}

function withoutTrailingSpaces(line: string): string {
  let end = line.length;
  while (line[end - 1] === ' ') end--;
  let backslashes = 0;
  while (line[end - 1 - backslashes] === '\\') backslashes++;
  return line.slice(0, end + (backslashes % 2));
}

function longestLiteral(pattern: string): string {
  const pieces = (pattern.split(/[[\\]/, 1)[0] ?? '').split(/[*?/]/);
  return pieces.reduce((longest, piece) => (piece.length > longest.length ? piece : longest));
}

function extensionOf(name: string): string {
  return name.slice(name.lastIndexOf('.') + 1);
}

/** Lines in the syntax of `.gitignore`. Paths are relative to the folder that the list belongs to. */
export class PatternList {
  private readonly all: Pattern[] = [];
  private readonly byName = new Map<string, Pattern[]>();
  private readonly byExtension = new Map<string, Pattern[]>();
  private readonly others: Pattern[] = [];

  constructor(
    lines: Iterable<string>,
    private readonly ignoreCase = false,
  ) {
    for (const line of lines) if (!line.startsWith('#')) this.add(withoutTrailingSpaces(this.fold(line)));
  }

  get isEmpty(): boolean {
    return this.all.length === 0;
  }

  /** True if the last matching line selects the path, false if it is a `!` line, undefined if none matches. */
  verdict(path: string, isFolder: boolean): boolean | undefined {
    if (this.isEmpty) return undefined;
    const folded = this.fold(path);
    const name = folded.slice(folded.lastIndexOf('/') + 1);
    let last = lastMatch(this.byName.get(name), folded, name, isFolder, undefined);
    last = lastMatch(this.byExtension.get(extensionOf(name)), folded, name, isFolder, last);
    last = lastMatch(this.others, folded, name, isFolder, last);
    return last && !last.negated;
  }

  /** Whether the list selects the file at `path`, or a folder above it. */
  selects(path: string): boolean {
    for (let end = path.indexOf('/'); end >= 0; end = path.indexOf('/', end + 1)) {
      if (this.verdict(path.slice(0, end), true)) return true;
    }
    return this.verdict(path, false) === true;
  }

  /** Whether a line that spells a path could match inside `folder`. */
  reachesInto(folder: string): boolean {
    if (this.isEmpty) return false;
    const parts = this.fold(folder).split('/');
    return this.all.some((pattern) => pattern.anchored && reachesInto(pattern.glob, parts));
  }

  /** Whether some line has `name` as one of its parts, without wildcards. */
  spells(name: string): boolean {
    return this.all.some((pattern) => pattern.glob.includes(this.fold(name)));
  }

  private fold(text: string): string {
    return this.ignoreCase ? text.toLowerCase() : text;
  }

  private add(line: string): void {
    const negated = line.startsWith('!');
    const foldersOnly = line.endsWith('/');
    const body = line.slice(negated ? 1 : 0, foldersOnly ? -1 : undefined);
    const text = body.startsWith('/') ? body.slice(1) : body;
    if (!text) return;
    const pattern: Pattern = {
      order: this.all.length,
      negated,
      foldersOnly,
      anchored: body.includes('/'),
      needle: longestLiteral(text),
      glob: compileGlob(text),
    };
    this.all.push(pattern);
    this.shelfFor(splitPattern(text).at(-1) ?? '').push(pattern);
  }

  private shelfFor(name: string): Pattern[] {
    const wild = /[*?[\]\\]/;
    const [shelves, key] = wild.test(name) ? [this.byExtension, extensionOf(name)] : [this.byName, name];
    if (wild.test(key)) return this.others;
    const shelf = shelves.get(key) ?? [];
    shelves.set(key, shelf);
    return shelf;
  }
}

function lastMatch(
  patterns: Pattern[] | undefined,
  path: string,
  name: string,
  isFolder: boolean,
  best: Pattern | undefined,
): Pattern | undefined {
  if (!patterns) return best;
  for (let at = patterns.length - 1; at >= 0; at--) {
    const pattern = patterns[at] as Pattern;
    if (best && pattern.order < best.order) break;
    if ((pattern.foldersOnly && !isFolder) || !(pattern.anchored ? path : name).includes(pattern.needle)) continue;
    if (matchesGlob(pattern.glob, pattern.anchored ? path.split('/') : [name])) return pattern;
  }
  return best;
}
