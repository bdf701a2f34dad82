// Git's wildcards. They are not compiled to one regular expression, whose backtracking a cloned
// repository could make endless: a match here costs at most the pattern's length times the path's.

const ANY_RUN = Symbol('any run');
type Step<Test> = Test | typeof ANY_RUN;
type CharacterTest = string | RegExp;
/** A name as it stands, or the steps of one with wildcards. */
type NameTest = string | Step<CharacterTest>[];
/** One step for each part of a path. */
export type Glob = Step<NameTest>[];

const ANY_CHARACTER = /./s;
const NO_CHARACTER = /(?!)/;
const NAMED_CLASSES = new Map(
  Object.entries({
    alnum: 'a-zA-Z0-9',
    alpha: 'a-zA-Z',
    blank: ' \\t',
    cntrl: '\\x00-\\x1f\\x7f',
    digit: '0-9',
    graph: '!-~',
    lower: 'a-z',
    print: ' -~',
    punct: '!-/:-@\\[-`{-~',
    space: ' \\t-\\r',
    upper: 'A-Z',
    xdigit: '0-9a-fA-F',
  }),
);

function escaped(character: string): string {
  return `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
}

/** The class that opens at `start`, and the place of its `]`. One that never closes matches nothing. */
function compileClass(name: string, start: number): { test: RegExp; end: number } {
  const negated = name[start + 1] === '!' || name[start + 1] === '^';
  const first = start + (negated ? 2 : 1);
  let members = '';
  for (let at = first; at < name.length; at++) {
    if (name[at] === ']' && at > first) return { test: new RegExp(`[${negated ? '^' : ''}${members}]`), end: at };
    const named = /^\[:([a-z]+):\]/.exec(name.slice(at, at + 10));
    if (named) {
      const range = NAMED_CLASSES.get(named[1] ?? '');
      if (!range) break;
      members += range;
      at += named[0].length - 1;
      continue;
    }
    const low = name.charAt(name[at] === '\\' ? ++at : at);
    let high = low;
    if (name[at + 1] === '-' && at + 2 < name.length && name[at + 2] !== ']') {
      at += name[at + 2] === '\\' ? 3 : 2;
      high = name.charAt(at);
    }
    members += high > low ? `${escaped(low)}-${escaped(high)}` : escaped(low);
  }
  return { test: NO_CHARACTER, end: name.length };
}

function compileName(name: string): NameTest {
  if (!/[*?[\\]/.test(name)) return name;
  const steps: Step<CharacterTest>[] = [];
  for (let at = 0; at < name.length; at++) {
    const character = name.charAt(at);
    if (character === '*') steps.push(ANY_RUN);
    else if (character === '?') steps.push(ANY_CHARACTER);
    else if (character === '\\') steps.push(name[++at] ?? NO_CHARACTER);
    else if (character !== '[') steps.push(character);
    else {
      const { test, end } = compileClass(name, at);
      steps.push(test);
      at = end;
    }
  }
  return steps;
}

/** Splits at each slash, escaped or not, but for those inside a class. */
export function splitPattern(pattern: string): string[] {
  const names: string[] = [];
  let start = 0;
  for (let at = 0; at < pattern.length; at++) {
    const end = at;
    if (pattern[at] === '[') at = compileClass(pattern, at).end;
    else if (pattern[at] === '\\') at++;
    if (pattern[at] !== '/') continue;
    names.push(pattern.slice(start, end));
    start = at + 1;
  }
  return [...names, pattern.slice(start)];
}

export function compileGlob(pattern: string): Glob {
  const glob: Glob = splitPattern(pattern).map((name) => (/^\*\*+$/.test(name) ? ANY_RUN : compileName(name)));
  // `a/**` is what lies inside `a`, not `a` itself.
  if (glob.at(-1) === ANY_RUN) glob.push([ANY_RUN]);
  return glob;
}

/** Only the latest run is ever lengthened: whatever an earlier one could take, it can take too. */
function matchSteps<Test>(
  steps: Step<Test>[],
  items: ArrayLike<string>,
  fits: (test: Test, item: string) => boolean,
): boolean {
  let step = 0;
  let afterRun = -1;
  let runEnd = 0;
  for (let item = 0; item < items.length; ) {
    const test = steps[step];
    if (test === ANY_RUN) {
      afterRun = ++step;
      runEnd = item;
    } else if (test !== undefined && fits(test, items[item] as string)) {
      step++;
      item++;
    } else if (afterRun < 0) return false;
    else {
      step = afterRun;
      item = ++runEnd;
    }
  }
  while (steps[step] === ANY_RUN) step++;
  return step === steps.length;
}

function fitsCharacter(test: CharacterTest, character: string): boolean {
  return typeof test === 'string' ? test === character : test.test(character);
}

function fitsName(test: NameTest, name: string): boolean {
  return typeof test === 'string' ? test === name : matchSteps(test, name, fitsCharacter);
}

export function matchesGlob(glob: Glob, parts: readonly string[]): boolean {
  return matchSteps(glob, parts, fitsName);
}

/** Whether the glob could match something inside the folder with these parts. */
export function reachesInto(glob: Glob, parts: readonly string[]): boolean {
  for (const [depth, part] of parts.entries()) {
    const test = glob[depth];
    if (test === ANY_RUN) return true;
    if (test === undefined || !fitsName(test, part)) return false;
  }
  return glob.length > parts.length;
}
