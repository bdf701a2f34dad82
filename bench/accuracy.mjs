#!/usr/bin/env node
// Precision/recall of call edges against each language's compiler. In brackets, any overload of the target is right.
// Usage, after a build: [PEER=EXECUTABLE] accuracy.mjs CHECKOUT...
import { CALL_KINDS, callsByLine, isAmong, nameOf, printRow, share, trueCalls } from './lib/data.mjs';
import { TOOLS } from './lib/tools.mjs';

function judge(calls, { symbols, edges }) {
  const callsAt = callsByLine(calls);
  // The peer anchors JSX edges at the calling component, so those may match any call inside it.
  const callsIn = (caller) =>
    calls.filter(({ file, line }) => file === caller?.file && line >= caller.line && line <= caller.endLine);
  const qualifiedAt = new Map([...symbols.values()].map((s) => [`${s.file}:${s.line}:${s.name}`, s.qualifiedName]));
  const isTarget = (call, symbol) => isAmong(call.targets, symbol);
  const isOverload = (call, { file, name, qualifiedName }) =>
    call.targets.some(([path, line]) => path === file && qualifiedAt.get(`${file}:${line}:${name}`) === qualifiedName);
  const wanted = calls.filter(({ targets }) => targets.length > 0).length;

  function score(chosen, isRight) {
    const found = new Set();
    let [right, wrong] = [0, 0];
    for (const edge of new Map(chosen.map((e) => [`${e.file}:${e.line}>${e.to}`, e])).values()) {
      const target = symbols.get(edge.to);
      const near = edge.anywhereInCaller ? callsIn(symbols.get(edge.from)) : callsAt(edge);
      const hits = near.filter((call) => isRight(call, target));
      const named = callsAt(edge).filter(({ name }) => name === target.name);
      for (const call of hits) found.add(call);
      if (hits.length > 0) right++;
      else if (named.length > 0 && !named.some(({ also }) => isAmong(also, target))) wrong++;
    }
    return `${share(right, right + wrong).toFixed(3)}/${share(found.size, wanted).toFixed(3)}`;
  }

  // A guess is shown as a guess, so it earns no recall and costs no precision.
  const asserted = edges.filter((e) => CALL_KINDS.has(e.kind) && symbols.has(e.to) && e.confidence !== 'guess');
  const sure = asserted.filter(({ confidence }) => confidence === 'exact' || confidence === 'sure');
  return [asserted, sure].map((chosen) => `${score(chosen, isTarget)} (${score(chosen, isOverload)})`);
}

printRow('Repository', ...TOOLS.toReversed().flatMap(({ name }) => [`${name}, all edges`, `${name}, sure edges`]));
for (const checkout of process.argv.slice(2)) {
  const calls = trueCalls(checkout);
  const cells = TOOLS.map((tool) => {
    tool.index(checkout);
    return judge(calls, tool.graph(checkout));
  });
  printRow(nameOf(checkout), ...cells.reverse().flat());
}
