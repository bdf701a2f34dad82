// pytest calls the fixtures that the parameters of a test, or of another fixture, name.
import { lastName, operand } from '../../../facts/expressions.js';
import { folderOf, foldersUp } from '../../../facts/published.js';
import { type Decl, type Expr, isFunction, Space } from '../../../facts/vocabulary.js';
import { type Links, named, ownInstance, type Resolver, type Type } from '../../../resolve/api.js';
import { findModule } from '../module-paths.js';

/** pytest collects these files, so their paths stand for an import. */
const TEST_FILE = /(^|\/)(test_[^/]*|[^/]*_test|tests)\.py$/;

const calleeOf = (decorator: Expr): Expr => (decorator.kind === 'call' ? operand(decorator) : decorator);
const decoratorsNamed = (decl: Decl | undefined, name: string): Expr[] =>
  decl?.decorators.filter((decorator) => lastName(calleeOf(decorator)) === name) ?? [];
const optionOf = (decorator: Expr | undefined, label: string): Expr | undefined =>
  decorator?.operands.find(({ kind, text }) => kind === 'labelled' && text === label)?.operands[0];

function isFixture(resolver: Resolver, decl: Decl): boolean {
  return decoratorsNamed(resolver.project.touch(decl), 'fixture').some((decorator) => {
    const origin = resolver.valueFrom(calleeOf(decorator));
    return origin.tag === 'external' && origin.origin.startsWith('pytest');
  });
}

const takesFixtures = (resolver: Resolver, decl: Decl): boolean =>
  isFunction(decl) && ((decl.name.startsWith('test') && TEST_FILE.test(decl.unit.path)) || isFixture(resolver, decl));

/** A file's `conftest.py` files, nearest first, and then the modules that those list in `pytest_plugins`. */
function sharedModules(resolver: Resolver, { unit }: Decl): Decl[] {
  const { project } = resolver;
  const conftests = foldersUp(folderOf(unit.path)).flatMap(
    (folder) => project.file(`${folder}/conftest.py`.replace(/^\//, '')) ?? [],
  );
  const plugins = conftests.flatMap((conftest) => {
    const listed = project.members(conftest, 'pytest_plugins')[0]?.value;
    const names = listed?.kind === 'tuple' ? listed.operands : listed ? [listed] : [];
    return names.map(({ text }) => findModule(resolver, conftest.unit, text, false));
  });
  return [...conftests, ...plugins.flatMap((module) => (module?.tag === 'named' ? module.decls : []))];
}

function fixtureIn(resolver: Resolver, container: Decl, name: string, user: Decl): Decl | undefined {
  const found =
    container.kind === 'class'
      ? resolver.findMember(ownInstance(container), name, Space.Any, user.unit)
      : resolver.moduleMember(container, name, Space.Any);
  const candidates = found?.tag === 'named' ? found.decls : [];
  const renamed = (): Decl | undefined =>
    resolver.project
      .allMembers(container)
      .find((member) => optionOf(decoratorsNamed(member, 'fixture')[0], 'name')?.text === name);
  // A fixture that overrides another may ask for it.
  const fixture = candidates.find((decl) => isFixture(resolver, decl)) ?? renamed();
  return fixture === user ? undefined : fixture;
}

function fixtureFor(resolver: Resolver, user: Decl, name: string): Decl | undefined {
  const isGiven = [user, user.parent]
    .flatMap((decl) => decoratorsNamed(decl, 'parametrize'))
    .filter((decorator) => !optionOf(decorator, 'indirect'))
    .flatMap((decorator) => [operand(decorator, 1), ...operand(decorator, 1).operands])
    .some(({ text }) => text.split(/\s*,\s*/).includes(name));
  if (isGiven) return undefined;
  const own = user.parent?.kind === 'class' ? [user.parent, user.unit.file] : [user.unit.file];
  for (const container of [...own, ...sharedModules(resolver, user)]) {
    const fixture = fixtureIn(resolver, container, name, user);
    if (fixture) return fixture;
  }
  return undefined;
}

/** What the fixture that a parameter names returns, or yields. */
export function fixtureValue(resolver: Resolver, owner: Decl, position: number): Type | undefined {
  const param = owner.params[position];
  const fixture =
    param && !param.value && takesFixtures(resolver, owner) ? fixtureFor(resolver, owner, param.name) : undefined;
  if (!fixture) return undefined;
  resolver.markInferred('pytest-fixture');
  const result = resolver.resultOfNamed(named([fixture]));
  return (
    resolver.argumentAs(owner.unit, result, 'Iterator') ??
    resolver.argumentAs(owner.unit, result, 'Awaitable') ??
    result
  );
}

export function linkFixtures(resolver: Resolver, decl: Decl, links: Links): void {
  if (!takesFixtures(resolver, decl)) return;
  const marked = [decl, decl.parent]
    .flatMap((holder) => decoratorsNamed(holder, 'usefixtures'))
    .flatMap(({ operands }) => operands.slice(1));
  const names = [
    ...decl.params.filter(({ value }) => !value).map(({ name }) => name),
    ...marked.map(({ text }) => text),
  ];
  for (const fixture of names.flatMap((name) => fixtureFor(resolver, decl, name) ?? []))
    links.add('bridges', fixture, 'pytest-fixture', decl, true);
}
