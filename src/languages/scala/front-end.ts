import type { FrontEnd } from '../../extract/front-end.js';
import { type Mend, plainName } from '../../extract/mending.js';
import { parseFile } from '../../extract/parser.js';
import { blank } from '../../extract/respelling.js';
import { Walk } from '../managed/walk.js';
import { lowerPackageBody } from './packages.js';

const MENDS: readonly Mend[] = [
  // A block's typed parameter without brackets.
  [/\{ \w+: [\w.]+(?:\[[^\n{}=]{1,120}\])? =>/g, (found) => `{(${found.slice(2, -3)})=>`],
  // An enum or a given with a modifier.
  [/\b(private|protected)(\[\w+\])? (?=enum )|\b(transparent )?inline (?=given )/g, blank],
  // A lambda without a body.
  [/=> \}/g, () => '=>0}'],
  // `end` and `using` as plain names.
  [/(?<=[(,] ?)using(?= =)|\bend(?=[,.)]| [-+*/<>=!]|:)/g, plainName],
  // A condition that goes on with its operator first.
  [/\n(?=[ \t]{1,80}(&&|\|\|) )/g, () => ' '],
  // A block's parameter on a line of its own.
  [/\{\s*\n\s*(?=\w+ =>)/g, (found) => '{'.padEnd(found.length)],
  // A guard on a line of its own, and a lambda's body on the line after its arrow, among arguments.
  [/\n(?=[ \t]+if [^\n]*=>)|(?<=^[ \t]+\w+ =>)\n/gm, () => ' '],
  // The conditions of a given, as they are written since Scala 3.6.
  [/(?<=\bgiven (?:\w+: )?)(?:(?:\[[^\n=]*\]|\([^\n=]*\)) => )+/g, blank],
  [/\bforSome \{[^{}]*\}/g, blank],
];

export const frontEnd: FrontEnd = {
  async lower(facts) {
    const root = await parseFile(facts, 'scala', facts.source.text, { mends: MENDS });
    const walk = new Walk(facts);
    // The members of the empty package are not in sight of a named one, but the packages at the root are.
    facts.within(facts.package(''), () => lowerPackageBody(walk, root.children));
  },
};
