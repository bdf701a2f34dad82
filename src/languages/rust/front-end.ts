import type { FrontEnd } from '../../extract/front-end.js';
import { adoptTree, parserFor } from '../../extract/parser.js';
import { parseAroundFaults } from '../../extract/recovery.js';
import type { FactsBuilder } from '../../facts/builder.js';
import { baseNameOf, folderOf } from '../../facts/published.js';
import { lowerItems } from './items.js';
import { readManifest } from './manifests.js';

async function lower(facts: FactsBuilder): Promise<void> {
  const parse = await parserFor('rust');
  const root = adoptTree(facts, parseAroundFaults(parse, facts.source.text));
  const { path } = facts;
  // Any file may be a crate's root or be named by `#[path]`, and then its submodules lie beside it.
  const folders = /^(mod|lib|main)\.rs$/.test(baseNameOf(path))
    ? [folderOf(path)]
    : [path.replace(/\.\w+$/, ''), folderOf(path)];
  lowerItems({ facts, parse, folders, macroDepth: 0 }, root.children);
}

export const frontEnd: FrontEnd = { lower, readManifest };
