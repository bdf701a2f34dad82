// The tree of what a symbol or a route sets off.
import { SymbolFlag } from '../facts/graph.js';
import { EFFECT_KINDS, type Effect } from '../query/effects.js';
import type { FlowStep, FlowsResult } from '../query/main-flows.js';
import { groupBy } from '../query/symbols.js';
import type { GraphSymbol, Site } from '../store/rows.js';
import { hopSureness, passedOverNote, subject, unknownCallsNote } from './rows.js';
import { clip, count, join, some } from './text.js';
import type { View } from './view.js';

const VERBS: Record<Effect['kind'], string> = {
  write: 'writes',
  job: 'enqueues',
  mail: 'mails',
  request: 'requests by',
  read: 'reads',
};

interface Row {
  site: Site;
  depth: number;
  text: string;
}

/** `writes table:orders, table:items; enqueues ShipJob.run` */
function summary(effects: readonly Effect[], room: number): string {
  const parts = EFFECT_KINDS.map((kind) => {
    const names = [...new Set(effects.filter((effect) => effect.kind === kind).map(({ name }) => name))];
    return names.length > 0 && `${VERBS[kind]} ${some(names, room, (name) => name)}`;
  });
  return join(parts, '; ');
}

function rowsOf({ steps, effects }: FlowsResult): Row[] {
  const stepsFrom = groupBy(steps, ({ hop }) => hop.from);
  // A job or a mail is a step already.
  const effectsIn = groupBy(
    effects.filter(({ edge }) => edge?.kind !== 'bridges'),
    ({ from }) => from,
  );
  /** A declaration without a body shares its row with the one implementation that is shown. */
  const through = (step: FlowStep): FlowStep[] => {
    const [next, ...others] = stepsFrom.get(step.hop.to) ?? [];
    const isBare = step.hop.to.flags & SymbolFlag.Abstract;
    return next && isBare && others.length === 0 ? [step, ...through(next)] : [step];
  };
  const stepRows = (step: FlowStep, depth: number): Row[] => {
    const chain = through(step);
    const { hop, more } = chain.at(-1) ?? step;
    const isLast = (chain.length > 1 || hop.to.flags & SymbolFlag.Abstract) && !stepsFrom.has(hop.to);
    // A mapper's statement bears its method's name and no more.
    const names = chain
      .map((one) => one.hop.to.qualifiedName)
      .filter((name, at) => at === 0 || name !== step.hop.to.name);
    const weakest = chain.find((one) => one.hop.confidence !== 'exact')?.hop;
    const isSole = weakest?.kind === 'dispatches' && weakest.alternatives.length === 0 && chain.length > 1;
    const text = join(
      [
        `-> ${names.join(' -> ')}${more > 0 ? ` (+${more})` : ''}`,
        isLast && summary(effectsIn.get(hop.to) ?? [], 200),
        isSole ? 'inferred' : hopSureness(weakest ?? hop),
        step.hop.guard && `[${clip(step.hop.guard.text, 60)}]`,
      ],
      '  ',
    );
    return [{ site: step.hop, depth, text }, ...(isLast ? [] : within(hop.to, depth + 1))];
  };
  const within = (symbol: GraphSymbol, depth: number): Row[] => {
    const lines = [...groupBy(effectsIn.get(symbol) ?? [], ({ line }) => line).values()];
    const own = lines.map((group): Row[] => [{ site: group[0] as Effect, depth, text: summary(group, 200) }]);
    const groups = [...(stepsFrom.get(symbol) ?? []).map((step) => stepRows(step, depth)), ...own];
    return (own.length > 0 ? groups.sort(([a], [b]) => (a?.site.line ?? 0) - (b?.site.line ?? 0)) : groups).flat();
  };
  const reached = new Set(steps.map(({ hop }) => hop.to));
  const starts = new Set([...stepsFrom.keys(), ...effectsIn.keys()].filter((symbol) => !reached.has(symbol)));
  return [...starts].flatMap((symbol) => within(symbol, 0));
}

/** A path is given whole once. After that its last part will do, or nothing if the row above has it. */
function anchorOf(row: Row, rows: readonly Row[], view: View): string {
  const { file, line } = row.site;
  const above = rows.slice(0, rows.indexOf(row)).map(({ site }) => site.file);
  if (view.options.anchors || !above.includes(file)) return view.at(row.site);
  if (above.at(-1) === file) return `:${line}`;
  const name = file.slice(file.lastIndexOf('/') + 1);
  const isShared = rows.some(({ site }) => site.file !== file && `/${site.file}`.endsWith(`/${name}`));
  return isShared ? view.at(row.site) : `${name}:${line}`;
}

export function renderFlows(result: FlowsResult, view: View): string {
  const { from, steps, effects, furtherEffects, more, unresolved, passedOver } = result;
  const rows = rowsOf(result);
  const show = (row: Row): string => `${' '.repeat(row.depth)}${anchorOf(row, rows, view)}  ${row.text}`;
  const changes = effects.filter(({ kind }) => kind !== 'read');
  const plain =
    steps.length > 0 ? `its main flows, ${count(steps.length, 'step')}` : 'no known call into this repository';
  const isCut = more > 0 || steps.some((step) => step.more > 0);
  return view.list({
    head: `trace ${subject(view, from)}: ${summary(changes.length > 0 ? changes : effects, 240) || plain}`,
    rows,
    show,
    noun: 'step',
    isUnpaged: true,
    budget: 7000,
    notes: [
      furtherEffects.length > 0 &&
        `Further off, traced if named as the end: ${summary(furtherEffects, view.room(160))}`,
      isCut &&
        `Left out: getters, setters, and lesser callees (counted in brackets${more > 0 ? `; ${more} direct` : ''})`,
      unknownCallsNote(view, unresolved, 250),
      passedOverNote(view, passedOver),
    ],
  });
}
