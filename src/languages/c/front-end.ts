import type { FrontEnd, Surroundings } from '../../extract/front-end.js';
import type { SyntaxNode } from '../../extract/syntax.js';
import type { FactsBuilder } from '../../facts/builder.js';
import { spread } from '../../facts/expressions.js';
import { DeclFlag, ParamFlag, Space, UNKNOWN_EXPR } from '../../facts/vocabulary.js';
import { type Directive, includeIn } from '../shared/preprocess.js';
import { lowerItem } from './declarations.js';
import { definedName } from './definitions.js';
import { ANGLED, hasOtherExtension, isHeader, RENAMES, TEXTUAL } from './flags.js';
import { withoutKernelAnnotations } from './libraries/linux.js';
import { withoutQtKeywords } from './libraries/qt.js';
import { respellMacros } from './macros.js';
import { parseUnit } from './parse.js';
import { Walk } from './walk.js';

const CPP_IN_HEADER =
  /^\s*(template\s*<|namespace\s*[\w:]*\s*\{|class\s+\w+[^;(]*[{;]|using\s+\w|(public|private|protected):)|\bstd::|[(,] ?(const )?\w+::\w+ ?[*&]|\b(constexpr|nullptr|virtual)\s|struct \w+[ \w]* : \w/m;
const CALL_IN_MACRO = /"(?:[^"\\]|\\.)*"|\/\*[\s\S]*?\*\/|(?<![\w.>#:]|##\s)([A-Za-z_]\w*)[ \t]*\(/g;
/** A longer header is a generated list of names, and comparing each with all would be slow. */
const MOST_DIRECTIVES = 1000;
const NOT_CALLS = new Set(
  'if while for switch return sizeof typeof defined void int char do else __attribute__ __typeof__ __declspec'.split(
    ' ',
  ),
);

function lowerInclude(facts: FactsBuilder, directive: Directive): void {
  const included = includeIn(facts.source.text, directive);
  if (!included) return;
  const module = facts.module(included.path, included.isAngled ? ANGLED : 0);
  const target = facts.use('import', module, { start: included.start, end: directive.end });
  // It opens no names: they are global. It only says which of them this file can see.
  facts.file.opens.push({ target, flags: 0, names: [] });
}

/** Whether some builds lack the macro: no `#else` defines it, and the condition is neither a guard nor its own absence. */
function isOptional(text: string, name: string, { conditions = [] }: Directive, all: readonly Directive[]): boolean {
  const isGuard = (condition: Directive): boolean => {
    const absent = /^\s*#\s*(?:ifndef\s|if\s*!\s*defined)[\s(]*(\w+)[\s)]*(\/[/*]|$)/.exec(
      text.slice(condition.start, condition.end),
    )?.[1];
    return all.some((other) => other.word === 'define' && definedName(text, other) === absent);
  };
  const hasFallback = (other: Directive): boolean =>
    other.conditions?.at(-1)?.word === 'else' && definedName(text, other) === name;
  return !conditions.every(isGuard) && !all.some(hasFallback);
}

function lowerDefine(facts: FactsBuilder, directive: Directive, all: readonly Directive[]): void {
  const text = facts.source.text.slice(directive.rest, directive.end);
  const [head, space = '', name, list] = /^(\s*)(\w+)(\([^)]*\))?/.exec(text) ?? [];
  if (!head || !name) return;
  const value = text
    .slice(head.length)
    .replace(/\/[/*].*/s, '')
    .trim();
  // An include guard, or a switch for other directives.
  if (!list && !value) return;
  const start = directive.rest + space.length;
  const headEnd =
    list || value.length > 60
      ? directive.rest + head.length
      : directive.rest + text.indexOf(value, head.length) + value.length;
  const site = { name: { start, end: start + name.length }, whole: directive, headEnd };
  const flags = isHeader(facts.path) ? TEXTUAL : DeclFlag.Hidden;
  const macro = facts.declare(list ? 'macro' : 'constant', name, { site, flags, symbolKind: 'macro' });
  const parameters = new Set(list?.match(/\w+/g));
  if (list) macro.params.push({ name: '', flags: ParamFlag.Rest, type: undefined, value: undefined });
  if (!value.includes('(') && !/^[a-z_]\w*$/.test(value)) return;
  const isRenaming = !list && /^[a-z]/.test(name) && /^\w+$/.test(value);
  if (isRenaming && all.length < MOST_DIRECTIVES && isOptional(facts.source.text, name, directive, all))
    macro.flags |= RENAMES;
  facts.within(macro, () => {
    if (!list && /^\w+$/.test(value) && value !== name) macro.value = facts.name(value);
    for (const { 1: callee, index } of text.matchAll(CALL_IN_MACRO)) {
      if (!callee || index < head.length || callee === name || parameters.has(callee) || NOT_CALLS.has(callee))
        continue;
      const call = facts.call(facts.name(callee, Space.Callable), [spread(UNKNOWN_EXPR)]);
      facts.use('call', call, { start: directive.rest + index, end: directive.end });
    }
  });
}

/** Lowers a file of C, or of a language built on it. */
export function lowerUnit(walk: Walk, root: SyntaxNode, directives: readonly Directive[]): void {
  const { facts } = walk;
  facts.within(facts.package(''), () => {
    for (const directive of directives) {
      if (directive.word === 'define') lowerDefine(facts, directive, directives);
      else lowerInclude(facts, directive);
    }
    for (const node of root.children) lowerItem(walk, node);
  });
}

async function lower(facts: FactsBuilder, surroundings?: Surroundings): Promise<void> {
  const {
    path,
    source: { text },
  } = facts;
  const isShared = /\.h$/i.test(path) || hasOtherExtension(path);
  const isCpp = isShared ? CPP_IN_HEADER.test(text) : !/\.c$/i.test(path);
  if (isCpp) facts.language = 'cpp';
  const { root, directives, found } = await parseUnit(facts, surroundings, isCpp ? 'cpp' : 'c', (code) => {
    const respelled = respellMacros(withoutKernelAnnotations(isCpp ? withoutQtKeywords(code, text) : code, text));
    return { code: respelled.code, found: respelled.functions };
  });
  lowerUnit(new Walk(facts, isCpp, new Map(found.map((made) => [made.start, made]))), root, directives);
}

export const frontEnd: FrontEnd = { lower };
