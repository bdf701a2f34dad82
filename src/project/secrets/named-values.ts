// Secrets that are known by the name that they are given. This runs before any parser, and on files that have none.
import { type FileKind, holdsTranslations } from './file-kinds.js';
import { Evidence, evidenceFor, looksRandom, NAME_HINT } from './judge.js';
import { matchAt, type Span } from './spans.js';
import { atLeast, type Name, ValueReader } from './value-reader.js';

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
/** The value of a pair such as `name: X` and `value: Y`, in YAML, JSON, XML and HCL. */
const PAIRED_VALUE =
  /["']?(?:,?\s{1,200}|,|\s*\{[^{}]{0,300}?\s)["']?(?:value|Value|ParameterValue|default)["']?[ \t]*[:=]/y;
const ELEMENT_TEXT =
  /(?:["']?(?: [\w:]+="[^"<>\n]*")*>|<\/(?:key|name|param-name)>(?=\s*<(?:string|value|param-value)>))\s*(?:<(?:string|value|param-value)>\s*)?(?:<!\[CDATA\[([^\n]{1,2000}?)\]\]>|([^<>\s][^<>\n]{0,2000}))\s*<\//dy;

/** Finds the names of secrets, and the place where each one's value starts. */
class Finder extends ValueReader {
  private readonly isMarkup: boolean;
  private readonly leastEvidence: Evidence;

  constructor(text: string, path: string, kind: FileKind) {
    super(text, path, kind);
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
      for (const span of this.secretsOf(atLeast({ text: name, start, end, evidence }, this.leastEvidence))) {
        yield span;
        hints.lastIndex = Math.max(hints.lastIndex, span[1]);
      }
    }
  }

  private secretsOf(name: Name): Span[] {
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
    // Backticks around a name mark it in a sentence.
    const fallback = text[name.end] === '`' ? undefined : this.after(FALLBACK, end);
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
    const isCall = /^\s*$/.test(before) && /\.(?:gradle|groovy|rb)$/.test(this.path);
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
    if (opening === 'require(' || opening === 'import(') return [];
    if (opening === '(') return this.quoted(name, inner);
    // Braces hold a value in JSX, and a first key anywhere else.
    if (opening === '{')
      return this.after(/\s*(["'`])[^\n]{0,2000}?\1\s*\}/y, inner) && this.text[at - 1] === '=' && this.text[at] === '{'
        ? this.quoted(name, inner)
        : [];
    // A call may look the secret up, by a key that is none.
    return this.quoted(atLeast(name, Evidence.NotWords), inner, opening === '[');
  }
}

export function namedValues(text: string, path: string, kind: FileKind): Iterable<Span> {
  return new Finder(text, path, kind).spans();
}
