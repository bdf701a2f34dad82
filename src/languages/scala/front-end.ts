import type { FrontEnd } from '../../extract/front-end.js';
import { adoptTree, parserFor } from '../../extract/parser.js';
import { parseAroundFaults } from '../../extract/recovery.js';
import { Walk } from '../managed/walk.js';
import { lowerPackageBody } from './packages.js';

/** Respells what the grammar trips over, without moving anything. */
function respelled(text: string): string {
  return (
    text
      // A block's typed parameter without brackets.
      .replace(/\{ (\w+: [\w.]+(?:\[[^\n{}=]{1,120}\])?) =>/g, '{($1)=>')
      // An enum with a modifier.
      .replace(/\b(private|protected)(\[\w+\])? enum /g, (head) => 'enum'.padEnd(head.length))
      // A lambda without a body.
      .replace(/=> \}/g, '=>0}')
      // `end` and `using` as plain names.
      .replace(/(?<=[(,] ?)using(?= =)|\bend(?=[,.)]| [-+*/<>=!]|:)/g, (word) => `x${word.slice(1)}`)
      // A condition that goes on with its operator first.
      .replace(/\n(?=[ \t]{1,80}(&&|\|\|) )/g, ' ')
  );
}

export const frontEnd: FrontEnd = {
  async lower(facts) {
    const { text } = facts.source;
    const parser = await parserFor('scala');
    const plain = parser(text);
    const code = plain.errors.length > 0 ? respelled(text) : text;
    const mended = code === text ? plain : parser(code, text);
    const [best, tree] = mended.errors.length < plain.errors.length ? [code, mended] : [text, plain];
    const root = adoptTree(facts, parseAroundFaults(parser, best, { tree, original: text }));
    const walk = new Walk(facts);
    // The members of the empty package are not in sight of a named one, but the packages at the root are.
    facts.within(facts.package(''), () => lowerPackageBody(walk, root.children));
  },
};
