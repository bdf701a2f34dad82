// Rows and notes that several answers share.

import type { UnresolvedReason } from '../facts/graph.js';
import { MODEL_RULE } from '../facts/tables.js';
import type { Relative } from '../query/callers.js';
import type { Hop } from '../query/flow.js';
import type { Counted } from '../query/select.js';
import { groupBy, isCallable, isData, isHolding } from '../query/symbols.js';
import type { UnknownCall, UnknownUse } from '../query/uses.js';
import type { GraphEdge, GraphSymbol } from '../store/rows.js';
import { clip, count, join, type Optional, some } from './text.js';
import type { View } from './view.js';

export const LINE_LENGTH = 110;

export const REASONS: Record<UnresolvedReason, string> = {
  'unknown-receiver': 'receiver type unknown',
  'unknown-name': 'name not bound',
  ambiguous: 'several targets fit',
  'function-value': 'calls a value',
  computed: 'computed callee',
};

/** The code of a use. Of a long line, the part around the name. */
export function codeOf({ text }: { text: string }, name: string): string {
  const at = text.length > LINE_LENGTH ? text.indexOf(name) : 0;
  return clip(at + name.length > LINE_LENGTH - 20 ? `...${text.slice(at - 30)}` : text, LINE_LENGTH);
}

export const ruleInWords = (rule: string): string => rule.replaceAll('-', ' ');

/** `exact`, `inferred: assigned value`, or `inferred: passed a Cart at src/store.ts:9`. */
export function sureness({ confidence, rule, origin }: Pick<GraphEdge, 'confidence' | 'rule' | 'origin'>): string {
  return confidence === 'exact' ? confidence : `${confidence}: ${origin ?? ruleInWords(rule)}`;
}

/** What a use is, when it is no call. */
export function manner({ kind, to }: GraphEdge): Optional {
  if (kind === 'references') return isCallable(to) && 'as a value';
  return kind === 'handles' && 'route';
}

/** Like `manner`, and tells a read of data from a write. */
export function mannerOfUse(edge: GraphEdge): Optional {
  const { kind, to, rule, access } = edge;
  if (rule === MODEL_RULE) return 'its model';
  return (isData(to) || to.kind === 'table') && (kind === 'references' || access) ? (access ?? 'read') : manner(edge);
}

/** The name of the symbol in which a use stands. */
export function userName(symbol: GraphSymbol): string {
  return symbol.kind === 'file' ? '(top level)' : symbol.qualifiedName;
}

/** `Cart.total(tax: Rate): Money` */
export function declaration({ kind, qualifiedName, name, signature }: GraphSymbol): string {
  const rest = signature.startsWith(name) ? signature.slice(name.length) : signature && ` ${signature}`;
  return qualifiedName + (rest.trim() === kind ? '' : clip(rest, LINE_LENGTH));
}

export function symbolRow(view: View, { symbol, uses }: Counted): string {
  const what =
    symbol.kind === 'file' ? `file, ${count(symbol.home.lines, 'line')}` : `${symbol.kind} ${declaration(symbol)}`;
  return join([view.at(symbol), what, symbol.kind !== 'route' && count(uses, 'use')], '  ');
}

/** `Cart.total (src/cart.ts:41)` */
export function subject(view: View, [symbol, ...overloads]: readonly GraphSymbol[]): string {
  if (!symbol || symbol.kind === 'file') return symbol?.file ?? '';
  const others = overloads.length > 0 && `and overloads at ${some(overloads, 40, ({ line }) => String(line))}`;
  return `${symbol.qualifiedName} (${join([view.at(symbol), others], ' ')})`;
}

/** `Label: a file:1, b file:2, +3` */
export function symbolsNote(view: View, label: string, symbols: readonly GraphSymbol[], room = 300): Optional {
  return symbols.length > 0 && `${label}: ${some(symbols, view.room(room), (symbol) => view.named(symbol))}`;
}

export function passedOverNote(view: View, symbols: readonly GraphSymbol[]): Optional {
  return symbolsNote(view, 'Same name, not this one', symbols, 200);
}

export function relativesNote(view: View, label: string, relatives: readonly Relative[]): Optional {
  const groups = [...groupBy(relatives, ({ relation }) => relation)].map(
    ([relation, group]) => `${relation} ${some(group, view.room(300), ({ symbol }) => view.named(symbol))}`,
  );
  return groups.length > 0 && `${label}: ${groups.join('; ')}`;
}

/** `src/a.ts:3,9, src/b.ts:4` */
export function placesOf(view: View, places: readonly { file: string; line: number }[], room: number): string {
  if (view.options.anchors) return some(places, view.room(room), (place) => view.at(place));
  const files = [...groupBy(places, ({ file }) => file)];
  return some(files, view.room(room), ([file, group]) => `${file}:${some(group, 40, ({ line }) => String(line), ',')}`);
}

export function unknownRow(view: View, label: string, site: UnknownUse): string {
  return `${label}${view.at(site)}  ${userName(site.from)}  ${codeOf(site, site.name)}  ${REASONS[site.reason]}`;
}

/** `src/ship.ts:47 book (guesses: Post.book, Courier.book)` */
export function unknownCall(view: View, call: UnknownCall): string {
  const guesses = some(call.guesses, 60, (symbol) => symbol.qualifiedName);
  const what = call.name || clip(call.text, 60);
  return `${view.at(call)} ${what} (${guesses ? `guess: ${guesses}` : REASONS[call.reason]})`;
}

/** Those that could be code of this repository come first. A name that nothing here bears is only named. */
export function unknownCallsNote(view: View, calls: readonly UnknownCall[], room = 400): Optional {
  const isOpen = (call: UnknownCall): boolean =>
    call.reason === 'computed' || call.reason === 'function-value' || call.guesses.length > 0;
  const open = [...groupBy(calls.filter(isOpen), (call) => call.name || call.line).values()].flatMap((group) =>
    group.slice(0, 1),
  );
  const foreign = [...new Set(calls.filter((call) => !isOpen(call)).map((call) => call.name))];
  const parts = [
    some(open, view.room(room), (call) => unknownCall(view, call)),
    foreign.length > 0 && `no symbol here is named ${some(foreign, view.room(100), (name) => name)}`,
  ];
  return calls.length > 0 && `Unresolved: ${join(parts, '; ')}`;
}

/** `exact`, or `inferred: 1 of 2 implementations`. */
export function hopSureness(hop: Hop): string {
  if (hop.kind !== 'dispatches' || hop.origin) return sureness(hop);
  const choices = hop.alternatives.length + 1;
  if (hop.isOverride) return choices > 1 ? `inferred: 1 of ${choices} overrides` : 'inferred: an override';
  const what = isHolding(hop) ? 'function it holds' : 'implementation';
  return choices > 1
    ? `inferred: 1 of ${choices} ${isHolding(hop) ? 'functions it holds' : 'implementations'}`
    : `inferred: the one ${what}`;
}

/** `Constants: MAX_RETRY = 3 (src/config.ts:4)` */
export function constantsNote(view: View, constants: readonly GraphSymbol[]): Optional {
  const show = (symbol: GraphSymbol): string => `${clip(symbol.signature, 80)} (${view.at(symbol)})`;
  return constants.length > 0 && `Constants: ${some(constants, view.room(400), show)}`;
}
