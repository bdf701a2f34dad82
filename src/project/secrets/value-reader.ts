import type { FileKind } from './file-kinds.js';
import { Evidence, INTERPOLATION, isSecret, looksRandom } from './judge.js';
import { Quoting } from './quoting.js';
import { blockBelow, lineEnd, matchAt, type Span } from './spans.js';

const OPENING_QUOTE = /\s{0,200}(?:(?:\/\/|#) [^\n]{0,200}\n\s{0,200})?(?:[bruRLNf@]{1,2}#?)?("""|'''|\\?["']|`)/y;
const CONTINUATION = /[ \t]*[+.\\]?[ \t]*\n?[ \t]*\+?/y;
const SCHEME = /^(?:Bearer|Basic|Token|Bot) +(?=\S+$)/i;

export interface Name {
  text: string;
  start: number;
  end: number;
  evidence: Evidence;
}

export function atLeast(name: Name, evidence: Evidence): Name {
  return evidence > name.evidence ? { ...name, evidence } : name;
}

/** Reads the value that starts at a place, quoted or not, and gives the parts of it that are secret. */
export class ValueReader {
  protected readonly isYaml: boolean;
  protected readonly isJson: boolean;
  private readonly quoting: Quoting;

  constructor(
    protected readonly text: string,
    protected readonly path: string,
    protected readonly kind: FileKind,
  ) {
    this.isYaml = /\.ya?ml\b/i.test(path);
    this.isJson = /\.json[c5]?\b/i.test(path);
    this.quoting = new Quoting(text);
  }

  protected after(pattern: RegExp, at: number): number | undefined {
    return matchAt(pattern, this.text, at) ? pattern.lastIndex : undefined;
  }

  protected before(name: Name): string {
    const text = this.text.slice(Math.max(0, name.start - 200), name.start);
    return text.slice(text.lastIndexOf('\n') + 1);
  }

  /** Undefined if no literal starts at `at`. Literals that continue it are taken with it. */
  protected quoted(name: Name, at: number, isList = false): Span[] | undefined {
    let literal = this.literalAt(at);
    if (!literal) return undefined;
    const lead = this.text.slice(at, literal.span[0]);
    const isNextKey = lead.includes('\n') && this.after(/[:=]| =/y, literal.next);
    const isDocstring = this.text[at - 1] === ':' && /\n\s*r?(?:"""|''')$/.test(lead);
    if (isNextKey || isDocstring) return undefined;
    const spans: Span[] = [];
    while (literal) {
      const found = this.judge(name, literal.span);
      if (found.length === 0 && !isList) break;
      spans.push(...found);
      const next = this.after(isList ? /\s*,/y : CONTINUATION, literal.next);
      literal = next !== undefined && (isList || this.kind === 'code') ? this.literalAt(next) : undefined;
    }
    return spans;
  }

  private literalAt(at: number): { span: Span; next: number } | undefined {
    const { text } = this;
    const quote = matchAt(OPENING_QUOTE, text, at)?.[1];
    const start = OPENING_QUOTE.lastIndex;
    // In `"password: " + value`, the quote closes a string.
    if (!quote || this.quoting.at(start - quote.length) === quote) return undefined;
    const spansLines = quote.length === 3 || this.kind === 'settings';
    const limit = Math.min(text.length, start + 8000);
    for (let end = start; end < limit && (spansLines || text[end] !== '\n'); end++) {
      if (text.startsWith(quote, end)) {
        if (this.isYaml && text.startsWith("''", end) && quote === "'") end++;
        else
          return /^\s*[+,.)]\s|^\s+[+.]/.test(text.slice(start, start + 4))
            ? undefined
            : { span: [start, end], next: end + quote.length };
      } else if (text[end] === '\\' && (quote !== "'" || this.kind === 'code')) end++;
    }
    return undefined;
  }

  protected unquoted(name: Name, at: number): Span[] {
    const { text, kind } = this;
    const before = this.before(name);
    const start = this.after(this.isYaml ? /[ \t]*(?:(?:&[\w-]+|!!\w+) +)?/y : /[ \t]*/y, at) ?? at;
    // `${PASSWORD:-default}`, and Spring's `${password:default}`.
    if (/\$\{[\w.]*$/.test(before) && (kind !== 'code' || this.quoting.at(start) !== undefined)) {
      const span = matchAt(/[-=]?([^?+}\n][^}\n]{0,200})\}/dy, text, at)?.indices?.[1];
      return span ? this.judge(name, span) : [];
    }
    const opensLine = /^[\s#;>*-]*["']?$|^\/\/\S*$/.test(before) || /value["']?\s*:$/i.test(text.slice(name.end, at));
    if (kind === 'settings' && opensLine && !/^[\s-]*["']$/.test(text[name.end] === '=' ? before : '')) {
      return this.toLineEnd(name, start, before.length);
    }
    const quote = this.quoting.at(start);
    const pattern = kind === 'shell' && !quote ? /[^\s;&|"'`<>()]{1,2000}/y : /[^\s;&,"'`<>\\]{1,2000}/y;
    const word = matchAt(pattern, text, start)?.[0].replace(/[)\]}.]+$/, (end) =>
      /[({[]/.test(text.slice(start, pattern.lastIndex)) ? end : '',
    );
    if (!word) return [];
    const span: Span = [start, start + word.length];
    const isTight = start === at && text[at - 1] === '=';
    if (kind === 'code' && !quote) {
      if (this.isJson) return /^\d+$/.test(word) ? this.judge(name, span) : [];
      // Only in a string of several lines is this a value, and only its looks can tell.
      return /^[\w+/=-]+$/.test(word) && looksRandom(word) && this.after(/[ \t]*(?:\n|$)/y, span[1]) ? [span] : [];
    }
    const isExpression = /^[\w$]+(?:(?:\.|->|::)[A-Za-z_]+)+$|^[\w$.:>-]*[([{]/.test(word);
    if (isExpression && kind !== 'shell') return [];
    const isVariable = isTight && (kind !== 'prose' || !/[a-z]/.test(name.text) || /[?&;]$/.test(before));
    const standsAlone =
      kind !== 'code' &&
      this.after(/`?[ \t]*(?:\n|$|\\\n)/y, span[1]) &&
      !/^[a-z]+(?:_[a-z]+|[A-Z][a-z]+)+$/.test(word);
    const isPlain =
      (kind === 'shell' && name.text.startsWith('--')) ||
      (isVariable && quote !== 'comment') ||
      (standsAlone && (opensLine || /^\s*ENV /.test(before) || name.text.startsWith('--')));
    return this.judge(
      isPlain || (kind === 'settings' && /[{,] ?$/.test(before)) ? name : atLeast(name, Evidence.NotWords),
      span,
    );
  }

  private toLineEnd(name: Name, start: number, indent: number): Span[] {
    const { text } = this;
    let end = lineEnd(text, start);
    const isProperties = /\.properties\b/i.test(this.path);
    while (isProperties && text[end - 1] === '\\' && end < text.length) end = lineEnd(text, end + 1);
    const line = text.slice(start, end);
    const value = (isProperties ? line : line.replace(this.isYaml ? /(?:^|[ \t])#.*/ : /[ \t][#;].*/, '')).trimEnd();
    if (!this.isYaml)
      return /^[[{]/.test(value) && /\.toml\b/i.test(this.path) ? [] : this.judge(name, [start, start + value.length]);
    // An alias or a tag, unless it is a password that lacks its quotes.
    if (/^[*!]/.test(value)) return this.judge(atLeast(name, Evidence.NotWords), [start, start + value.length]);
    if (/^[[{]/.test(value)) return [];
    if (value && !/^[|>][+\d-]*$/.test(value)) return this.judge(name, [start, start + value.length]);
    const first = this.after(/[^\n]*\n\s*/y, start);
    if (!first || (!value && this.after(/[-#]|[^\n:]*:(?:\s|$)/y, first))) return [];
    const [, last] = blockBelow(text, start, indent);
    return last > first ? this.judge(name, [first, last]) : [];
  }

  /** The secret parts of a value. What a program fills in stays, and so does the scheme of an HTTP header. */
  protected judge(name: Name, [from, end]: Span): Span[] {
    const start = from + (SCHEME.exec(this.text.slice(from, end))?.[0].length ?? 0);
    const value = this.text.slice(start, end);
    if (!INTERPOLATION.test(value)) return isSecret(value, name.text, name.evidence) ? [[start, end]] : [];
    const fallback = /^\$\{[\w.]+:[-=]?([^?+{}][^{}]*)\}$/d.exec(value)?.indices?.[1];
    if (fallback) return this.judge(name, [start + fallback[0], start + fallback[1]]);
    return [...value.matchAll(/[\w+/=-]{12,}/g)]
      .filter(([run]) => looksRandom(run))
      .map(({ 0: run, index }): Span => [start + index, start + index + run.length]);
  }
}
