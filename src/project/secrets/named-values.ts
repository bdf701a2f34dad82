// Secrets that are known by the name that they are given. This runs before any parser, and on files that have none.
import { type FileKind, holdsTranslations } from './file-kinds.js';
import { Evidence, evidenceFor, INTERPOLATION, isSecret, looksRandom, NAME_HINT } from './judge.js';
import { Quoting } from './quoting.js';
import { blockBelow, lineEnd, matchAt, type Span } from './spans.js';

const MAX_NAME_LENGTH = 80;
const NAME_REST = /[\w-]{0,80}/y;
/** What may stand between a name and its operator: its closing quote and bracket, or a declaration's type. */
const NAME_END = /(?:\\?["'`]|\*\*)?(?:\]|\[\w*\])?/y;
const TYPED_ASSIGNMENT = /(?:\??: ?[\w&'.<>[\]|?][\w&'.<>[\]|? ]{0,40}| string ?| \{ get;[\w; ]{0,20}\} )=(?![=>])/y;
const ASSIGNMENT = /[ \t]*(?:=>|[:?]?=(?!=)|:(?!:)(?:\*\*(?= ))?|<-)/y;
const FALLBACK = /\)?\s{0,40}(?:\|\||\?\?|\?:|or\b|(?<=\) )\{)=?/y;
/** The default in an expression that looks the value up. */
const LATER_FALLBACK =
  /[ \t]*(?:[\w.$[\]()'"]{1,100}\s{1,40}(?:\|\||\?\?|\?:|or\b)|[\w.:]{1,60}\(default=|[\w.:]{0,60}(?:env|environ\.get|ENV\.fetch)\(["']\w+["'],)/iy;
const COMPARISON = /[ \t]*[=!]==?(?!\n)/y;
/** Calls and brackets around a literal, as in `[]byte("...")`. */
const WRAPPER = /\s{0,200}(?:(?:new )?[\w.:[\]]{0,40}\(|[[{])/y;
const OPENING_QUOTE = /\s{0,200}(?:(?:\/\/|#) [^\n]{0,200}\n\s{0,200})?(?:[bruRLNf@]{1,2}#?)?("""|'''|\\?["']|`)/y;
const CONTINUATION = /[ \t]*[+.\\]?[ \t]*\n?[ \t]*\+?/y;
/** The value of a pair such as `name: X` and `value: Y`, in YAML, JSON, XML and HCL. */
const PAIRED_VALUE =
  /["']?(?:,?\s{1,200}|,|\s*\{[^{}]{0,300}?\s)["']?(?:value|Value|ParameterValue|default)["']?[ \t]*[:=]/y;
const ELEMENT_TEXT =
  /(?:["']?(?: [\w:]+="[^"<>\n]*")*>|<\/(?:key|name|param-name)>(?=\s*<(?:string|value|param-value)>))\s*(?:<(?:string|value|param-value)>\s*)?(?:<!\[CDATA\[([^\n]{1,2000}?)\]\]>|([^<>\s][^<>\n]{0,2000}))\s*<\//dy;
const SCHEME = /^(?:Bearer|Basic|Token|Bot) +(?=\S+$)/i;

interface Name {
  text: string;
  start: number;
  end: number;
  evidence: Evidence;
}

function atLeast(name: Name, evidence: Evidence): Name {
  return evidence > name.evidence ? { ...name, evidence } : name;
}

class Finder {
  private readonly quoting: Quoting;
  private readonly isYaml: boolean;
  private readonly isMarkup: boolean;
  private readonly isJson: boolean;
  private readonly leastEvidence: Evidence;

  constructor(
    private readonly text: string,
    private readonly path: string,
    private readonly kind: FileKind,
  ) {
    this.quoting = new Quoting(text);
    this.isYaml = /\.ya?ml\b/i.test(path);
    this.isJson = /\.json[c5]?\b/i.test(path);
    this.isMarkup = kind === 'prose' || /^\s*<(?!\?php|script|template|!doctype html|html)/i.test(text.slice(0, 200));
    this.leastEvidence = holdsTranslations(path) ? Evidence.Random : Evidence.Any;
  }

  *spans(): Generator<Span> {
    const { text } = this;
    const hints = new RegExp(NAME_HINT);
    for (let hint = hints.exec(text); hint; hint = hints.exec(text)) {
      const end = hints.lastIndex + (matchAt(NAME_REST, text, hints.lastIndex)?.[0].length ?? 0);
      hints.lastIndex = end;
      // Most names in code are followed by one of these, and so by no value.
      if (/[.;\r]/.test(text.charAt(end))) continue;
      let start = hint.index;
      const joiner = this.kind === 'settings' ? /[\w.-]/ : /[\w-]/;
      while (start > 0 && hint.index - start < MAX_NAME_LENGTH && joiner.test(text.charAt(start - 1))) start--;
      const name = text.slice(start, end);
      const evidence = evidenceFor(
        name,
        this.kind === 'prose' ? name === 'pass' : this.kind === 'code' && !this.isJson,
      );
      // Base64 spells short words by chance.
      if (evidence === undefined || (name.length > 24 && looksRandom(name))) continue;
      for (const span of this.valueOf(atLeast({ text: name, start, end, evidence }, this.leastEvidence))) {
        yield span;
        hints.lastIndex = Math.max(hints.lastIndex, span[1]);
      }
    }
  }

  private after(pattern: RegExp, at: number): number | undefined {
    return matchAt(pattern, this.text, at) ? pattern.lastIndex : undefined;
  }

  private before(name: Name): string {
    const text = this.text.slice(Math.max(0, name.start - 200), name.start);
    return text.slice(text.lastIndexOf('\n') + 1);
  }

  private valueOf(name: Name): Span[] {
    const { text, kind } = this;
    const paired = this.after(PAIRED_VALUE, name.end);
    if (paired && /(?:name|key|variable)["']?[\s:=]+["']?[\w.:]*$/i.test(this.before(name))) {
      return this.quoted(name, paired) ?? this.unquoted(name, paired);
    }
    if (
      this.isMarkup &&
      /<(?:[\w.:]*|(?:key|name|param-name)>[\w.]*|\w+ (?:name|key)=["'][\w.:]*)$/.test(this.before(name))
    ) {
      const [, data, plain] = matchAt(ELEMENT_TEXT, text, name.end)?.indices ?? [];
      const span = data ?? plain;
      if (span) return this.judge(name, span);
    }
    const end = this.after(NAME_END, name.end) ?? name.end;
    const typed = kind === 'code' || kind === 'prose' ? this.after(TYPED_ASSIGNMENT, end) : undefined;
    const declared = typed && this.assigned(name, typed);
    if (declared) return declared;
    const assigned = this.after(ASSIGNMENT, end);
    if (assigned) return this.assigned(name, assigned) ?? this.unquoted(name, assigned);
    const fallback = this.after(FALLBACK, end);
    if (fallback) return this.quoted(name, fallback) ?? [];
    const compared = this.after(COMPARISON, end) ?? this.after(/\(/y, name.end);
    if (compared)
      return (
        this.quoted(atLeast(name, /^(?:set|with)/i.test(name.text) ? Evidence.Any : Evidence.NotWords), compared) ?? []
      );
    // `getenv("DB_PASSWORD", "default")` and `put("password", "value")`.
    const argument = end > name.end ? this.after(/,(?: default=)?/y, end) : undefined;
    if (argument && name.text.startsWith('--')) return this.quoted(atLeast(name, Evidence.NotWords), argument) ?? [];
    if (argument && /\(\s*["'][\w.]*$|^\s*["']$/.test(this.before(name))) {
      const isVariable = /(?:env\w*|fetch|define|get|put|property|config)\(["'][\w.]*$/i.test(this.before(name));
      return this.quoted(isVariable ? name : atLeast(name, Evidence.Random), argument) ?? [];
    }
    return text[name.end] === ' ' || text[name.end] === '\t' ? this.afterSpace(name) : [];
  }

  /** `#define PASSWORD "x"`, `ENV PASSWORD x`, `--password x`, `requirepass x`, and SQL's `PASSWORD 'x'`. */
  private afterSpace(name: Name): Span[] {
    const before = this.before(name);
    const isStatement =
      /^\s*(?:ENV|#\s*define|setenv|set -\w+)\s+$/.test(before) ||
      (name.text.startsWith('--') && !name.text.startsWith('--no-')) ||
      (this.kind === 'settings' && !this.isYaml && /^\s*$/.test(before));
    const isSql = /^password$/i.test(name.text) && /\b(?:with|encrypted|login|user \w+|role \w+) $/i.test(before);
    const at = this.after(/[ \t]+(?=[^\s-])/y, name.end);
    if (!at) return [];
    // In prose: a table's row, or "the password is `x`".
    const shown =
      this.kind === 'prose' && matchAt(/(?:\| +`?|is `)([^\s|`]+)(?:`| +\|)/dy, this.text, at)?.indices?.[1];
    if (shown) return this.judge(atLeast(name, Evidence.NotWords), shown);
    // Gradle and Ruby call without brackets.
    const isCall = /^\s*$/.test(before) && !/^pass$/i.test(name.text);
    const quoted = this.quoted(isStatement || isSql || isCall ? name : atLeast(name, Evidence.Random), at);
    if (quoted) return quoted;
    if (!isStatement) return [];
    // A help text goes on after an option with words.
    return this.unquoted(
      name.text.startsWith('--') && this.kind !== 'shell' ? atLeast(name, Evidence.NotWords) : name,
      at,
    );
  }

  /** The literal in the expression at `at`: itself, its default, or what a call or brackets wrap. */
  private assigned(name: Name, at: number): Span[] | undefined {
    const fallback = this.after(LATER_FALLBACK, at);
    return this.quoted(name, at) ?? (fallback ? this.quoted(name, fallback) : undefined) ?? this.wrapped(name, at);
  }

  private wrapped(name: Name, at: number): Span[] | undefined {
    const inner = this.after(WRAPPER, at);
    if (!inner) return undefined;
    const opening = this.text.slice(at, inner).trim();
    if (opening === '(') return this.quoted(name, inner);
    // Braces hold a value in JSX, and a first key anywhere else.
    if (opening === '{')
      return this.after(/\s*(["'`])[^\n]{0,2000}?\1\s*\}/y, inner) && this.text[at - 1] === '=' && this.text[at] === '{'
        ? this.quoted(name, inner)
        : [];
    // A call may look the secret up, by a key that is none.
    return this.quoted(atLeast(name, Evidence.NotWords), inner, opening === '[');
  }

  /** Undefined if no literal starts at `at`. Literals that continue it are taken with it. */
  private quoted(name: Name, at: number, isList = false): Span[] | undefined {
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

  private unquoted(name: Name, at: number): Span[] {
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
  private judge(name: Name, [from, end]: Span): Span[] {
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

export function namedValues(text: string, path: string, kind: FileKind): Iterable<Span> {
  return new Finder(text, path, kind).spans();
}
