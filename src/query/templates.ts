// What may render a template besides its edges. Code names a template by a path, and not by one word.
import { FileFlag } from '../facts/graph.js';
import type { GraphSymbol } from '../store/rows.js';
import { type Account, notSearchedIn } from './account.js';
import type { Graph } from './ask.js';
import { type Occurrence, occurrencesOf, textAround } from './occurrences.js';
import { symbolAround } from './symbols.js';

const RENDERS = /render|view|include|extends|template|partial|layout|component/i;
/** What follows the fixed start of a name that is put together. */
const GOES_ON = /^([#$]?\{|\$\w|%[s(]|["'`]\s*[.+~])/;

/** `pots/_row.html`, `pots.row` and `./pots/row` are all `/pots/row`. */
function normalised(name: string): string {
  return `/${name}`.replace(/\.(html?|txt|xml|erb|cshtml|j2|jinja2?)\b.*/, '').replace(/[./~]+_?/g, '/');
}

function mayName(name: string, { before, after, region }: Occurrence, word: string): boolean {
  const [, head] = /["'`:]([\w./~-]*)$/.exec(before) ?? [];
  if (head === undefined || region === 'comment' || region === 'prose') return false;
  const [tail = ''] = /^[\w./-]*/.exec(after) ?? [];
  const written = normalised(head + word + tail);
  if (GOES_ON.test(after.slice(tail.length)) && name.startsWith(written) && name !== written)
    return RENDERS.test(before);
  return name.endsWith(written) && (RENDERS.test(before) || /\w\/|\.\w*html$/.test(head + word + tail));
}

export function accountOfTemplate(graph: Graph, template: GraphSymbol): Account {
  const account: Account = { bound: [], possible: [], namesakes: [], mentions: [], notSearched: notSearchedIn(graph) };
  const name = normalised(template.name);
  const [first = '', last = ''] = [name.match(/[\p{L}\p{N}_]+/u)?.[0], name.match(/[\p{L}\p{N}_]+$/u)?.[0]];
  for (const word of new Set([first, last, `_${last}`].filter(Boolean))) {
    for (const occurrence of occurrencesOf(graph, word).flat()) {
      const { file, line, column, home, region } = occurrence;
      if (!mayName(name, occurrence, word)) continue;
      // A call's edge stands at its name, which may be a few lines above its arguments.
      const near = graph.reader.edgesOnLines(home, [line, line - 1, line - 2]).filter(({ kind }) => kind === 'renders');
      const isSettled = near.some(({ to }) => to.kind === 'template' && mayName(normalised(to.name), occurrence, word));
      if (isSettled) continue;
      const [text, from] = [textAround(graph, occurrence, word), symbolAround(graph, home, line)];
      const reason = region === 'unparsed' ? 'unparsed-file' : 'not-understood';
      account.possible.push({ file, line, column, text, reason, isTest: Boolean(home.flags & FileFlag.Test), from });
    }
  }
  account.possible.sort((a, b) => Number(a.isTest) - Number(b.isTest));
  account.notSearched.push(...graph.sources.drifted);
  return account;
}
