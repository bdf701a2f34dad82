import type { BranchResult, SymbolChange } from '../query/branch.js';
import { claimOf, lookUpNotes, possibleNotes } from './account.js';
import { codeOf, LINE_LENGTH, placesOf, userName } from './rows.js';
import { clip, count, join, some } from './text.js';
import type { View } from './view.js';

const USES_SHOWN = 5;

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
  const reach = join(
    [
      change.routes.length > 0 && `routes ${some(change.routes, 80, (route) => route.name)}`,
      change.testFiles === 0 && 'no test found',
    ],
    '; ',
  );
  if (change.change !== 'signature') {
    const users = some(
      change.dependents,
      view.room(120),
      (user) => `${userName(user.symbol)} ${view.at(user)} ${user.confidence}`,
    );
    return [`${change.change.padEnd(10)} ${join([`${name}${users && ` <- ${users}`}`, reach], '; ')}`];
  }
  const { before, uses, notEdited, completeness } = change;
  const edited = `${uses - notEdited.length} of ${count(uses, 'use')} edited`;
  const hidden = notEdited.length - USES_SHOWN;
  return [
    `signature  ${name}  ${join([differenceOf(before, symbol.signature), claimOf(view, edited, completeness), reach], '; ')}`,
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

export function renderBranch(result: BranchResult, view: View): string {
  const { since, base, files, changes, runFirst, otherTests, notAnalysed, brokenImports } = result;
  const listsTests = view.includes('tests');
  const testName = ({ file, isEdited }: BranchResult['runFirst'][number]): string =>
    `${file}${isEdited ? ' (edited)' : ''}`;
  return view.list({
    head: `impact since ${clip(since, 80)}: ${count(files.length, 'file')}, ${count(changes.length, 'symbol')} changed (base ${base.slice(0, 7)})`,
    rows: [
      ...changes.map((change) => () => changeRows(view, change, base)),
      ...(listsTests ? runFirst : []).map((test) => () => [`run first  ${testName(test)}`]),
      ...(listsTests ? otherTests : []).map((file) => () => [`loads it   ${file}`]),
    ],
    show: (row) => row(),
    noun: listsTests ? 'row' : 'change',
    notes: [
      brokenImports.length > 0 && `May import a deleted file: ${placesOf(view, brokenImports, 300)}`,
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
