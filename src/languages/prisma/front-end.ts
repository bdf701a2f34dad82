// The models of a Prisma schema. Their fields and types are left to the client that is generated from them.
import type { FrontEnd } from '../../extract/front-end.js';
import { integer, string } from '../../facts/expressions.js';
import { clientKey } from '../../facts/tables.js';

const MODEL = /^([ \t]*(?:model|view)[ \t]+)(\w+)[ \t]*\{/gm;
const END = /^[ \t]*\}/gm;

export const frontEnd: FrontEnd = {
  async lower(facts) {
    const { source } = facts;
    const comments = [...source.text.matchAll(/"(?:[^"\\\n]|\\.)*"|(\/\/.*)/g)].filter(([, comment]) => comment);
    source.comments = comments.map(({ 0: text, index }) => ({ start: index, end: index + text.length }));
    let end = 0;
    for (const { 1: lead = '', 2: name = '', index: start } of source.text.matchAll(MODEL)) {
      if (start < end) continue;
      END.lastIndex = start;
      end = END.test(source.text) ? END.lastIndex : source.text.length;
      const table = /^[ \t]*@@map\(\s*(?:name:\s*)?"([^"]+)"/m.exec(source.text.slice(start, end))?.[1] ?? name;
      const site = {
        name: { start: start + lead.length, end: start + lead.length + name.length },
        whole: { start, end },
      };
      const model = facts.declare('struct', name, { site });
      const lines = source.lineAt(end - 1) - source.lineAt(start);
      model.decorators.push(facts.call(facts.name('Model'), [string(table), integer(lines)]));
      facts.publish(clientKey(name), model);
    }
  },
};
