// What a module tells Django's and Jinja's templates: the context that it renders with, and its tags and filters.
import type { FactsBuilder } from '../../../facts/builder.js';
import { bare, declared, lastName, operand, self, tuple, typed } from '../../../facts/expressions.js';
import { helperKey } from '../../../facts/templates.js';
import { Draft, type Expr, LiteralKind, type Reference } from '../../../facts/vocabulary.js';
import { labelledIn, publishRendering } from '../../embedded/template.js';

type Entry = [name: string, value: Expr];

const MAY_CONCERN = /\.(html?|txt|xml|j2|jinja2?)["']|template|jinja/i;
const TEMPLATE_NAME = /^[\w./-]+\.(html?|txt|xml|j2|jinja2?)$/;
const DJANGO_KINDS = /^(?:(filter)|(?:simple_|simple_block_|inclusion_)?tag)$/;
const JINJA_KINDS = /^(?:add_)?(?:app_)?template_(filter|global)$/;

const isString = (expr: Expr | undefined): expr is Expr => expr?.kind === 'literal' && expr.slot === LiteralKind.String;

/** The templates that a value may name. */
function templatesIn(value: Expr | undefined, depth = 0): string[] {
  if (value?.kind === 'literal') return TEMPLATE_NAME.test(value.text) ? [value.text] : [];
  const isChoice = value && depth < 3 && /^(local|either|labelled)$/.test(value.kind);
  return isChoice ? value.operands.flatMap((option) => templatesIn(option, depth + 1)) : [];
}

class Publisher {
  private readonly stores: Reference[];
  /** The name by which templates load this module, if it is a library of tags. */
  private readonly library: string | undefined;

  constructor(private readonly facts: FactsBuilder) {
    this.stores = facts.references.filter(({ role, expr }) => role === 'store' && operand(expr).kind === 'index');
    this.library = /(?:^|\/)templatetags\/(\w+)\.py$/.exec(facts.path)?.[1];
  }

  /** The entries of a dictionary, with those that the symbol `from` adds to it under its name. */
  private entriesOf(value: Expr | undefined, from: number, depth = 0): Entry[] {
    if (!value || depth > 3) return [];
    const { kind, operands, text } = value;
    if (kind === 'dictionary')
      return operands.flatMap((key, i) => (i % 2 === 0 && isString(key) ? [[key.text, operand(value, i + 1)]] : []));
    if (kind === 'call') return lastName(operand(value)) === 'dict' ? labelledIn(operands) : [];
    if (!/^(local|either|labelled|spread)$/.test(kind)) return [];
    const added = this.stores.flatMap(({ expr, from: owner }): Entry[] => {
      const [holder, key] = operand(expr).operands;
      const isSame = kind === 'local' && owner === from && holder?.text === text;
      return isSame && isString(key) ? [[key.text, operand(expr, 1)]] : [];
    });
    return [...operands.flatMap((part) => this.entriesOf(part, from, depth + 1)), ...added];
  }

  private returnedBy(code: Draft | undefined): Entry[] {
    return code ? this.facts.returnedBy(code).flatMap((value) => this.entriesOf(value, code.symbol)) : [];
  }

  /** `registrar` is a call or a decorator. */
  private register(registrar: Expr, target: Expr): void {
    const callee = registrar.kind === 'call' ? operand(registrar) : registrar;
    const word = lastName(callee);
    const django = this.library && callee.kind === 'member' ? DJANGO_KINDS.exec(word) : undefined;
    const kind = django ? (django[1] ?? 'tag') : JINJA_KINDS.exec(word)?.[1];
    if (!kind) return;
    const args = registrar.kind === 'call' ? registrar.operands.slice(1) : [];
    const given = new Map(labelledIn(args)).get('name') ?? (word === 'inclusion_tag' ? undefined : args.find(isString));
    this.publish(kind, django ? this.library : '', given?.text ?? lastName(target), target);
  }

  private publish(kind: string, library: string | undefined, name: string, target: Expr): void {
    const alias = new Draft('alias', name, this.facts.file);
    alias.value = target;
    this.facts.publish(helperKey(kind, `${library}.${name}`), alias);
  }

  readCall(call: Expr, from: number): void {
    const args = call.operands.slice(1);
    const callee = operand(call);
    const given = args.find((arg) => arg.kind === 'name' || arg.kind === 'member' || arg.kind === 'decl');
    if (given) this.register(call, given);
    if (lastName(callee) === 'update')
      for (const entry of labelledIn(args)) this.readTableEntry(operand(callee), entry);
    const at = args.findIndex((arg) => templatesIn(arg).length > 0);
    if (at < 0 || /^(open|join|Path|inclusion_tag)$/.test(lastName(callee))) return;
    const rest = args.slice(at + 1);
    const context = [...labelledIn(rest), ...rest.flatMap((arg) => this.entriesOf(arg, from))];
    for (const name of templatesIn(args[at])) publishRendering(this.facts, name, context);
  }

  /** `env.filters["name"] = function`. */
  private readTableEntry(table: Expr, [name, value]: Entry): void {
    const kind = table.kind === 'member' ? /^(filter|global)s$/.exec(table.text)?.[1] : undefined;
    if (kind) this.publish(kind, '', name, value);
  }

  readStores(): void {
    for (const { expr } of this.stores) {
      const [table, key] = operand(expr).operands;
      if (table && isString(key)) this.readTableEntry(table, [key.text, operand(expr, 1)]);
    }
  }

  readFunction(code: Draft): void {
    for (const decorator of code.decorators) {
      this.register(decorator, declared(code));
      if (decorator.kind !== 'call' || lastName(operand(decorator)) !== 'inclusion_tag') continue;
      for (const name of templatesIn(operand(decorator, 1))) publishRendering(this.facts, name, this.returnedBy(code));
    }
  }

  /** A class-based view. */
  readClass(view: Draft): void {
    const own = (name: string): Draft | undefined => view.members.find((member) => member.name === name);
    const [model, objectName] = [own('model')?.value, own('context_object_name')?.value?.text];
    const isList = view.supers.some((base) => /ListView$/.test(lastName(base)));
    const context: Entry[] = [['view', self(view)], ...this.returnedBy(own('get_context_data'))];
    if (model) {
      const [value, suffix] = isList ? [tuple([typed(model)], 'list'), '_list'] : [typed(model), ''];
      context.push([`object${suffix}`, value], [objectName ?? lastName(bare(model)).toLowerCase() + suffix, value]);
    }
    for (const name of templatesIn(own('template_name')?.value)) publishRendering(this.facts, name, context);
  }
}

export function publishForTemplates(facts: FactsBuilder): void {
  if (!MAY_CONCERN.test(facts.source.text)) return;
  const publisher = new Publisher(facts);
  for (const { role, expr, from } of facts.references) if (role === 'call') publisher.readCall(expr, from);
  publisher.readStores();
  for (const decl of facts.symbolDecls()) {
    if (decl.kind === 'class') publisher.readClass(decl);
    else publisher.readFunction(decl);
  }
}
