import { OPEN_PART, type RequestSite, UNKNOWN_PART } from '../../facts/fragments.js';
import type { SymbolAddress } from '../../facts/graph.js';
import { type Expr, enclosing, isClassLike } from '../../facts/vocabulary.js';
import type { Call } from '../core/call.js';
import type { FileView } from '../core/file-view.js';
import { clientClasses } from './client-classes.js';
import { UrlReader } from './url-reader.js';

export function siteOf(file: FileView, call: Call): RequestSite<SymbolAddress> {
  const { line, column } = call.place;
  const classes = clientClasses(file, enclosing(call.expr.decl, isClassLike));
  return { from: file.callerOf(call), source: file.path, classes, line, column };
}

export const urlOf = (file: FileView, call: Call, expr: Expr | undefined): string =>
  new UrlReader(file, call.from).text(expr);

/** `method` and `url` are texts, which may have open parts. */
export function request(file: FileView, call: Call, method: string, url: string): void {
  if (!url || url === UNKNOWN_PART) return;
  // In a test, an unknown start is a path that some object knows, and no host.
  if (file.isTest && url.startsWith(UNKNOWN_PART)) return;
  file.recognise(call);
  const rule = file.isTest ? 'test-request' : 'http-request';
  file.emit({ kind: 'request', rule, method, url: file.isTest ? rooted(url) : url, ...siteOf(file, call) });
}

/** The same holds for an open start that no caller supplies. */
const rooted = (url: string): string =>
  url.replace(OPEN_PART, (part, _key, _fallback, at) => (at === 0 ? part.replace(UNKNOWN_PART, 'unknown://') : part));
