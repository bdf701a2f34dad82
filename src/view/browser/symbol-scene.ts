// One symbol between what uses it and what it uses.
import { type Child, count, figure, html } from './dom.js';
import { groupBy, type Item, type Model, type Use, within } from './model.js';
import { aside, callsFirst, link, note, section, site, useSite, usesPanel } from './panel.js';
import { addressOf } from './places.js';
import type { Arrow, Box, Scene, Settings } from './scene.js';

const MOST_A_SIDE = 11;
const ROUTE_DEPTH = 6;

export function symbolBox(item: Item, place = `${item.path}:${item.line}`): Box {
  const tone = item.kind === 'route' ? 'route' : item.isTest ? 'test' : item.kind === 'file' ? 'file' : 'symbol';
  return {
    title: item.name,
    notes: [place],
    about: `${item.kind} ${item.name}, ${place}`,
    tone,
    address: addressOf(item),
  };
}

/** The routes from which calls lead to these symbols, nearest first. */
function routesInto(start: readonly Item[]): Item[] {
  const seen = new Set(start);
  let level = start;
  for (let depth = 0; depth < ROUTE_DEPTH; depth++) {
    const next: Item[] = [];
    for (const { from, kind, confidence } of level.flatMap(({ incoming }) => incoming)) {
      if (seen.has(from) || from.isTest || kind === 'imports' || confidence === 'guess') continue;
      seen.add(from);
      if (from.kind !== 'file') next.push(from);
    }
    level = next;
  }
  return [...seen].slice(start.length).filter(({ kind }) => kind === 'route');
}

/** The neighbours at one end of `uses`. One that both calls and is called has a box on each side. */
function side(subject: Box, uses: readonly Use[], end: 'from' | 'to'): { arrows: Arrow[]; left: number } {
  const calls = uses.filter(({ kind }) => kind !== 'imports');
  const groups = [...groupBy(calls.length > 0 ? calls : uses, (use) => use[end])];
  const arrows = groups.slice(0, MOST_A_SIDE).map(([item, sites]): Arrow => {
    const [first] = sites as [Use];
    const box = symbolBox(item, end === 'from' ? `${first.file}:${first.line}` : undefined);
    if (first.kind !== 'calls') box.notes = [`${box.notes[0]} · ${first.kind}`];
    const [from, to] = end === 'from' ? [box, subject] : [subject, box];
    return {
      from,
      to,
      weight: sites.length,
      label: sites.length > 1 ? `×${sites.length}` : '',
      about: `${from.title} → ${to.title}: ${count(sites.length, 'use')}`,
      isDashed: sites.every(({ confidence, kind }) => confidence !== 'exact' || kind === 'dispatches'),
      details: () => usesPanel(from.title, to.title, sites),
    };
  });
  return { arrows, left: groups.length - arrows.length };
}

export function symbolScene({ data }: Model, item: Item, settings: Settings): Scene {
  const parts = within(item);
  const inside = new Set(parts);
  const isRecursive = ({ from, to }: Use): boolean => from === item && to === item;
  const incoming = callsFirst(
    parts.flatMap((part) => part.incoming).filter((use) => !inside.has(use.from) || isRecursive(use)),
  );
  const outgoing = callsFirst(
    parts
      .flatMap((part) => part.outgoing)
      .filter((use) => !inside.has(use.to) || (use.to.isLocal && use.from === item)),
  );
  const isSure = ({ confidence }: Use): boolean => confidence !== 'guess';
  const isShown = ({ from, to }: Use): boolean => settings.tests || item.isTest || !(from.isTest || to.isTest);
  const [callers, callees] = [incoming, outgoing].map((uses) => uses.filter(isSure).filter(isShown)) as [Use[], Use[]];
  const inTests = incoming.filter((use) => isSure(use) && !isShown(use));
  const subject: Box = { ...symbolBox(item), tone: 'subject', address: undefined };
  const sides = [side(subject, callers, 'from'), side(subject, callees, 'to')];
  const arrows = sides.flatMap((one) => one.arrows);
  const left = sides.reduce((sum, one) => sum + one.left, 0);

  const { signature, unknownCalls, unknownUses } = data.symbols;
  const unknownOut = parts.reduce((sum, { row }) => sum + (unknownCalls[row] ?? 0), 0);
  const unknownIn = unknownUses[item.row] ?? 0;
  const members = item.children.filter(({ isLocal }) => !isLocal);
  const callerRow = (use: Use): Child[] => [link(use.from), use.to !== item && ` → ${use.to.name}`, useSite(use)];
  const calleeRow = (use: Use): Child[] => [link(use.to), useSite(use)];
  return {
    boxes: [subject, ...arrows.map(({ from, to }) => (from === subject ? to : from))],
    arrows,
    direction: 'LR',
    legend: [
      'An arrow points to what is used; a dashed one is inferred. ',
      left > 0 && `${figure(left)} more are listed in the panel.`,
    ],
    panel: [
      html('h1', {}, item.name),
      note(`${item.kind.replace('_', ' ')} ${item.path}:${item.line}`),
      Boolean(signature[item.row]) && html('code', {}, signature[item.row]),
      members.length > 1 && note(html('a', { href: addressOf(item, 'map') }, 'Map of what is inside it')),
      section(
        'Entry points',
        routesInto(parts),
        (route) => [link(route), site({ file: route.path, line: route.line })],
        4,
      ),
      section('Callers', callers, callerRow, 12) ??
        note('No known caller', inTests.length > 0 && ' outside tests', '.'),
      unknownIn > 0 && note(`${count(unknownIn, 'call')} of this name could not be resolved, and may mean it.`),
      section('Callees', callees, calleeRow, 12),
      unknownOut > 0 && note(`${count(unknownOut, 'call')} in it could not be resolved.`),
      section('Used in tests', inTests, callerRow, 3),
      section(
        'Guessed callers, by name alone',
        incoming.filter((use) => !isSure(use)),
        callerRow,
        3,
      ),
      section(
        'Guessed callees, by name alone',
        outgoing.filter((use) => !isSure(use)),
        calleeRow,
        3,
      ),
      section('Members', members, (member) => [aside(member.kind.replace('_', ' ')), link(member)]),
    ],
  };
}
