// Answers as Mermaid flowcharts, small enough to read in a pull request. An arrow points to what is used.

import type { BranchResult } from '../query/branch.js';
import type { CalleesResult } from '../query/callees.js';
import type { CallersResult } from '../query/callers.js';
import type { Dependent, ImpactResult } from '../query/impact.js';
import type { FlowsResult } from '../query/main-flows.js';
import type { OutsideUses } from '../query/outside-uses.js';
import type { TraceResult } from '../query/trace.js';
import type { GraphEdge, GraphSymbol } from '../store/rows.js';
import type { Arrow, Box, Chart } from './flowchart.js';
import { count, join, some } from './text.js';
import type { View } from './view.js';

function boxOf(symbol: GraphSymbol, isSubject = false): Box {
  const place = `${symbol.file}:${symbol.line}`;
  const lines = symbol.kind === 'file' ? [symbol.file] : [symbol.qualifiedName, place];
  return { key: symbol.id, lines, isSubject, isEntry: symbol.kind === 'route' };
}

function arrowOf({ from, to, kind, confidence }: GraphEdge): Arrow {
  const sureness = kind === 'dispatches' ? 'inferred' : confidence;
  return { from: boxOf(from), to: boxOf(to), confidence: sureness, label: kind === 'calls' ? '' : kind };
}

function dependentArrow({ symbol, through, confidence }: Dependent, to: Box): Arrow {
  return { from: boxOf(symbol), to, confidence, label: through ? `through ${through.qualifiedName}` : '' };
}

function testsBox(files: readonly string[]): Box {
  const more = files.length > 3 ? [`+${files.length - 3}`] : [];
  return { key: '\0tests', lines: [count(files.length, 'test file'), ...files.slice(0, 3), ...more], isEntry: true };
}

function outsideChart({ name, uses }: OutsideUses): Chart {
  const subject = { key: `\0${name}`, lines: [name], isSubject: true };
  const users = uses.flatMap(({ from, kind, isTest }) => (from && kind !== 'import' && !isTest ? [from] : []));
  return {
    title: `callers ${name}`,
    boxes: [subject],
    arrows: users.map((from) => ({ from: boxOf(from), to: subject })),
    notes: [],
  };
}

export function callersChart(result: CallersResult | OutsideUses, view: View): Chart {
  if ('of' in result) return outsideChart(result);
  const { symbols, uses, through, possible, relatives } = result;
  const subject = boxOf(symbols[0], true);
  const isShown = ({ from }: { from: GraphSymbol }): boolean =>
    !from.isTest || symbols[0].isTest || view.includes('tests');
  const sites = uses.filter(({ kind }) => kind !== 'imports' || symbols[0].kind === 'file');
  const hidden = [...sites, ...through].filter((use) => !isShown(use)).length;
  const guessed = view.includes('guesses') ? possible.filter(({ isTest }) => !isTest || view.includes('tests')) : [];
  const overrides = relatives.flatMap(({ relation, symbol }) => (relation === 'overridden by' ? [symbol] : []));
  const dispatched = through.filter(isShown);
  const bases = relatives.filter(({ symbol }) => dispatched.some(({ to }) => to === symbol));
  return {
    title: `callers ${symbols[0].qualifiedName}`,
    boxes: [subject],
    arrows: [
      ...sites.filter(isShown).map((use) => ({ ...arrowOf(use), to: subject })),
      ...bases.map(
        ({ symbol }): Arrow => ({
          from: boxOf(symbol),
          to: subject,
          confidence: 'inferred',
          label: overrides.includes(symbol) ? 'overrides' : 'dispatches',
        }),
      ),
      ...dispatched.map(arrowOf),
      ...guessed.map(
        ({ from, file }): Arrow => ({
          from: from ? boxOf(from) : { key: file, lines: [file] },
          to: subject,
          confidence: 'guess',
        }),
      ),
    ],
    notes: [
      hidden > 0 && `Not drawn: ${count(hidden, 'use')} in tests${view.hint('tests')}`,
      possible.length > 0 &&
        !view.includes('guesses') &&
        `Not drawn: ${count(possible.length, 'possible use')}${view.hint('guesses')}`,
    ],
  };
}

export function calleesChart({ symbols, calls, dispatches, unresolved }: CalleesResult, view: View): Chart {
  const subject = boxOf(symbols[0], true);
  const guessed = view.includes('guesses') ? unresolved.flatMap(({ guesses }) => guesses) : [];
  return {
    title: `callees ${symbols[0].qualifiedName}`,
    boxes: [subject],
    arrows: [
      ...calls.map((call) => ({ ...arrowOf(call), from: subject })),
      ...dispatches.map((to): Arrow => ({ from: subject, to: boxOf(to), confidence: 'inferred', label: 'dispatches' })),
      ...guessed.map((to): Arrow => ({ from: subject, to: boxOf(to), confidence: 'guess' })),
    ],
    notes: [unresolved.length > 0 && `${count(unresolved.length, 'call')} with an unknown target`],
  };
}

/** Nearest first, but a route and the way to it before the rest, since a cut keeps the first. */
function routesFirst({ dependents, routes }: ImpactResult): Dependent[] {
  const bySymbol = new Map([...dependents, ...routes].map((dependent) => [dependent.symbol, dependent]));
  const wayTo = (dependent?: Dependent): Dependent[] =>
    dependent ? [...wayTo(bySymbol.get(dependent.uses)), dependent] : [];
  const rest = [...dependents, ...routes].sort((a, b) => a.depth - b.depth);
  return [...new Set([...routes.slice(0, 3).flatMap(wayTo), ...rest])];
}

function symbolImpactChart(result: ImpactResult, view: View): Chart {
  const { symbols, tests, depth, guessesNotFollowed } = result;
  const subject = boxOf(symbols[0], true);
  const all = routesFirst(result);
  const reached = new Set(all.map(({ symbol }) => symbol));
  // The members of a changed type, and the symbols of a changed file, are drawn as that type or file.
  const usedBy = ({ uses, depth: at }: Dependent): Box => (at === 1 && !reached.has(uses) ? subject : boxOf(uses));
  const tested: Arrow[] =
    tests.length > 0 ? [{ from: testsBox(tests.map(({ file }) => file)), to: subject, label: 'reach' }] : [];
  return {
    title: `impact ${symbols[0].qualifiedName}, to depth ${depth}`,
    boxes: [subject],
    arrows: [...tested, ...all.map((dependent) => dependentArrow(dependent, usedBy(dependent)))],
    notes: [
      result.isCut && 'The walk stopped at its limit',
      result.since !== undefined && `Only files changed since ${result.since}`,
      tests.length === 0 && 'No test reaches it',
      result.isPublic && 'Public API: callers outside the repository are unknown',
      guessesNotFollowed > 0 && `Not followed: ${count(guessesNotFollowed, 'possible use')}${view.hint('guesses')}`,
    ],
  };
}

/** Each walk costs, and no chart has room for more changes than this. */
const MOST_CHANGES = 20;

function branchChart({ since, changes, runFirst, notAnalysed }: BranchResult): Chart {
  const shown = changes.slice(0, MOST_CHANGES).map((change): { box: Box; arrows: Arrow[] } => {
    if (change.change === 'removed') {
      const { qualifiedName, file, stillNamed } = change;
      const box = { key: `\0${file}#${qualifiedName}`, lines: [qualifiedName, file, 'removed'], isSubject: true };
      const places = stillNamed.map((site) => `${site.file}:${site.line}`);
      return { box, arrows: places.map((key) => ({ from: { key, lines: [key] }, to: box, label: 'still names' })) };
    }
    const box = boxOf(change.symbol, true);
    box.lines.push(change.change === 'added' ? 'added' : `${change.change} changed`);
    const direct = change.dependents.map((dependent) => dependentArrow(dependent, box));
    const routes = change.routes.map((route): Arrow => ({ from: boxOf(route), to: box, label: 'reaches' }));
    return { box, arrows: [...direct, ...routes] };
  });
  // In turns, so that one much-used symbol does not take all the room.
  const turns = shown.flatMap(({ arrows }) => arrows.map((arrow, turn) => ({ arrow, turn })));
  return {
    title: `impact since ${since}: ${count(changes.length, 'symbol')} changed`,
    boxes: [
      ...(runFirst.length > 0 ? [testsBox(runFirst.map(({ file }) => file))] : []),
      ...shown.map(({ box }) => box),
    ],
    arrows: turns.sort((a, b) => a.turn - b.turn).map(({ arrow }) => arrow),
    notes: [
      changes.length > shown.length && `Not drawn: ${count(changes.length - shown.length, 'change')}`,
      notAnalysed.length > 0 && `Not analysed: ${some(notAnalysed, 60, (path) => path)}`,
    ],
  };
}

export function impactChart(result: ImpactResult | BranchResult, view: View): Chart {
  return 'changes' in result ? branchChart(result) : symbolImpactChart(result, view);
}

export function traceChart(result: TraceResult | FlowsResult): Chart {
  const [from] = result.from;
  if ('steps' in result) {
    const lesser = result.steps.reduce((sum, step) => sum + step.more, result.more);
    return {
      title: `trace ${from.qualifiedName}: its main flows`,
      boxes: [boxOf(from, true)],
      arrows: [
        ...result.steps.map(({ hop }) => hop),
        ...result.effects.flatMap(({ edge }) => (edge?.to.kind === 'table' ? [edge] : [])),
      ].map(arrowOf),
      notes: [
        lesser > 0 && `Not drawn: ${count(lesser, 'lesser callee')}`,
        result.unresolved.length > 0 && `${count(result.unresolved.length, 'call')} with an unknown target`,
      ],
    };
  }
  const { to, paths, broken } = result;
  const hops = paths[0]?.hops ?? [];
  const stop = broken?.gaps[0]?.site ?? broken?.stops[0];
  return {
    title: `trace ${from.qualifiedName} to ${to[0].qualifiedName}: ${broken ? 'no path found' : count(paths.length, 'path')}`,
    boxes: [boxOf(hops[0]?.from ?? from, true), boxOf(hops.at(-1)?.to ?? to[0], true)],
    arrows: paths.flatMap((path) => path.hops.map(arrowOf)),
    notes: [
      broken?.isCut && 'The search stopped at its limit',
      stop &&
        join(
          [
            `Stops at ${stop.file}:${stop.line}, target unknown`,
            broken?.gaps[0] && `guess: ${broken.gaps[0].guess.qualifiedName}`,
          ],
          '; ',
        ),
      broken?.hasReversePath && 'There is a path the other way round',
    ],
  };
}
