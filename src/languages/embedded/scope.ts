// What the places that render a template put in its scope.
import { nearest } from '../../facts/published.js';
import { renderingKey, TEMPLATE_SYMBOL, templateKey } from '../../facts/templates.js';
import { type Decl, type Expr, enclosing, Space } from '../../facts/vocabulary.js';
import { instance, optionsOf, type Resolver, type Type, union } from '../../resolve/api.js';

export function templateAround(resolver: Resolver, { decl }: Expr): Decl | undefined {
  const template = enclosing(decl, ({ symbol }) => symbol === TEMPLATE_SYMBOL);
  return template && resolver.project.touch(template);
}

/** Of several applications with a template of one name, each renders its own. */
export function renderingsOf(resolver: Resolver, template: Decl): readonly Decl[] {
  return resolver.remember(template, 'renderings', [], () => {
    const namesakes = resolver.publishedUnder(template.unit, templateKey(template.name));
    return resolver
      .publishedUnder(template.unit, renderingKey(template.name))
      .filter(({ unit }) => nearest(namesakes, unit).includes(template));
  });
}

/** The template whose scope a rendering hands on. */
export function includerOf(resolver: Resolver, { value }: Decl): Decl | undefined {
  return value?.decl && resolver.project.touch(value.decl);
}

/** A caller that holds a story or a comment tests which it is, and passes only a comment as `comment`. */
function namedAfter(value: Type, variable: string): Type {
  const wanted = variable.replace(/[$_]/g, '').toLowerCase();
  const fitting = optionsOf(value).filter((type) => type.tag === 'instance' && type.decl.name.toLowerCase() === wanted);
  return fitting.length > 0 ? union(fitting) : value;
}

/** Any of the values that the template is given under `name`, or undefined if it is given none. */
export function passedVariable(resolver: Resolver, template: Decl, name: string): Type | undefined {
  return resolver.rememberIn(template, 'passed', name, undefined, () => {
    const templates = new Set([template]);
    const values: Type[] = [];
    for (const one of templates) {
      for (const rendering of renderingsOf(resolver, one)) {
        const found = resolver.findMember(instance(rendering), name, Space.Any, template.unit);
        const includer = includerOf(resolver, rendering);
        if (found) values.push(resolver.asValue(found));
        else if (includer) templates.add(includer);
      }
    }
    if (values.length === 0) return undefined;
    resolver.markInferred('template-variable');
    return namedAfter(union(values), name);
  });
}
