import type { FrontEnd, Manifest } from '../../extract/front-end.js';
import type { SyntaxNode } from '../../extract/syntax.js';
import type { FactsBuilder } from '../../facts/builder.js';
import { declared } from '../../facts/expressions.js';
import { folderOf, joinPath } from '../../facts/published.js';
import { type Open, OpenFlag } from '../../facts/vocabulary.js';
import { lowerMembers } from './declarations.js';
import { packageKey, partKey } from './keys.js';
import { parseDart } from './tree.js';

const uriIn = (node: SyntaxNode): string => node.text.replace(/^r?['"]+|['"]+$/g, '');

/** What `show` and `hide` leave of a library. */
function filterOf(directive: SyntaxNode): Pick<Open, 'flags' | 'names'> {
  const listed = (word: string): string[] =>
    directive.filter('combinator').flatMap((list) => (list.has(word) ? list.children.map(({ text }) => text) : []));
  const [shown, hidden] = [listed('show'), listed('hide')];
  return shown.length > 0
    ? { flags: 0, names: shown.filter((name) => !hidden.includes(name)) }
    : { flags: OpenFlag.Except, names: hidden };
}

function lowerImport(facts: FactsBuilder, node: SyntaxNode): void {
  const directive = node.first?.find('import_specification') ?? node.find('library_export') ?? node;
  const choice = directive.find('configurable_uri') ?? directive;
  const uris = [choice, ...choice.filter('configuration_uri')].flatMap((holder) => holder.filter('uri'));
  // Of a conditional import, the default comes first, and gives the names.
  const targets = uris.map((uri) => facts.use('import', facts.module(uriIn(uri)), uri));
  const prefix = directive.find('identifier');
  const { flags, names } = filterOf(directive);
  const side = directive.type === 'library_export' ? OpenFlag.Outside : OpenFlag.Inside;
  if (prefix && targets[0]) facts.alias(prefix.text, targets[0]);
  else for (const target of targets) facts.file.opens.push({ target, flags: flags | side, names });
}

function lowerPart(facts: FactsBuilder, uri: SyntaxNode): void {
  const target = facts.use('import', facts.module(uriIn(uri)), uri);
  facts.file.opens.unshift({ target, flags: OpenFlag.Inside | OpenFlag.Outside, names: [] });
  facts.publish(partKey(joinPath(folderOf(facts.path), target.text) ?? ''));
}

async function lower(facts: FactsBuilder): Promise<void> {
  const { walk, root } = await parseDart(facts);
  for (const node of root.children) {
    const uri = node.find('uri');
    if (node.type === 'import_or_export') lowerImport(facts, node);
    else if (node.type === 'part_directive' && uri) lowerPart(facts, uri);
    // A value marks the file as a part. Its library is the one that names it.
    else if (node.type === 'part_of_directive') facts.file.value = declared(facts.file);
  }
  lowerMembers(walk, root.children);
}

/** Only the package's name matters: a `package:` import means the repository's package of that name. */
function readManifest(_: string, text: string): Manifest {
  const name = /^name\s*:\s*["']?(\w+)/m.exec(text)?.[1];
  return { data: {}, keys: name ? [packageKey(name)] : [] };
}

export const frontEnd: FrontEnd = { lower, readManifest };
