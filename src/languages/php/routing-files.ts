// A file of routes in YAML. Each entry becomes a call of ROUTE_ENTRY with its path, methods, handler and name.
import { isMap, isScalar, isSeq, parseDocument, type YAMLMap } from 'yaml';
import type { FactsBuilder } from '../../facts/builder.js';
import { member, string, tuple } from '../../facts/expressions.js';
import { ROUTE_ENTRY, ROUTE_IMPORT } from '../../facts/fragments.js';
import type { Span } from '../../facts/source-text.js';
import { Space, UNKNOWN_EXPR } from '../../facts/vocabulary.js';
import { byWholeName } from './walk.js';

const at = (range: readonly number[] | null | undefined): Span => ({ start: range?.[0] ?? 0, end: range?.[1] ?? 0 });

function lowerImport(facts: FactsBuilder, entry: YAMLMap): void {
  const texts = [
    entry.getIn(['resource', 'path']) ?? entry.get('resource'),
    entry.get('prefix'),
    entry.get('name_prefix'),
  ];
  // A prefix may differ by locale.
  const args = texts.map((text) => (isMap(text) ? UNKNOWN_EXPR : string(String(text ?? ''))));
  facts.use('call', facts.call(facts.name(ROUTE_IMPORT), args), at(entry.range));
}

export function lowerRoutingFile(facts: FactsBuilder): void {
  const { contents, errors } = parseDocument(facts.source.text, { uniqueKeys: false });
  if (errors[0]) facts.problem = `YAML syntax error at line ${facts.source.lineAt(errors[0].pos[0])}`;
  for (const { key, value: entry } of isMap(contents) ? contents.items : []) {
    if (isMap(entry) && entry.has('resource')) lowerImport(facts, entry);
    const path = isMap(entry) ? entry.get('path') : undefined;
    if (!isMap(entry) || typeof path !== 'string' || !isScalar(key)) continue;
    const target = [['controller'], ['defaults', '_controller'], ['defaults', '_form']]
      .map((keys) => entry.getIn(keys, true))
      .find(isScalar);
    const [type = '', method] = String(target?.value ?? '').split('::');
    const owner = type.includes('\\') ? byWholeName(facts, type) : UNKNOWN_EXPR;
    const handler = method ? member(owner, method, Space.Callable) : owner;
    if (owner !== UNKNOWN_EXPR) facts.use('value', handler, at(target?.range));
    const methods = entry.get('methods');
    const verbs = (isSeq(methods) ? methods.items : (String(methods ?? '').match(/\w+/g) ?? [])).map((verb) =>
      string(String(verb)),
    );
    facts.use(
      'call',
      facts.call(facts.name(ROUTE_ENTRY), [string(path), tuple(verbs), handler, string(String(key.value))]),
      at(key.range),
    );
  }
}
