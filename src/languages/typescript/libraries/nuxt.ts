// Names that a component framework's compiler supplies without an import.
import { folderOf, foldersUp, joinPath, nearest } from '../../../facts/published.js';
import { type Expr, Space } from '../../../facts/vocabulary.js';
import { named, type Resolver, type Type } from '../../../resolve/api.js';
import { autoImportKey } from '../flags.js';

const AUTO_IMPORTED = ['composables', 'utils', 'stores', 'server/utils'].flatMap((folder) => [folder, `app/${folder}`]);

/** The files whose exports a Nuxt application sees everywhere. */
function autoImportedFiles(resolver: Resolver, folder: string): string[] {
  return resolver.remember(undefined, `auto-imports ${folder}`, [], () => {
    const { project } = resolver;
    const homes = ['nuxt.config.ts', 'nuxt.config.js'].flatMap((name) => project.filesNamed(name).map(folderOf));
    const home = foldersUp(folder).find((above) => homes.includes(above));
    return home === undefined ? [] : AUTO_IMPORTED.flatMap((name) => project.filesIn(joinPath(home, name) ?? ''));
  });
}

export function implicitName(resolver: Resolver, { unit, text }: Expr): Type | undefined {
  const components =
    unit.language === 'vue' && /^[A-Z]/.test(text)
      ? nearest(resolver.publishedUnder(unit, autoImportKey(text.replace(/^Lazy(?=[A-Z])/, ''))), unit)
      : [];
  let found: Type | undefined = components.length === 1 ? named(components) : undefined;
  for (const path of found ? [] : autoImportedFiles(resolver, folderOf(unit.path))) {
    const file = resolver.project.file(path);
    const isDefault = path.replace(/^.*\/|\.\w+$/g, '') === text;
    found ??=
      file &&
      (resolver.moduleMember(file, text, Space.Value) ??
        (isDefault ? resolver.moduleMember(file, 'default', Space.Value) : undefined));
  }
  if (found) resolver.markInferred('auto-import');
  return found;
}
