// One symbol between what uses it and what it uses. The answers come with the page: this only lays them out.
import { type Child, count, figure, html } from './dom.js';
import { groupBy, type Item, lineage, type Model, type Use } from './model.js';
import { aside, CHANGE_WORDS, link, note, section, site, symbolRow, useSite, usesPanel } from './panel.js';
import { addressOf } from './places.js';
import { type Arrow, type Box, type Scene, type Settings, toneOf } from './scene.js';

const MOST_A_SIDE = 11;

export function symbolBox(item: Item, place = `${item.path}:${item.line}`): Box {
  return {
    title: item.name,
    notes: [place],
    about: `${item.kind} ${item.name}, ${place}`,
    tone: toneOf(item),
    address: addressOf(item),
  };
}

/** The neighbours at one end of `uses`. One that both calls and is called has a box on each side. */
function side(
  subject: Box,
  uses: readonly Use[],
  end: 'from' | 'to',
  through: ReadonlySet<Use>,
): { arrows: Arrow[]; left: number } {
  const calls = uses.filter(({ kind }) => kind !== 'imports');
  const groups = [...groupBy(calls.length > 0 ? calls : uses, (use) => use[end])];
  const arrows = groups.slice(0, MOST_A_SIDE).map(([item, sites]): Arrow => {
    const [first] = sites as [Use];
    const box = symbolBox(item, end === 'from' ? `${first.file}:${first.line}` : undefined);
    const manners = sites.map((use) => (through.has(use) ? `through ${use.to.name}` : use.manner));
    const manner = [...new Set(manners)].filter(Boolean).join(' · ');
    if (manner) box.notes.push(manner);
    const [from, to] = end === 'from' ? [box, subject] : [subject, box];
    return {
      from,
      to,
      weight: sites.length,
      label: sites.length > 1 ? `×${sites.length}` : '',
      about: `${from.title} → ${to.title}: ${count(sites.length, 'use')}`,
      isDashed: sites.every((use) => use.confidence !== 'exact' || through.has(use)),
      details: () => usesPanel(from.title, to.title, sites),
    };
  });
  return { arrows, left: groups.length - arrows.length };
}

function changeNotes(model: Model, item: Item): Child[] {
  const change = model.changeOf(item);
  if (!change) return [];
  const words = `${CHANGE_WORDS[change.change]} since ${model.data.branch?.since}`;
  return [
    html('p', { class: 'change' }, html('a', { href: '#changes' }, words)),
    change.before !== undefined && note('Before:', html('code', {}, change.before)),
    section('Uses that were not edited', change.leftBehind, (place) => [site(place)], 4),
  ];
}

export function symbolScene(model: Model, item: Item, settings: Settings): Scene {
  const answer = model.answerAbout(item);
  const through = new Set(answer.through);
  const isShown = ({ from }: Use): boolean => settings.tests || item.isTest || !from.isTest;
  const all = [...answer.callers, ...answer.through];
  const [callers, inTests] = [all.filter(isShown), all.filter((use) => !isShown(use))];
  const change = model.changeOf(item);
  const subject: Box = { ...symbolBox(item), tone: 'subject', address: undefined };
  if (change) subject.notes.push(CHANGE_WORDS[change.change]);
  // A table is data, and so no callee, but it is what a reader looks for.
  const tables = answer.references.filter(({ kind }) => kind === 'table');
  const tableUses = tables.flatMap(({ incoming }) => incoming.filter(({ from }) => lineage(from).includes(item)));
  const sides = [
    side(subject, callers, 'from', through),
    side(subject, [...tableUses, ...answer.callees], 'to', new Set()),
  ];
  const arrows = sides.flatMap((one) => one.arrows);
  const left = sides.reduce((sum, one) => sum + one.left, 0);

  const signature = model.data.symbols.signature[item.row];
  const { unknownCalls, unknownUses } = answer;
  const members = item.children.filter(({ isLocal }) => !isLocal);
  const callerRow = (use: Use): Child[] => [
    link(use.from),
    through.has(use) && ` through ${use.to.name}`,
    useSite(use),
  ];
  const calleeRow = (use: Use): Child[] => [link(use.to), useSite(use)];
  return {
    boxes: [subject, ...arrows.map(({ from, to }) => (from === subject ? to : from))],
    arrows,
    direction: 'LR',
    legend: [
      'An arrow points to what is used; a dashed one is inferred, or goes through dispatch. ',
      left > 0 && `${figure(left)} more are listed in the panel.`,
    ],
    panel: [
      html('h1', {}, item.name),
      note(`${item.kind.replace('_', ' ')} ${item.path}:${item.line}`),
      Boolean(signature) && html('code', {}, signature),
      ...changeNotes(model, item),
      members.length > 1 && note(html('a', { href: addressOf(item, 'map') }, 'Map of what is inside it')),
      section('Entry points', answer.routes, symbolRow, 4),
      section('Callers', callers, callerRow, 12) ??
        note('No known caller', inTests.length > 0 && ' outside tests', '.'),
      unknownUses > 0 && note(`${count(unknownUses, 'use')} of this name could not be resolved, and may mean it.`),
      section('Overrides', answer.overrides, symbolRow, 4),
      section('Held by', answer.heldBy, symbolRow, 4),
      section('A call of it may go to', answer.dispatches, symbolRow, 4),
      section('Callees', answer.callees, calleeRow, 12),
      unknownCalls > 0 && note(`${count(unknownCalls, 'call')} in it could not be resolved.`),
      section('Types and data', answer.references, symbolRow, 4),
      section('Used in tests', inTests, callerRow, 3),
      section('Guessed callers, by name alone', answer.guessedCallers, callerRow, 3),
      section('Guessed callees, by name alone', answer.guessedCallees, calleeRow, 3),
      section('Members', members, (member) => [aside(member.kind.replace('_', ' ')), link(member)]),
    ],
  };
}
