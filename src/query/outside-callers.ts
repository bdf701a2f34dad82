// Why code that is not in the repository may call a symbol.
import type { OutsideSite } from '../facts/outside.js';
import { languageNamed } from '../languages/registry.js';
import { outsideSitesIn } from '../store/file-blobs.js';
import type { GraphSymbol } from '../store/rows.js';
import type { Graph } from './ask.js';
import { groupBy, isType } from './symbols.js';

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

function sitesAt({ reader }: Graph, { home, line, column }: GraphSymbol): OutsideSite[] {
  const sites = reader.memo(`outside ${home.row}`, () => groupBy(outsideSitesIn(reader, home), (site) => site.line));
  return sites.get(line)?.filter((site) => site.column === column) ?? [];
}

/** The origins of the libraries' types that a type extends, or that one of its subtypes does, as with a mixin. */
export function outsideSupertypesOf(graph: Graph, type: GraphSymbol | undefined): string[] {
  const types = new Set(type && (isType(type) || type.kind === 'module') ? [type] : []);
  for (const one of types) {
    const subtypes = (['extends', 'implements'] as const).flatMap((kind) => graph.reader.incomingOfKind(one, kind));
    for (const { from } of subtypes) if (!from.isTest) types.add(from);
  }
  const sites = [...types].flatMap((one) => sitesAt(graph, one));
  return [...new Set(sites.flatMap(({ role, origin }) => (role === 'inherits' ? [origin] : [])))];
}

export function outsideCallersOf(graph: Graph, symbol: GraphSymbol): OutsideCaller[] {
  const { file, line, home } = symbol;
  const { inertDecorators, calledByConvention } = languageNamed(home.language) ?? {};
  const callers = sitesAt(graph, symbol).flatMap(({ role, origin }): OutsideCaller[] => {
    if (role === 'overrides' || role === 'inherits') return [{ how: role, by: origin, file, line }];
    const registers = role === 'decorated' && !inertDecorators?.test(origin);
    return registers ? [{ how: role, file, ...decoratorOf(graph, symbol, origin) }] : [];
  });
  return calledByConvention?.test(symbol.name)
    ? [{ how: 'convention', by: home.language, file, line }, ...callers]
    : callers;
}
