import type { FrontEnd } from '../../extract/front-end.js';
import { parseFile } from '../../extract/parser.js';
import type { SyntaxNode } from '../../extract/syntax.js';
import type { FactsBuilder } from '../../facts/builder.js';
import { spread } from '../../facts/expressions.js';
import { DeclFlag, ParamFlag, Space, UNKNOWN_EXPR } from '../../facts/vocabulary.js';
import { lowerItem } from './declarations.js';
import { ANGLED, isHeader, TEXTUAL } from './flags.js';
import { withoutKernelAnnotations } from './libraries/linux.js';
import { respellMacros } from './macros.js';
import { type Directive, preprocess } from './preprocess.js';
import { Walk } from './walk.js';

const CPP_IN_HEADER =
  /^\s*(template\s*<|namespace\s*[\w:]*\s*\{|class\s+\w+[^;(]*[{;]|using\s+\w|(public|private|protected):)|\bstd::|\b(constexpr|nullptr|virtual)\s|struct \w+[ \w]* : \w/m;
const CALL_IN_MACRO = /"(?:[^"\\]|\\.)*"|\/\*[\s\S]*?\*\/|(?<![\w.>#:]|##\s)([A-Za-z_]\w*)[ \t]*\(/g;
const NOT_CALLS = new Set(
  'if while for switch return sizeof typeof defined void int char do else __attribute__ __typeof__ __declspec'.split(
    ' ',
  ),
);

function lowerInclude(facts: FactsBuilder, { rest, end }: Directive): void {
  const [written, open, path] = /^\s*([<"])([^>"\n]+)/.exec(facts.source.text.slice(rest, end)) ?? [];
  if (!written || !path) return;
  const start = rest + written.length - path.length;
  const target = facts.use('import', facts.module(path, open === '<' ? ANGLED : 0), { start, end });
  // It opens no names: they are global. It only says which of them this file can see.
  facts.file.opens.push({ target, flags: 0, names: [] });
}

function lowerDefine(facts: FactsBuilder, directive: Directive): void {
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
      if (directive.word === 'define') lowerDefine(facts, directive);
      else if (/^(include|import)/.test(directive.word)) lowerInclude(facts, directive);
    }
    for (const node of root.children) lowerItem(walk, node);
  });
}

async function lower(facts: FactsBuilder): Promise<void> {
  const { text } = facts.source;
  const isShared = /\.h$/i.test(facts.path);
  const isCpp = isShared ? CPP_IN_HEADER.test(text) : !/\.c$/i.test(facts.path);
  if (isCpp) facts.language = 'cpp';
  const { code, directives } = preprocess(text);
  const respelled = respellMacros(withoutKernelAnnotations(code, text));
  lowerUnit(
    new Walk(facts, isCpp, respelled.functions),
    await parseFile(facts, isCpp ? 'cpp' : 'c', respelled.code),
    directives,
  );
}

export const frontEnd: FrontEnd = { lower };
