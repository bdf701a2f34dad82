// The methods that every Rails view and helper can call: those of `app/helpers`, and those named by `helper_method`.
import { nearest } from '../../../facts/published.js';
import { helperKey } from '../../../facts/templates.js';
import { type Expr, Space } from '../../../facts/vocabulary.js';
import { named, type Resolver, type Type, union } from '../../../resolve/api.js';

export const controllerKey = (folder: string): string => helperKey('controller', folder);
export const isHelperFile = (path: string): boolean => /(^|\/)app\/helpers\//.test(path);

export function viewHelper(
  resolver: Resolver,
  { text, unit }: Expr,
  controllers: () => readonly Type[] = () => [],
): Type | undefined {
  const helpers = nearest(resolver.publishedUnder(unit, helperKey('helper', text)), unit);
  const exposers = helpers.length > 0 ? [] : nearest(resolver.publishedUnder(unit, helperKey('exposed', text)), unit);
  if (helpers.length + exposers.length === 0) return undefined;
  resolver.markInferred('rails-helper');
  if (helpers.length > 0) return union(helpers.map((helper) => named([helper])));
  const methodsOf = (types: readonly Type[]): Type[] =>
    types.flatMap((type) => resolver.findMember(type, text, Space.Callable, unit) ?? []);
  const own = methodsOf(controllers());
  const methods = own.length > 0 ? own : methodsOf(exposers.map((type) => resolver.selfOf(type)));
  return methods.length > 0 ? union(methods) : undefined;
}
