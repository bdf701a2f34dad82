import { termsOf } from './words/terms.js';

/** Verbs that programmers use for one another. Someone who asks how a thing works does not yet know which the code chose. */
const GROUPS = [
  'draw render paint',
  'change update mutate modify',
  'execute run exec',
  'create make build construct new',
  'delete remove destroy',
  'start launch boot begin',
  'stop shutdown terminate close',
  'save store persist write',
  'load read fetch',
  'find lookup search resolve',
  'send emit dispatch trigger fire deliver',
  'check validate verify',
  'serialize encode marshal',
  'deserialize decode unmarshal parse',
  'error exception failure',
  'call invoke',
  'choose select pick',
  'configuration config settings options',
  'authenticate auth login',
  'initialize init setup',
  'cancel abort',
  'queue enqueue schedule',
  'mail email',
  'database db',
  'notify publish broadcast',
  'subscribe listen',
  'disconnect drop close',
].map((group) => group.split(' ').flatMap(termsOf));

const IRREGULAR: Readonly<Record<string, string>> = {
  drawn: 'draw',
  built: 'build',
  sent: 'send',
  written: 'write',
  found: 'find',
  made: 'make',
  chosen: 'choose',
  ran: 'run',
  caught: 'catch',
  thrown: 'throw',
  woken: 'wake',
  shown: 'show',
  stolen: 'steal',
  bound: 'bind',
};

/** Words that only frame a question about a flow. */
export const FRAMING: ReadonlySet<string> = new Set(
  'get gets got become becomes work works happen happens end up go goes turn turned come comes reach reaches explain flow way actually through after before between being each my me us'.split(
    ' ',
  ),
);

/** Other terms under which the code may know a word: `redrawn` gives `draw`, `render` and `paint`. */
export function synonymsOf(word: string): string[] {
  const plain = (form: string): string => (Object.hasOwn(IRREGULAR, form) ? (IRREGULAR[form] ?? form) : form);
  const [own = ''] = termsOf(plain(word));
  const [again = ''] = word.startsWith('re') ? termsOf(plain(word.slice(2))) : [];
  const group = GROUPS.find((terms) => terms.includes(own)) ?? GROUPS.find((terms) => terms.includes(again)) ?? [];
  return [own, ...group].filter(Boolean);
}
