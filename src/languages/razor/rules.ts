// What a Razor file sees without saying so: the directives of the import files above it, its namespace, its code-behind.
import { operand } from '../../facts/expressions.js';
import { baseNameOf, folderOf, foldersUp, joinPath, nearest } from '../../facts/published.js';
import { templateKey } from '../../facts/templates.js';
import { type Decl, type Expr, IN_HEADING, type Unit } from '../../facts/vocabulary.js';
import { external, instance, named, type Resolver, type Rules, type Type } from '../../resolve/api.js';
import { PROJECTS_KEY, type ProjectFile } from '../csharp/flags.js';
import { rules as csharp } from '../csharp/rules.js';
import { componentKey, type Directives } from './keys.js';

/** The import files in its folder and those above, nearest first. */
function importsOf({ project }: Resolver, { path }: Unit): string[] {
  const name = /\.razor$/i.test(path) ? '_Imports.razor' : '_ViewImports.cshtml';
  return foldersUp(folderOf(path))
    .map((folder) => joinPath(folder, name) ?? '')
    .filter((file) => project.hasFile(file));
}

/** That of the nearest file which gives one, with the folders between. */
function namespaceOf(resolver: Resolver, unit: Unit): string {
  const { project } = resolver;
  const below = (root: string, file: string): string =>
    [root, ...folderOf(unit.path).slice(folderOf(file).length).split('/').filter(Boolean)].join('.');
  for (const file of [unit.path, ...importsOf(resolver, unit)]) {
    const given = project.manifest<Directives>(file)?.namespace;
    if (given) return below(given, file);
  }
  const projects = project.publishers(unit, PROJECTS_KEY);
  const [own = ''] = foldersUp(folderOf(unit.path)).flatMap((folder) =>
    projects.filter((file) => folderOf(file) === folder),
  );
  return below(project.manifest<ProjectFile>(own)?.rootNamespace ?? baseNameOf(own).replace(/\.csproj$/, ''), own);
}

function namespacesInSight(resolver: Resolver, unit: Unit): readonly string[] {
  return resolver.remember(unit.file, 'namespaces', [], () => {
    const words = namespaceOf(resolver, unit).split('.');
    const files = [unit.path, ...importsOf(resolver, unit)];
    return [
      ...words.map((_, i) => words.slice(0, words.length - i).join('.')),
      ...files.flatMap((file) => resolver.project.manifest<Directives>(file)?.usings ?? []),
    ];
  });
}

function importedName(resolver: Resolver, { text, slot, unit }: Expr): Type | undefined {
  const space = slot & ~IN_HEADING;
  // An import file's `@inject` holds for the files below it.
  const injectors = importsOf(resolver, unit).flatMap((file) => resolver.publishedUnder(unit, templateKey(file)));
  let found = resolver.meaningOf(injectors.flatMap((type) => resolver.project.members(type, text)).slice(0, 1), space);
  for (const name of namespacesInSight(resolver, unit)) found ??= resolver.packageMember(name, text, space, unit);
  return found;
}

function classNamed(resolver: Resolver, container: Decl, name: string): Decl | undefined {
  const inside = (decl: Decl): Decl | undefined =>
    decl.kind === 'package'
      ? classNamed(resolver, decl, name)
      : decl.kind === 'class' && decl.name === name
        ? decl
        : undefined;
  return resolver.project.allMembers(container).map(inside).find(Boolean);
}

const operators = {
  /** The other part of a component's class, in `Name.razor.cs`. */
  'code behind'(resolver, { unit: { path } }) {
    const file = /\.razor$/i.test(path) ? resolver.project.file(`${path}.cs`) : undefined;
    const part = file && classNamed(resolver, file, baseNameOf(path).replace(/\.\w+$/, ''));
    return part ? instance(resolver.principalOf(part)) : external('Microsoft.AspNetCore.Razor');
  },
  component(resolver, expr) {
    const written = operand(expr).text;
    const [qualifier, name] = [written.slice(0, Math.max(0, written.lastIndexOf('.'))), written.replace(/.*\./, '')];
    const inSight = namespacesInSight(resolver, expr.unit).map((one) => (qualifier ? `${one}.${qualifier}` : one));
    const found = resolver
      .publishedUnder(expr.unit, componentKey(name))
      .filter(({ unit }) => [qualifier, ...inSight].includes(namespaceOf(resolver, unit)));
    resolver.markInferred('razor-component');
    return found.length > 0 ? named(nearest(found, expr.unit).slice(0, 1)) : external(name);
  },
} satisfies Rules['operators'];
export type Operator = keyof typeof operators;

export const rules: Rules = {
  ...csharp,
  operators: { ...csharp.operators, ...operators },
  scopeMember: (resolver, scope, name) =>
    (scope.kind === 'file' ? importedName(resolver, name) : undefined) ?? csharp.scopeMember?.(resolver, scope, name),
};
