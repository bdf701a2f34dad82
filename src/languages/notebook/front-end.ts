// A Jupyter notebook's code cells, as one Python module.
import { findNodeAtLocation, type Node, parseTree } from 'jsonc-parser';
import type { FrontEnd } from '../../extract/front-end.js';
import type { FactsBuilder } from '../../facts/builder.js';
import type { Span } from '../../facts/source-text.js';
import { HostCode } from '../embedded/host-code.js';
import { lowerModule } from '../python/statements.js';
import { Walk } from '../python/walk.js';

const LINE = /(?:[^\\]|\\[^n])*(?:\\n|$)/g;
const ESCAPE_OR_RUN = /\\u[\da-fA-F]{4}|\\.|[^\\]+/g;
/** These magics run the Python after them. */
const TIMING = /^\s*%%?(time|timeit|capture|prun)\b( -\w+( \d+)?)* */;
const MAGIC = /^\s*([\w, ]+=\s*)?([!?]|%[A-Za-z])|^\s*[\w.]+\?\??(\\n)?$/;

const valueAt = (node: Node, ...path: string[]): unknown => findNodeAtLocation(node, path)?.value;

function writeLine(code: HostCode, written: string, start: number): void {
  const timing = TIMING.exec(written)?.[0].length ?? 0;
  if (timing > 0 || MAGIC.test(written)) code.write(/^ */.exec(written)?.[0] ?? '', start);
  if (timing === 0 && MAGIC.test(written)) {
    code.write('pass\n');
    return;
  }
  for (const { 0: part, index } of written.slice(timing).matchAll(ESCAPE_OR_RUN)) {
    const at = start + timing + index;
    if (!part.startsWith('\\')) code.copy({ start: at, end: at + part.length });
    else code.write(/^\\(["\\/bfnrt]|u....)$/.test(part) ? JSON.parse(`"${part}"`) : ' ', at);
  }
}

/** Where the text of a code cell stands, without its quotes. */
function sourceOf(cell: Node): Span[] {
  const source = valueAt(cell, 'cell_type') === 'code' ? findNodeAtLocation(cell, ['source']) : undefined;
  const strings = (source?.children ?? (source ? [source] : [])).filter(({ type }) => type === 'string');
  return strings.map(({ offset, length }) => ({ start: offset + 1, end: offset + length - 1 }));
}

async function lower(facts: FactsBuilder): Promise<void> {
  const { text } = facts.source;
  const root = parseTree(text);
  const cells = (root && findNodeAtLocation(root, ['cells'])?.children?.map(sourceOf)) ?? [];
  const language =
    root && (valueAt(root, 'metadata', 'kernelspec', 'language') ?? valueAt(root, 'metadata', 'language_info', 'name'));
  const code = new HostCode(facts, { keepsStrings: true });
  for (const cell of /^python/i.test(String(language ?? 'python')) ? cells : []) {
    const opening = text.slice(cell[0]?.start, cell[0]?.end ?? 0);
    if (opening.startsWith('%%') && !TIMING.test(opening)) continue;
    for (const { start, end } of cell)
      for (const { 0: line, index } of text.slice(start, end).matchAll(LINE)) writeLine(code, line, start + index);
    code.write('\n');
  }
  lowerModule(new Walk(facts), await code.parse('python'));
  // All but the code cells is data.
  let start = 0;
  for (const span of [...cells.flat(), { start: text.length, end: text.length }]) {
    facts.layout.strings.push({ start, end: span.start });
    start = span.end;
  }
}

export const frontEnd: FrontEnd = { lower };
