import { type Data, type Format, lineEndOf, spliced, withoutParagraph, withParagraph } from './format.js';

const MARKER = /^<!-- (codegraph|graphpilot):(start|end) -->(?=\r?$)/gm;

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

/** Prose in which each entry is a block between two marker comments. */
export const markdown: Format = {
  name: 'Markdown',
  parse: (text): Data => Object.fromEntries(blocksOf(text).map(({ name, body }) => [name, body])),
  set(text, [name], body) {
    const lines = [`<!-- ${name}:start -->`, ...String(body).split('\n'), `<!-- ${name}:end -->`];
    const block = blocksOf(text).find((each) => each.name === name);
    return block ? spliced(text, block.from, block.to, lines.join(lineEndOf(text))) : withParagraph(text, lines);
  },
  remove(text, [name]) {
    const block = blocksOf(text).find((each) => each.name === name);
    return block ? withoutParagraph(text, block.from, block.to) : text;
  },
};
