// The scope of a Rails view: its locals, the helpers, and the instance variables of the controllers that render it.
import { operand } from '../../facts/expressions.js';
import { railsViewFolder } from '../../facts/templates.js';
import { type Decl, type Expr, isClassLike, Space } from '../../facts/vocabulary.js';
import {
  external,
  instance,
  optionsOf,
  type Resolver,
  type Rules,
  type Type,
  UNKNOWN,
  union,
} from '../../resolve/api.js';
import { passedVariable, renderingsOf, templateAround } from '../embedded/scope.js';
import { controllerKey, viewHelper } from '../ruby/libraries/view-helpers.js';
import { rules as ruby } from '../ruby/rules.js';

/** The controllers and mailers that render a view, directly or through other views. */
function controllersOf(resolver: Resolver, template: Decl): readonly Type[] {
  return resolver.remember(template, 'controllers', [], () => {
    const controllers = new Set<Decl>();
    const views = new Set([template]);
    for (const view of views) {
      const renderers = renderingsOf(resolver, view).flatMap(({ context }) => context?.decl ?? []);
      for (const renderer of renderers)
        (isClassLike(renderer) ? controllers : views).add(resolver.project.touch(renderer));
      if (renderers.length > 0 && /(^|\/)_[^/]*$/.test(view.name)) continue;
      const folder = railsViewFolder(view.unit.path)?.replace(/^layouts$/, 'application') ?? '';
      const home = view.unit.path.slice(0, view.unit.path.lastIndexOf('views/'));
      for (const own of resolver.publishedUnder(view.unit, controllerKey(folder)))
        if (own.unit.path.startsWith(home)) controllers.add(own);
    }
    return Array.from(controllers, (decl) => instance(resolver.principalOf(decl)));
  });
}

/** The view, if `member` is a name that stands in it without a receiver. */
function viewOf(resolver: Resolver, member: Expr): Decl | undefined {
  const receiver = operand(member);
  const isBare = member.kind === 'member' && receiver.kind === 'operator' && receiver.text === 'main';
  return isBare ? templateAround(resolver, receiver) : undefined;
}

/** `render @stories` gives `stories/_story` each of them as `story`. */
function ownRecord(resolver: Resolver, { name: view, unit }: Decl, name: string): Type | undefined {
  if (!view.endsWith(`/_${name}`)) return undefined;
  const className = name.replace(/(?:^|_)(.)/g, (_, letter: string) => letter.toUpperCase());
  const model = resolver.packageMember('', className, Space.Type, unit);
  if (model?.tag !== 'named' || !model.decls[0]?.unit.path.includes('app/models/')) return undefined;
  resolver.markInferred('template-variable');
  return resolver.asType(model);
}

function localOf(resolver: Resolver, view: Decl, name: string): Type | undefined {
  const passed = passedVariable(resolver, view, name);
  const isKnown = passed && optionsOf(passed).some(({ tag }) => tag === 'instance');
  return isKnown ? passed : (ownRecord(resolver, view, name) ?? passed);
}

function instanceVariable(resolver: Resolver, view: Decl, { text, unit }: Expr): Type {
  const found = controllersOf(resolver, view).flatMap((type) => resolver.findMember(type, text, Space.Any, unit) ?? []);
  const value = found.length > 0 ? union(found.map((variable) => resolver.asValue(variable))) : UNKNOWN;
  resolver.markInferred('template-variable');
  return value;
}

export const rules: Rules = {
  ...ruby,
  missingMember(resolver, receiver, member) {
    const view = viewOf(resolver, member);
    if (!view) return ruby.missingMember?.(resolver, receiver, member);
    if (member.text.startsWith('@')) return instanceVariable(resolver, view, member);
    if (resolver.speculate(() => localOf(resolver, view, member.text))) return external('');
    return (
      viewHelper(resolver, member, () => controllersOf(resolver, view)) ??
      ruby.missingMember?.(resolver, receiver, member) ??
      external(member.text)
    );
  },
  callResult(resolver, call, choice) {
    const view = viewOf(resolver, operand(call));
    return (view && localOf(resolver, view, operand(call).text)) ?? ruby.callResult?.(resolver, call, choice);
  },
};
