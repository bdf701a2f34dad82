// Senders and receivers meet on a key.
import { type ComposedSymbol, type Composition, UNKNOWN_PART } from '../../facts/fragments.js';
import type { EdgeKind } from '../../facts/graph.js';
import { addTo, type FragmentIndex, type Located } from './fragment-index.js';

type Receiver = number | ComposedSymbol;

/** An event with more listeners than this says little about any of them. */
const MOST_RECEIVERS = 200;

export function composeChannels(index: FragmentIndex, { symbols, edges }: Composition): void {
  const receivers = new Map<string, Receiver[]>();
  const relays = new Map<string, string[]>();
  for (const { channel, targets } of index.all('receive'))
    for (const target of targets) addTo(receivers, index.settle(channel), target);
  for (const { channel, onward } of index.all('relay')) addTo(relays, index.settle(channel), index.settle(onward));
  for (const { file, name, owner, channel, calls, line, column } of index.all('function')) {
    const from: ComposedSymbol = { file, kind: 'function', name, qualifiedName: `${owner}.${name}`, line, column };
    symbols.push(from);
    addTo(receivers, channel, from);
    for (const to of new Set(calls))
      edges.push({ file, kind: 'bridges', from, to, line, column, rule: 'runs-for-function' });
  }

  const receiversOf = (channel: string): Receiver[] => {
    const reached = new Set([index.settle(channel)]);
    const found: Receiver[] = [];
    for (const key of reached) {
      if (key.includes(UNKNOWN_PART)) continue;
      found.push(...(receivers.get(key) ?? []).slice(0, MOST_RECEIVERS + 1));
      for (const onward of relays.get(key) ?? []) reached.add(onward);
    }
    return found;
  };
  const link = (sender: Located<'send' | 'link'>, kind: EdgeKind, targets: readonly Receiver[]): void => {
    const { file, from, line, column, rule } = sender;
    for (const to of targets.length <= MOST_RECEIVERS ? new Set(targets) : [])
      if (to !== from) edges.push({ file, kind, from, to, line, column, rule });
  };
  for (const sender of index.all('send')) link(sender, sender.edge ?? 'bridges', sender.channels.flatMap(receiversOf));
  for (const sender of index.all('link')) link(sender, sender.edge ?? 'bridges', sender.targets);
}
