import type { BranchResult, SymbolChange } from '../query/branch.js';
import { fileOfChange } from '../query/branch-risk.js';
import type { Dependent } from '../query/impact.js';
import { groupBy } from '../query/symbols.js';
import type { GraphSymbol } from '../store/rows.js';
import { claimOf, lookUpNotes, possibleNotes } from './account.js';
import { codeOf, LINE_LENGTH, placesOf, userName } from './rows.js';
import { clip, count, join, some } from './text.js';
import type { View } from './view.js';

const USES_SHOWN = 5;
const NAMES_ROOM = 240;
/** Two rows are as quickly read as one that folds them. */
const FEWEST_FOLDED = 3;

function usersOf(view: View, dependents: readonly Dependent[]): string {
  const users = some(
    dependents,
    view.room(120),
    (user) => `${userName(user.symbol)} ${view.at(user)} ${user.confidence}`,
  );
  return users && ` <- ${users}`;
}

function reachOf(routes: readonly GraphSymbol[], testFiles: number): string {
  return join(
    [routes.length > 0 && `routes ${some(routes, 80, ({ name }) => name)}`, testFiles === 0 && 'no test found'],
    '; ',
  );
}

function changeRows(view: View, change: SymbolChange, base: string): string[] {
  if (change.change === 'removed') {
    const { qualifiedName, file, line, movedTo, stillNamed, possible, mentions } = change;
    const fate = [
      `${qualifiedName} ${file}:${line} @ ${base.slice(0, 7)}${movedTo ? ` to ${view.at(movedTo)}` : ''}`,
      stillNamed.length > 0 && `still named at ${placesOf(view, stillNamed, 240)}`,
      possible.length > 0 && `possibly used at ${placesOf(view, possible, 200)}`,
      !movedTo && stillNamed.length + possible.length === 0 && 'no use is left',
      mentions.length > 0 && `in text at ${placesOf(view, mentions, 120)}`,
    ];
    return [`${movedTo ? 'moved     ' : 'removed   '} ${join(fate, '; ')}`];
  }
  const { symbol } = change;
  const name = symbol.kind === 'file' ? `top level of ${symbol.file}` : view.named(symbol);
  const reach = reachOf(change.routes, change.testFiles);
  if (change.change !== 'signature')
    return [`${change.change.padEnd(10)} ${join([name + usersOf(view, change.dependents), reach], '; ')}`];
  const { before, uses, notEdited, completeness } = change;
  const edited = `${uses - notEdited.length} of ${count(uses, 'use')} edited`;
  const hidden = notEdited.length - USES_SHOWN;
  const row = `signature  ${name}  ${join([differenceOf(before, symbol.signature), claimOf(view, edited, completeness), reach], '; ')}`;
  if (!change.breaksCalls)
    return [join([row, notEdited.length > 0 && `not edited: ${placesOf(view, notEdited, 160)}`], '; ')];
  return [
    row,
    ...[...notEdited]
      .sort((a, b) => Number(a.from.isTest) - Number(b.from.isTest))
      .slice(0, USES_SHOWN)
      .map((use) => `  not edited: ${view.at(use)}  ${codeOf(use, symbol.name)}  ${use.confidence}`),
    ...[
      ...possibleNotes(view, completeness.possible, symbol.name, 2),
      ...lookUpNotes(view, completeness, symbol.name),
    ].flatMap((note) => (note ? `  ${note}` : [])),
    ...(hidden > 0 ? [`  and ${hidden} more${view.callHint('callers', `${symbol.file}:${symbol.line}`)}`] : []),
  ];
}

/** `added tax: Rate`, or `number became Money`: the two signatures without what they share at both ends. */
function differenceOf(before: string, after: string): string {
  const tokens = (signature: string): string[] => signature.match(/[\p{L}\p{N}_$]+|\s+|./gu) ?? [];
  const [old, now] = [tokens(before), tokens(after)];
  for (const end of ['shift', 'pop'] as const) {
    const at = end === 'shift' ? 0 : -1;
    while (old.length > 0 && old.at(at) === now.at(at)) for (const list of [old, now]) list[end]();
  }
  const [gone, come] = [old, now].map((list) => clip(list.join('').replace(/^[\s,]+|[\s,]+$/g, ''), LINE_LENGTH));
  return gone && come ? `\`${gone}\` became \`${come}\`` : come ? `added \`${come}\`` : `dropped \`${gone}\``;
}

/** Changes with the same key would say the same thing, each of another name. One that needs an edit stands alone. */
function likenessOf(change: SymbolChange): unknown {
  if (change.change === 'removed') {
    const { file, movedTo, stillNamed, possible, mentions } = change;
    return stillNamed.length + possible.length + mentions.length > 0 ? change : `removed ${file} ${movedTo?.file}`;
  }
  const { symbol, dependents, routes, testFiles } = change;
  const lead = `${change.change} ${testFiles > 0}`;
  if (change.change === 'signature') {
    const needsEdit = change.breaksCalls && change.notEdited.length + change.completeness.possible.length > 0;
    return needsEdit ? change : `${lead} ${differenceOf(change.before, symbol.signature)}`;
  }
  // Implementations of one method have the same users, in whichever files they stand.
  const users = change.change === 'body' ? dependents.map((user) => user.symbol.id).join() : '';
  return `${lead} ${users || symbol.file} ${change.change === 'body' ? routes.map(({ id }) => id) : ''}`;
}

/** `added      3 in src/tax.ts: rate:4, vat:9, Tax:12; no test found` */
function foldedRow(view: View, changes: readonly SymbolChange[], base: string): string {
  const [first] = changes as [SymbolChange];
  const isOneFile = changes.every((change) => fileOfChange(change) === fileOfChange(first));
  const names = some(changes, view.room(NAMES_ROOM), (change) => {
    const { qualifiedName, line } = change.change === 'removed' ? change : change.symbol;
    return `${qualifiedName}${isOneFile ? '' : ` ${fileOfChange(change)}`}:${line}`;
  });
  const place = `${changes.length} ${isOneFile ? `in ${fileOfChange(first)}` : 'alike'}`;
  if (first.change === 'removed') {
    const fate = first.movedTo ? `to ${first.movedTo.file}` : 'no use is left';
    return `${first.movedTo ? 'moved     ' : 'removed   '} ${place} @ ${base.slice(0, 7)}: ${names}; ${fate}`;
  }
  const routes = [...new Set(changes.flatMap((change) => (change.change === 'removed' ? [] : change.routes)))];
  const notEdited = changes.flatMap((change) => (change.change === 'signature' ? change.notEdited : []));
  const parts = [
    `${place}: ${names}${first.change === 'body' ? usersOf(view, first.dependents) : ''}`,
    first.change === 'signature' && `each ${differenceOf(first.before, first.symbol.signature)}`,
    notEdited.length > 0 && `not edited: ${placesOf(view, notEdited, 160)}`,
    reachOf(routes, first.testFiles),
  ];
  return `${first.change.padEnd(10)} ${join(parts, '; ')}`;
}

export function renderBranch(result: BranchResult, view: View): string {
  const { since, base, files, changes, generated, runFirst, otherTests, notAnalysed, brokenImports } = result;
  const listsTests = view.includes('tests');
  const testName = ({ file, isEdited }: BranchResult['runFirst'][number]): string =>
    `${file}${isEdited ? ' (edited)' : ''}`;
  const alike = groupBy(changes, likenessOf);
  const rows = changes.flatMap((change): (() => string[])[] => {
    const group = alike.get(likenessOf(change)) ?? [];
    if (group.length < FEWEST_FOLDED) return [() => changeRows(view, change, base)];
    return group[0] === change ? [() => [foldedRow(view, group, base)]] : [];
  });
  const inGenerated = generated.reduce((sum, file) => sum + file.changes, 0);
  return view.list({
    head: `impact since ${clip(since, 80)}: ${count(files.length, 'file')}, ${count(changes.length + inGenerated, 'symbol')} changed (base ${base.slice(0, 7)})`,
    rows: [
      ...rows,
      ...(listsTests ? runFirst : []).map((test) => () => [`run first  ${testName(test)}`]),
      ...(listsTests ? otherTests : []).map((file) => () => [`loads it   ${file}`]),
    ],
    show: (row) => row(),
    lead: [brokenImports.length > 0 && `May import a deleted file: ${placesOf(view, brokenImports, 300)}`],
    notes: [
      inGenerated > 0 &&
        `Generated: ${count(inGenerated, 'symbol')} in ${some(generated, view.room(200), ({ file }) => file)}`,
      !listsTests &&
        runFirst.length > 0 &&
        `Run first (reach changed code): ${some(runFirst, view.room(600), testName)}`,
      !listsTests &&
        runFirst.length + otherTests.length > 0 &&
        `Only load a changed file: ${otherTests.length} of ${count(result.allTests, 'test file')}${view.hint('tests')}`,
      result.unreadAtBase.length > 0 &&
        `Not parsed whole at the base, so removals may be missing: ${some(result.unreadAtBase, view.room(200), ({ file, reason }) => `${file} (${reason})`)}`,
      notAnalysed.length > 0 && `No symbols, not analysed: ${some(notAnalysed, view.room(200), (path) => path)}`,
    ],
  });
}
