import type { FrontEnd } from '../../extract/front-end.js';
import type { Mend } from '../../extract/mending.js';
import { adoptTree, parserFor } from '../../extract/parser.js';
import { parseAroundFaults } from '../../extract/recovery.js';
import { blank } from '../../extract/respelling.js';
import type { SyntaxNode } from '../../extract/syntax.js';
import type { FactsBuilder } from '../../facts/builder.js';
import { importOf, reexportKey } from './keys.js';
import { readManifest } from './manifests.js';
import { lowerStatement } from './statements.js';

/** The grammar allows conditions in few places. Without their lines, every branch is read. */
const CONDITIONS = /^[ \t]*#(if|elseif|else|endif|warning|error)\b.*/gm;
/** Words that are newer than the grammar, and change no name's meaning. */
const NEWER_WORDS =
  /\bnonisolated\((unsafe|nonsending)\)|(?<=[:>] )sending(?= [\w@([])|(?<=\bthrows)\([\w. ]+\)|@(unchecked|retroactive|preconcurrency)\b/g;
/** The grammar has no empty tuple, and reads `as? T ?? x` as a cast to `T??`. */
const EMPTY_TUPLE = /(?<=[(:,] ?)\(\)(?=[),])/g;
const DEFAULT_AFTER_CAST = /(\bas\? [\w.<>[\]:, ]{1,80} )\?\?/g;

const MENDS: readonly Mend[] = [
  [
    /\bunsafe (?=[\w(&!])|\bisolated (?=deinit|\(|any )|(?<=\b(?:switch|if|guard|while) )(?:try[?!]? )?await |(?<=\bswitch )try[?!]? /g,
    blank,
  ],
  // A function's type as a value, and an array of fixed size.
  [/\(\([^()\n]*\)[\w ]* -> [^()\n]+\)(?=\.self)/g, (found) => 'T'.padStart(found.length)],
  [/(?<=\[)\w+ of (?=\w)/g, blank],
];

function respell(text: string): string {
  return text
    .replace(CONDITIONS, blank)
    .replace(NEWER_WORDS, blank)
    .replace(EMPTY_TUPLE, '__')
    .replace(DEFAULT_AFTER_CAST, '$1+ ');
}

function lowerImport(facts: FactsBuilder, node: SyntaxNode): void {
  const name = node.find('identifier')?.first;
  if (!name) return;
  facts.alias(importOf(name.text), facts.use('import', facts.module(name.text), name));
  if (node.text.includes('@_exported')) facts.publish(reexportKey(name.text));
}

async function lower(facts: FactsBuilder): Promise<void> {
  // Optimising this grammar takes seconds and a gigabyte, and the process cannot end before it is done.
  const parse = await parserFor('swift', { isOptimised: false });
  const root = adoptTree(
    facts,
    parseAroundFaults(parse, respell(facts.source.text), { original: facts.source.text, mends: MENDS }),
  );
  for (const node of root.filter('import_declaration')) lowerImport(facts, node);
  // A file does not say which module it is in, so all share one package and the rules tell them apart.
  facts.within(facts.package(''), () => {
    for (const node of root.children) lowerStatement({ facts }, node);
  });
}

export const frontEnd: FrontEnd = { lower, readManifest };
