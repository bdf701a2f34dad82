import { type Data, type Format, lineEndOf, spliced, withoutParagraph, withParagraph } from './format.js';

const MARKER = /^<!-- (codegraph|graphpilot):(start|end) -->(?=\r?$)/gm;

/** The block of the other program that goes by `codegraph`. It tells agents of tools that this one does not have. */
const FOREIGN_BLOCK = /^<!-- CODEGRAPH_START -->.*?<!-- CODEGRAPH_END -->/ms;

interface Block {
  name: string;
  from: number;
  to: number;
  body: string;
}

function blocksOf(text: string): Block[] {
  const markers = [...text.matchAll(MARKER)];
  const blocks: Block[] = [];
  for (let at = 0; at < markers.length; at += 2) {
    const [start, end] = [markers[at], markers[at + 1]];
    const name = start?.[1] ?? '';
    if (start?.[2] !== 'start' || end?.[2] !== 'end' || end[1] !== name || blocks.some((it) => it.name === name)) {
      throw new Error(`its ${name} markers do not make one pair`);
    }
    const body = text.slice(start.index + start[0].length, end.index);
    blocks.push({ name, from: start.index, to: end.index + end[0].length, body: body.replaceAll('\r\n', '\n').trim() });
  }
  return blocks;
}

export function isForeignBlock(entry: unknown): boolean {
  return typeof entry === 'string' && FOREIGN_BLOCK.exec(entry)?.index === 0;
}

/** With its markers, so that it can be put back as it was. */
function foreignBlockOf(text: string, name = 'codegraph'): Block | undefined {
  const match = name === 'codegraph' ? FOREIGN_BLOCK.exec(text) : null;
  if (!match) return undefined;
  return { name, from: match.index, to: match.index + match[0].length, body: match[0].replaceAll('\r\n', '\n') };
}

export function hasBlock(text: string): boolean {
  return text.includes('<!-- codegraph:start -->') || FOREIGN_BLOCK.test(text);
}

/** Whether anyone has written more than blocks into `text`. */
export function hasOwnText(text: string): boolean {
  return text.replace(/<!-- (codegraph|graphpilot):start -->.*?<!-- \1:end -->/gs, '').trim() !== '';
}

/** Prose in which each entry is a block between two marker comments. */
export const markdown: Format = {
  name: 'Markdown',
  parse(text): Data {
    const data: Record<string, string> = {};
    // Beside a foreign block, ours is not what it should be.
    for (const block of [...blocksOf(text), foreignBlockOf(text)]) {
      if (block) data[block.name] = block.name in data ? `${data[block.name]}\n${block.body}` : block.body;
    }
    return data;
  },
  set(text, [name], body) {
    const marked = isForeignBlock(body) ? String(body) : `<!-- ${name}:start -->\n${body}\n<!-- ${name}:end -->`;
    const lines = marked.split('\n');
    const block = blocksOf(text).find((each) => each.name === name) ?? foreignBlockOf(text, name);
    return block ? spliced(text, block.from, block.to, lines.join(lineEndOf(text))) : withParagraph(text, lines);
  },
  foreignEntry: (text, [name]) => foreignBlockOf(text, name)?.body,
  remove(text, [name]) {
    const block = blocksOf(text).find((each) => each.name === name);
    return block ? withoutParagraph(text, block.from, block.to) : text;
  },
};
