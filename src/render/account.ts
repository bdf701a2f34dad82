// What an answer says of the occurrences that are not known uses. Every answer that claims "all" or "none" uses these.
import { distinctLines, type Mention, type PossibleReason, type PossibleUse } from '../query/account.js';
import type { Completeness } from '../query/callers.js';
import type { OutsideCaller } from '../query/outside-callers.js';
import { codeOf, placesOf, REASONS, userName } from './rows.js';
import { clip, count, join, type Optional, some } from './text.js';
import type { View } from './view.js';

const POSSIBLE_REASONS: Record<PossibleReason, string> = {
  ...REASONS,
  'unparsed-file': 'a file that is not parsed',
  'syntax-error': 'in a region that did not parse',
  'unresolved-import': 'its import did not resolve',
  key: 'a key or a label',
  'unknown-table': 'its table is not known',
  'through-model': 'whatever holds this model may load or save it',
  'not-understood': 'not bound',
};
const STRINGS_SHOWN = 4;

const isLookUp = (mention: Mention): mention is Mention & { text: string } => mention.text !== undefined;

export function outsideCallerText(view: View, { how, by, ...site }: OutsideCaller): string {
  if (how === 'decorated') return `may be registered by ${clip(by, 60)} at ${view.at(site)}`;
  if (how === 'convention') return `${by} calls it by convention`;
  return how === 'overrides' ? `overrides ${by}, which a library calls` : `its supertype ${clip(by, 60)} may use it`;
}

/** What keeps the known uses from being all. */
function openParts(completeness: Completeness, possibleOnes: (n: number) => string): string[] {
  const possible = distinctLines(completeness.possible).length;
  const strings = distinctLines(completeness.mentions.filter(isLookUp)).length;
  return [
    possible > 0 && possibleOnes(possible),
    strings > 0 && `named in ${count(strings, 'string')}`,
    completeness.notSearched.length > 0 && `${count(completeness.notSearched.length, 'file')} not searched`,
  ].filter((part) => part !== false);
}

/** Ends a line that has counted a symbol's dependents: `; direct uses complete`, or `; 2 more uses possible`. */
export function reservationOf(view: View, completeness: Completeness): string {
  if (completeness.isComplete === undefined) return '';
  const open = openParts(completeness, (n) => `${count(n, 'more use')} possible`).join(', ');
  const outside = completeness.calledBy.find(({ how }) => how !== 'inherits');
  return `; ${join([open || 'direct uses complete', outside && outsideCallerText(view, outside)], '; ')}`;
}

/** `14 uses; complete`, `14 uses, 2 more possible`, `no use in this repository; may be registered by ...`. */
export function claimOf(view: View, known: Optional, completeness: Completeness): string {
  if (completeness.isComplete === undefined) return known || 'no known use';
  const open = openParts(completeness, (n) => `${n} ${known ? 'more ' : ''}possible`);
  // Where the repository has uses of its own, that a supertype may have one too is no news.
  const outside = completeness.calledBy.find(({ how }) => !known || how !== 'inherits');
  const none = open.length > 0 ? 'no known use' : outside ? 'no use in this repository' : 'no uses';
  const isWhole = open.length === 0 && (known || !outside);
  return join(
    [join([known || none, ...open], ', '), isWhole && 'complete', outside && outsideCallerText(view, outside)],
    '; ',
  );
}

export function possibleRow(view: View, use: PossibleUse, name: string): string {
  return `Possible: ${join([view.at(use), use.from && userName(use.from), codeOf(use, name), POSSIBLE_REASONS[use.reason]], '  ')}`;
}

/** The first `shown` possible uses with their lines, and the places of the rest. */
export function possibleNotes(view: View, possible: readonly PossibleUse[], name: string, shown: number): Optional[] {
  const lines = distinctLines(possible);
  const rest = lines.slice(shown);
  return [
    ...lines.slice(0, shown).map((use) => possibleRow(view, use, name)),
    rest.length > 0 && `${rest.length} more possible: ${placesOf(view, rest, 300)}${view.hint('guesses')}`,
  ];
}

export function stringRows(view: View, mentions: readonly Mention[], name: string): string[] {
  return distinctLines(mentions.filter(isLookUp))
    .sort((a, b) => Number(a.isTest) - Number(b.isTest))
    .map((mention) => `String: ${view.at(mention)}  ${codeOf(mention, name)}`);
}

/** The strings by which code may look the name up, and the files that were not searched. */
export function lookUpNotes(
  view: View,
  { mentions, notSearched, isTooCommon }: Completeness,
  name: string,
): Optional[] {
  const strings = view.includes('guesses') ? [] : stringRows(view, mentions, name);
  const more = strings.length - STRINGS_SHOWN;
  return [
    ...strings.slice(0, STRINGS_SHOWN),
    more > 0 && `${count(more, 'more such string')}${view.hint('guesses')}`,
    isTooCommon &&
      'The name is so common that only the nearest files were searched. With --json, the command searches all.',
    !isTooCommon && notSearched.length > 0 && `Not searched: ${some(notSearched, view.room(160), (path) => path)}`,
  ];
}

export function mentionsNote(view: View, mentions: readonly Mention[]): Optional {
  const lines = distinctLines(mentions.filter((mention) => !isLookUp(mention)));
  const productFirst = lines.sort((a, b) => Number(a.isTest) - Number(b.isTest));
  return lines.length > 0 && `In strings, comments or prose: ${placesOf(view, productFirst, 240)}`;
}
