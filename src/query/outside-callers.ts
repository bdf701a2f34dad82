// Why code that is not in the repository may call a symbol.
import { languageNamed } from '../languages/registry.js';
import { outsideSitesIn } from '../store/file-blobs.js';
import type { GraphSymbol } from '../store/rows.js';
import type { Graph } from './ask.js';

export interface OutsideCaller {
  how: 'decorated' | 'overrides' | 'inherits' | 'convention';
  /** The decorator as it is written, the overridden member, or the supertype. */
  by: string;
  file: string;
  line: number;
}

function decoratorOf(
  { sources }: Graph,
  { file, startLine, line }: GraphSymbol,
  name: string,
): Pick<OutsideCaller, 'by' | 'line'> {
  const above = sources.lines(file).slice(startLine - 1, line - 1);
  const at = above.findIndex((text) => text.includes(name));
  return at < 0 ? { by: `@${name}`, line } : { by: above[at]?.trim() ?? name, line: startLine + at };
}

export function outsideCallersOf(graph: Graph, symbol: GraphSymbol): OutsideCaller[] {
  const { file, line, column, home } = symbol;
  const { inertDecorators, calledByConvention } = languageNamed(home.language) ?? {};
  const sites = graph.reader.memo(`outside ${home.row}`, () => outsideSitesIn(graph.reader, home));
  const callers = sites
    .filter((site) => site.line === line && site.column === column)
    .flatMap(({ role, origin }): OutsideCaller[] => {
      if (role === 'overrides' || role === 'inherits') return [{ how: role, by: origin, file, line }];
      const registers = role === 'decorated' && !inertDecorators?.test(origin);
      return registers ? [{ how: role, file, ...decoratorOf(graph, symbol, origin) }] : [];
    });
  return calledByConvention?.test(symbol.name)
    ? [{ how: 'convention', by: home.language, file, line }, ...callers]
    : callers;
}
