// A mapper's statements and fragments are functions, whose bodies are SQL.
import type { FrontEnd } from '../../extract/front-end.js';
import { noteSql } from '../../extract/sql.js';
import type { FactsBuilder } from '../../facts/builder.js';
import { declared, member, memberPath, string } from '../../facts/expressions.js';
import type { Span } from '../../facts/source-text.js';
import { type Draft, type Expr, Space } from '../../facts/vocabulary.js';

const MARKUP = /<!--[\s\S]*?(?:-->|$)|<!\[CDATA\[([\s\S]*?)(?:\]\]>|$)|<(\/?)([\w?!]+)(?:[^<>"']|"[^"]*"|'[^']*')*>/g;
const STATEMENTS = new Set(['select', 'insert', 'update', 'delete', 'sql']);
const TYPE_ATTRIBUTES = ['namespace', 'type', 'resultType', 'parameterType', 'ofType', 'javaType'];

interface Value extends Span {
  text: string;
}

function attribute({ 0: tag, index }: RegExpExecArray, name: string): Value | undefined {
  const match = new RegExp(`(\\s${name}\\s*=\\s*["'])([^"']+)`).exec(tag);
  const [, lead = '', text = ''] = match ?? [];
  const start = index + (match?.index ?? 0) + lead.length;
  return match ? { text, start, end: start + text.length } : undefined;
}

const lastWord = ({ text, start, end }: Value): Span => ({ start: start + text.lastIndexOf('.') + 1, end });

function typeNamed(facts: FactsBuilder, name: string): Expr {
  const dot = name.lastIndexOf('.');
  return memberPath(facts.packageNamed(name.slice(0, Math.max(0, dot))), name.slice(dot + 1).split('$'), Space.Type);
}

/** The SQL of a statement, at its length in the file. `<set>` and `<where>` stand for their keywords. */
function sqlOf(body: string): string {
  return body.replace(MARKUP, (whole, data?: string, closing?: string, tag?: string) => {
    if (data !== undefined) return `${' '.repeat('<![CDATA['.length)}${data}`.padEnd(whole.length);
    const isSet = tag === 'set' || (tag === 'trim' && /prefix\s*=\s*["']\s*set/i.test(whole));
    return (closing ? '' : isSet ? ' set' : tag === 'where' ? ' where' : tag ? ' (' : '').padEnd(whole.length);
  });
}

export const frontEnd: FrontEnd = {
  async lower(facts) {
    const { text } = facts.source;
    const tags = [...text.matchAll(MARKUP)];
    const spanOf = ({ 0: whole, index }: RegExpExecArray): Span => ({ start: index, end: index + whole.length });
    facts.source.comments = tags.filter(([whole]) => whole.startsWith('<!--')).map(spanOf);
    const root = tags.find((tag) => tag[3] === 'mapper');
    const namespace = (root && attribute(root, 'namespace')?.text) ?? '';
    const owners = new Map<RegExpExecArray, Draft>();
    for (let at = 0; at < tags.length; at++) {
      const open = tags[at] as RegExpExecArray;
      const name = !open[2] && STATEMENTS.has(open[3] ?? '') ? attribute(open, 'id') : undefined;
      if (!name) continue;
      const first = at;
      while (!open[0].endsWith('/>') && at < tags.length - 1 && !(tags[at]?.[2] && tags[at]?.[3] === open[3])) at++;
      const [body, close] = [spanOf(open).end, spanOf(tags[at] as RegExpExecArray)];
      const decl = facts.declare('function', name.text, {
        site: { name, whole: { start: open.index, end: close.end } },
      });
      if (open[3] !== 'sql') decl.decorators.push(facts.call(facts.name('Statement'), [string(namespace)]));
      for (const tag of tags.slice(first, at + 1)) owners.set(tag, decl);
      noteSql(facts, sqlOf(text.slice(body, close.start)), body);
    }
    const byName = new Map(facts.file.members.map((decl) => [decl.name, decl]));
    for (const tag of tags) {
      if (tag[2] || !tag[3]) continue;
      facts.within(owners.get(tag) ?? facts.file, () => {
        for (const type of TYPE_ATTRIBUTES.map((name) => attribute(tag, name)))
          if (type?.text.includes('.')) facts.use('type', typeNamed(facts, type.text), lastWord(type));
        // A fragment that is included, or the statement of a nested select.
        const other = attribute(tag, 'refid') ?? attribute(tag, 'select');
        if (!other) return;
        const dot = other.text.lastIndexOf('.');
        const [owner, id] = [dot < 0 ? namespace : other.text.slice(0, dot), other.text.slice(dot + 1)];
        const own = owner === namespace ? byName.get(id) : undefined;
        if (own || tag[3] !== 'include')
          facts.use('call', facts.call(own ? declared(own) : member(typeNamed(facts, owner), id)), lastWord(other));
      });
    }
  },
};
