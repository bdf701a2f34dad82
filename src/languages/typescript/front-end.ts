import type { FrontEnd } from '../../extract/front-end.js';
import { adoptTree, parserFor } from '../../extract/parser.js';
import type { SyntaxNode } from '../../extract/syntax.js';
import type { FactsBuilder } from '../../facts/builder.js';
import { DeclFlag } from '../../facts/vocabulary.js';
import { readBundlerConfig } from './bundlers.js';
import { lowerDocDeclarations } from './jsdoc.js';
import { readManifest } from './manifests.js';
import { type Dialect, parseScript } from './parse.js';
import { lowerStatements } from './statements.js';
import { Walk } from './walk.js';

const HAS_DOC_TYPES = /@(param|type|returns?|typedef)\s*\{|@import\s/;
const USES_COMMON_JS = /\brequire\s*\(|\bexports\b/;

function dialectOf(path: string, text: string): Dialect {
  if (/\.tsx$/i.test(path)) return 'tsx';
  if (/\.[cm]?ts$/i.test(path)) return 'typescript';
  // Flow's annotations are close enough to TypeScript's.
  return text.slice(0, 1000).includes('@flow') ? 'tsx' : 'javascript';
}

function isModule(root: SyntaxNode, path: string): boolean {
  const hasModuleSyntax = root.children.some(({ type }) => type === 'import_statement' || type === 'export_statement');
  return hasModuleSyntax || !/\.[jt]s$/i.test(path) || USES_COMMON_JS.test(root.text);
}

/** Lowers `text`, which is the builder's own or a copy with everything but the script blanked. */
export async function lowerScript(facts: FactsBuilder, dialect: Dialect, text: string): Promise<Walk> {
  const root = adoptTree(facts, await parseScript(dialect, text));
  const isJavaScript = dialect === 'javascript';
  const walk = new Walk(
    facts,
    isJavaScript,
    isJavaScript && HAS_DOC_TYPES.test(text) ? await parserFor('typescript') : undefined,
  );
  readBundlerConfig(facts, root);
  lowerDocDeclarations(walk);
  if (isModule(root, facts.path)) {
    if (/\.d\.[cm]?ts$/i.test(facts.path)) walk.unexported = 0;
    lowerStatements(walk, root);
  } else {
    // What a plain script declares is global.
    facts.within(facts.package(''), () => {
      walk.unexported = 0;
      walk.memberDepth = walk.functionDepth = facts.locals.depth;
      lowerStatements(walk, root);
    });
  }
  for (const decl of facts.file.members) if (walk.exportedNames.has(decl.name)) decl.flags |= DeclFlag.Exported;
  return walk;
}

export const frontEnd: FrontEnd = {
  async lower(facts) {
    const { path, source } = facts;
    const walk = await lowerScript(facts, dialectOf(path, source.text), source.text);
    if (walk.classDecorators.length > 0 && source.text.includes('@angular/core'))
      await (await import('../angular/components.js')).lowerComponents(walk);
  },
  readManifest,
};
