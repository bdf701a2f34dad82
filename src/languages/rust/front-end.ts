import type { FrontEnd } from '../../extract/front-end.js';
import { type Mend, plainName } from '../../extract/mending.js';
import { adoptTree, parserFor } from '../../extract/parser.js';
import { parseAroundFaults } from '../../extract/recovery.js';
import { blank } from '../../extract/respelling.js';
import type { FactsBuilder } from '../../facts/builder.js';
import { baseNameOf, folderOf } from '../../facts/published.js';
import { lowerItems } from './items.js';
import { readManifest } from './manifests.js';

const MENDS: readonly Mend[] = [
  [
    /\bsafe (?=fn|static)|(?<=\bimpl(?:<.*>)? )const |(?:~const|\[const\]) (?=[A-Z])|\bunsafe (?=extern "\w+" \{)/g,
    blank,
  ],
  // Names that are keywords only elsewhere, or only since 2018.
  [/(?<=&)raw\b(?! (?:const|mut)\b)|\btry(?=!)/g, plainName],
  // An attribute on a field of a pattern.
  [/#\[cfg\([^\]\n]*\)\](?=\s*(?:ref |mut )*\w+[,:])/g, blank],
  // Tokens that a macro may be given, and the grammar lacks.
  [/~|\$(?=[\s,)\]])/g, () => '+'],
];

async function lower(facts: FactsBuilder): Promise<void> {
  const parse = await parserFor('rust');
  const root = adoptTree(facts, parseAroundFaults(parse, facts.source.text, { mends: MENDS }));
  const { path } = facts;
  // Any file may be a crate's root or be named by `#[path]`, and then its submodules lie beside it.
  const folders = /^(mod|lib|main)\.rs$/.test(baseNameOf(path))
    ? [folderOf(path)]
    : [path.replace(/\.\w+$/, ''), folderOf(path)];
  lowerItems({ facts, parse, folders, macroDepth: 0 }, root.children);
}

export const frontEnd: FrontEnd = { lower, readManifest };
