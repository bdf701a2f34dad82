// What a branch changed, what that reaches, and the tests.
import { CONFIDENCES } from '../../facts/graph.js';
import type { PageBranch, PageChange, Place } from '../page-data.js';
import { type Child, count, figure, html } from './dom.js';
import { baseName, groupBy, type Item, type Model, within } from './model.js';
import { aside, CHANGE_WORDS, link, note, section, site, tag, usesPanel } from './panel.js';
import type { Arrow, Box, Scene } from './scene.js';
import { symbolBox } from './symbol-scene.js';

const MOST_CHANGES = 10;
const MOST_REACHED = 12;
const MOST_TESTS = 5;
/** A longer chain of arrows would not fit the window. */
const LONGEST_CHAIN = 3;
/** Of one removed symbol or deleted file. */
const MOST_BROKEN = 3;

function plainArrow(from: Box, to: Box, label: string, details: () => Child[]): Arrow {
  return { from, to, weight: 1, label, about: `${from.title} → ${to.title}`, details };
}

/** Marks as minor each arrow that, beside those before it, would close a cycle or make a chain too long. */
function thinned(arrows: readonly Arrow[]): Arrow[] {
  const kept: Arrow[] = [];
  const before = (box: Box): number =>
    Math.max(0, ...kept.filter(({ to }) => to === box).map(({ from }) => 1 + before(from)));
  const after = (box: Box): number =>
    Math.max(0, ...kept.filter(({ from }) => from === box).map(({ to }) => 1 + after(to)));
  const leads = (box: Box, goal: Box): boolean =>
    box === goal || kept.some(({ from, to }) => from === box && leads(to, goal));
  return arrows.map((arrow) => {
    const isMinor = leads(arrow.to, arrow.from) || before(arrow.from) + 1 + after(arrow.to) > LONGEST_CHAIN;
    if (!isMinor) kept.push(arrow);
    return { ...arrow, isMinor };
  });
}

function picture(model: Model, branch: PageBranch): Pick<Scene, 'boxes' | 'arrows'> {
  const boxes = new Map<Item, Box>();
  const loose: Box[] = [];
  const arrows: Arrow[] = [];
  const users = groupBy(branch.reached, ({ uses }) => uses);
  const drawBroken = (gone: Box, label: string, byUser: Map<Item | undefined, Place[]>): void => {
    loose.push(gone);
    for (const [item, sites] of [...byUser].slice(0, MOST_BROKEN)) {
      if (!item || item.isTest) continue;
      const user = boxes.get(item) ?? symbolBox(item, `${item.path}:${sites[0]?.line}`);
      if (item.kind === 'file') user.title = baseName(item.path);
      boxes.set(item, user);
      const details = (): Child[] => [
        html('h1', {}, gone.title),
        section('Broken at', sites, (place) => [site(place)]),
      ];
      arrows.push(plainArrow(user, gone, label, details));
    }
  };
  const drawn = branch.changes.slice(0, MOST_CHANGES);
  const notesOf = ({ file, line, change }: PageChange): string[] => [`${file}:${line}`, CHANGE_WORDS[change]];
  for (const one of drawn) {
    const item = model.symbol(one.symbol);
    if (one.symbol !== undefined) boxes.set(item, { ...symbolBox(item), notes: notesOf(one), tone: 'changed' });
  }
  for (const [path, sites] of [...groupBy(branch.brokenImports, ({ deleted }) => deleted)].slice(0, MOST_BROKEN)) {
    const gone: Box = { title: baseName(path), notes: [path, 'deleted'], about: `${path}, deleted`, tone: 'removed' };
    drawBroken(
      gone,
      'still imports',
      groupBy(sites, ({ file }) => model.paths.get(file)),
    );
  }
  for (const one of drawn.filter(({ symbol }) => symbol === undefined)) {
    const { name, file, leftBehind } = one;
    const gone: Box = { title: name, notes: notesOf(one), about: `${name}, removed from ${file}`, tone: 'removed' };
    const inSymbols = leftBehind.filter(({ symbol }) => model.symbol(symbol).kind !== 'file');
    const sites = inSymbols.length > 0 ? inSymbols : leftBehind;
    drawBroken(
      gone,
      'still names',
      groupBy(sites, ({ symbol = -1 }) => model.symbols[symbol]),
    );
  }

  // Each drawn symbol takes a user in turn, so that one much-used change does not take all the room.
  const waiting = new Map([...boxes.keys()].map((item) => [item, [...(users.get(item.row) ?? [])]]));
  for (let room = MOST_REACHED; room > 0 && waiting.size > 0; ) {
    for (const [used, queue] of waiting) {
      const next = queue.shift();
      if (!next) waiting.delete(used);
      if (!next || room-- <= 0) continue;
      const item = model.symbol(next.symbol);
      const box = boxes.get(item) ?? symbolBox(item, `${next.file}:${next.line}`);
      boxes.set(item, box);
      waiting.set(item, [...(users.get(item.row) ?? [])]);
      if (item.outgoing.some((use) => use.to === used && use.isDependence)) continue;
      const details = (): Child[] => [
        html('h1', {}, `${item.name} → ${used.name}`),
        note('It calls what this overrides or is held by, or is handed this as a value.'),
        site(next),
      ];
      arrows.push({ ...plainArrow(box, boxes.get(used) as Box, '', details), isDashed: true });
    }
  }

  const tests = branch.tests.slice(0, MOST_TESTS).flatMap(({ file }) => model.paths.get(file) ?? []);
  const sources = [...boxes].map(([item, box]) => ({ box, uses: item.outgoing }));
  for (const test of tests) {
    const box: Box = { ...symbolBox(test, test.path), title: baseName(test.path), tone: 'test' };
    loose.push(box);
    sources.push({ box, uses: within(test).flatMap((item) => (item.isTest ? item.outgoing : [])) });
  }
  for (const { box, uses } of sources) {
    for (const [target, sites] of groupBy(
      uses.filter((use) => use.isDependence && boxes.has(use.to)),
      ({ to }) => to,
    )) {
      const to = boxes.get(target) as Box;
      const isDashed = sites.every(({ confidence }) => confidence !== 'exact');
      if (to !== box)
        arrows.push({ ...plainArrow(box, to, '', () => usesPanel(box.title, to.title, sites)), isDashed });
    }
  }
  // Arrows between two changes say the least about what the branch reaches.
  const isAmongChanges = ({ from }: Arrow): number => Number(from.tone === 'changed');
  return {
    boxes: [...boxes.values(), ...loose],
    arrows: thinned(arrows.sort((a, b) => isAmongChanges(a) - isAmongChanges(b))),
  };
}

export function branchScene(model: Model, branch: PageBranch): Scene {
  const { since, base, files, changes, reached, tests, brokenImports } = branch;
  const fileRow = (path: string): Child[] => {
    const file = model.paths.get(path);
    return [file ? link(file) : path];
  };
  const changeRow = (one: PageChange): Child[] => [
    aside(one.change),
    one.symbol === undefined ? one.name : link(model.symbol(one.symbol)),
    site(one, one.change === 'removed' && ` @ ${base}`),
  ];
  const reachedRow = (one: PageBranch['reached'][number]): Child[] => [
    link(model.symbol(one.symbol)),
    ` → ${model.symbol(one.uses).name}`,
    site(one, ' ', tag(CONFIDENCES[one.confidence] ?? 'inferred')),
  ];
  const isRoute = ({ symbol }: { symbol: number }): boolean => model.symbol(symbol).kind === 'route';
  const isCut = changes.length > MOST_CHANGES || reached.length > MOST_REACHED || tests.length > MOST_TESTS;
  return {
    ...picture(model, branch),
    direction: 'LR',
    legend: [
      changes.length + brokenImports.length === 0
        ? 'No symbol of product code has changed. '
        : 'Changes are amber, removals red, tests green. An arrow points to what is used; a dashed one is inferred. ',
      isCut && 'The panel lists what is not drawn.',
    ],
    panel: [
      html('h1', {}, `Changes since ${since}`),
      note(
        `${count(files.length, 'file')}, ${count(changes.length, 'symbol')} changed (base ${base}); `,
        brokenImports.length > 0 && `${count(brokenImports.length, 'broken import')}, `,
        `${figure(reached.length)} reached, ${count(tests.length, 'test file')} to run first`,
      ),
      section('Imports of deleted files', brokenImports, (place) => [place.deleted, site(place)]),
      section('Changed', changes, changeRow),
      section('Changed files', files, ({ file, status }) => [aside(status), ...fileRow(file)], 5),
      section(
        'Uses that were not edited',
        changes.flatMap(({ name, leftBehind }) => leftBehind.map((place) => ({ name, place }))),
        ({ name, place }) => [name, site(place)],
        4,
      ),
      section(
        'Reached',
        reached.filter((one) => !isRoute(one)),
        reachedRow,
      ),
      branch.isCut && note('The walk stopped at its limit: there are more.'),
      section('Entry points', reached.filter(isRoute), reachedRow),
      section('Tests to run first', tests, ({ file, isEdited }) => [isEdited && aside('edited'), ...fileRow(file)]) ??
        note('No test reaches the changes.'),
      section('Tests that only load a changed file', branch.otherTests, fileRow, 3),
      section(
        'Generated code',
        branch.generated,
        (one) => [aside(count(one.changes, 'change')), ...fileRow(one.file)],
        3,
      ),
      section('Not analysed', branch.notAnalysed, fileRow, 3),
    ],
  };
}
