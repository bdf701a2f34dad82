// Every file below test/cases is a test: adding a case needs no code.
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { MODEL_RULE } from '../src/facts/tables.js';
import { allEdges, allSymbols } from '../src/query/whole-graph.js';
import { askNow } from '../src/questions/ask-now.js';
import { createIndex } from '../src/sync/open.js';
import { loadCases, type Mark } from './support/marker-case.js';
import { misclassed } from './support/occurrence-audit.js';
import { unrecordedReads } from './support/read-audit.js';

const CALLS = new Set(['calls', 'instantiates', 'renders']);
const FLOWS = new Set([...CALLS, 'dispatches', 'handles', 'bridges']);
const PARAMETER =
  /\((?![\w-]+\))(?:[^()]|\([^()]*\))*\)|\{(?:[^{}]|\{[^{}]*\})*\}|<[^>]*>|\[+[^\]]*\]+|[:$]\w+|\.?\*\w*/g;

/** A route's name without what frameworks spell differently. */
function routeKey(name: string) {
  const [method, ...rest] = name.split(' ');
  const path = rest
    .join(' ')
    .replace(PARAMETER, ':')
    .replace(/:[:+]+/g, ':')
    .replace(/\\[AZz]\b|[\\^$?]/g, '');
  return `${method === 'PAGE' ? 'ANY' : method} /${path.split('/').filter(Boolean).join('/')}`;
}

async function graphOf(files: Record<string, string>) {
  const root = mkdtempSync(join(tmpdir(), 'case-'));
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), text);
  }
  const index = createIndex(root);
  try {
    await index.sync();
    return askNow(index, (graph) => ({
      symbols: [...allSymbols(graph)],
      edges: [...allEdges(graph)].filter((edge) => edge.confidence !== 'guess'),
      unresolved: [...graph.reader.files()].flatMap((file) => graph.reader.unresolvedIn(file)),
      misclassed: misclassed(graph),
      faults: [...graph.reader.files()].filter((file) => /fail/.test(file.reason ?? '')).map((file) => file.reason),
    }));
  } finally {
    index.close();
    rmSync(root, { recursive: true, force: true });
  }
}

test.each(loadCases().map((found) => [found.name, found] as const))('%s', async (_, { files, marks }) => {
  const { symbols, edges, unresolved, faults, misclassed } = await graphOf(files);
  const at = (mark: Mark) => (item: { file: string; line: number }) =>
    item.file === mark.file && item.line === mark.line;
  const declaredAt = (mark: Mark) =>
    symbols
      .filter(at(mark))
      .filter(({ kind }) => kind !== 'file' && kind !== 'route' && kind !== 'table')
      .map(({ id }) => id);
  const labelled = ({ value }: Mark) => {
    const definition = marks.find((mark) => mark.kind === 'def' && mark.value === value);
    if (!definition) throw new Error(`the case has no @def:${value}`);
    return declaredAt(definition);
  };
  const links = (mark: Mark) => edges.filter(at(mark)).filter((edge) => labelled(mark).includes(edge.to.id));
  const calls = (mark: Mark) => links(mark).filter((edge) => CALLS.has(edge.kind));
  const givenUp = (mark: Mark) => {
    const names = symbols.filter(({ id }) => labelled(mark).includes(id)).map(({ name }) => name);
    return unresolved.filter(at(mark)).filter(({ name }) => names.includes(name));
  };
  const isExpected = (mark: Mark, name: string) =>
    marks.filter(at(mark)).some(({ kind, value }) => kind === 'unresolved' && value === name);
  const tableMarks = edges
    .filter(({ to }) => to.kind === 'table')
    .map(({ file, line, rule, access, to }) => {
      const kind = rule === MODEL_RULE ? 'maps' : access ? 'writes' : 'reads';
      return { file, line, kind, value: to.name };
    });
  const isAmong = (others: Mark[]) => (mark: Mark) =>
    others.filter(at(mark)).some(({ kind, value }) => kind === mark.kind && value === mark.value);
  const holds: Record<string, (mark: Mark) => boolean> = {
    def: (mark) => declaredAt(mark).length > 0,
    calls: (mark) => calls(mark).some((edge) => edge.confidence === 'exact'),
    inferred: (mark) => calls(mark).length > 0 && calls(mark).every((edge) => edge.confidence === 'inferred'),
    refs: (mark) => links(mark).length > 0,
    // A site that was given up avoids every decoy, so the case must say that it expects that.
    never: (mark) => links(mark).length === 0 && !givenUp(mark).some(({ name }) => !isExpected(mark, name)),
    external: (mark) =>
      files[mark.file].split('\n')[mark.line - 1].includes(mark.value) &&
      !edges.filter(at(mark)).some((edge) => edge.to.name === mark.value) &&
      !unresolved.filter(at(mark)).some((site) => site.name === mark.value),
    unresolved: (mark) => unresolved.filter(at(mark)).some((site) => site.name === mark.value),
    reads: isAmong(tableMarks),
    writes: isAmong(tableMarks),
    maps: isAmong(tableMarks),
    reaches(mark) {
      const seen = new Set(declaredAt(mark));
      for (let hop = 0; hop < 4; hop++) {
        for (const edge of edges.filter(({ from, kind }) => seen.has(from.id) && FLOWS.has(kind))) seen.add(edge.to.id);
      }
      return labelled(mark).some((id) => seen.has(id));
    },
    route(mark) {
      // A route whose handler is a block leads to what the block calls.
      const isInline = (route) => !edges.some(({ kind, from }) => kind === 'handles' && from.id === route.id);
      const handled = edges
        .filter((edge) => declaredAt(mark).includes(edge.to.id))
        .filter(({ kind, rule, from }) => kind === 'handles' || (rule === 'runs-for-route' && isInline(from)));
      const bound = handled.map((edge) => routeKey(edge.from.name));
      const wanted = marks
        .filter(at(mark))
        .filter(({ kind }) => kind === 'route')
        .map(({ value }) => routeKey(value));
      const [method] = routeKey(mark.value).split(' ');
      return (
        bound.includes(routeKey(mark.value)) &&
        bound.every((key) => !key.startsWith(`${method} `) || wanted.includes(key))
      );
    },
  };
  expect([...faults, ...misclassed]).toEqual([]);
  expect(marks.length).toBeGreaterThan(0);
  expect(
    marks
      .filter((mark) => !holds[mark.kind](mark))
      .map(({ file, line, kind, value }) => `${file}:${line} @${kind}:${value}`),
  ).toEqual([]);
  // A case that marks one use of a table marks them all.
  if (marks.some(({ kind }) => kind === 'reads' || kind === 'writes'))
    expect(tableMarks.filter((mark) => mark.kind !== 'maps' && !isAmong(marks)(mark))).toEqual([]);
  expect(await unrecordedReads(files)).toEqual([]);
});
