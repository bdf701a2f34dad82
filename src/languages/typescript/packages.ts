// Whether a package that is imported by name is one of the repository's own.
import { isBuiltin } from 'node:module';
import satisfies from 'semver/functions/satisfies.js';
import validRange from 'semver/ranges/valid.js';
import { folderOf, foldersUp, joinPath } from '../../facts/published.js';
import type { Unit } from '../../facts/vocabulary.js';
import { compileGlob, matchesGlob } from '../../files/glob.js';
import type { Resolver } from '../../resolve/api.js';
import { packageNameKey } from './flags.js';
import type { PackageManifest } from './manifests.js';

const BY_FOLDER = /^(?:file:|link:|portal:|workspace:(?=\.)|(?=\.\.?\/))(.*)/;
const BY_NAME = /^(?:(workspace|npm):(?:((?:@[^/]+\/)?[a-z][^@]*)(?:@|$))?)?(.*)/;
const FIXTURE = /(^|\/)(__)?(fixtures?|tests?|templates?|examples?)(__)?\//;

export const within = (folder: string, name: string): string => (folder ? `${folder}/${name}` : name);

/** Whether `path` matches the pattern, or lies in a folder that does. */
export function holds(pattern: string, path: string): boolean {
  if (!/[*?]/.test(pattern)) return `${path}/`.startsWith(pattern && `${pattern}/`);
  const glob = compileGlob(pattern);
  return foldersUp(path).some((above) => matchesGlob(glob, above.split('/')));
}

export const packageAt = (resolver: Resolver, folder: string): PackageManifest | undefined =>
  resolver.project.manifest<PackageManifest>(within(folder, 'package.json'));

/** What the nearest package.json that lists `name` asks for, and its folder. */
function requestFor(resolver: Resolver, folder: string, name: string): [asked: string, by: string] | undefined {
  for (const above of foldersUp(folder)) {
    const { requests = {} } = packageAt(resolver, above) ?? {};
    if (Object.hasOwn(requests, name)) return [requests[name] ?? '', above];
  }
  return undefined;
}

function meets({ version, isPrivate }: PackageManifest, range: string): boolean {
  if (range === '*' || range === '') return true;
  // A tag or a catalogue's entry means what is published.
  if (validRange(range) === null) return !isPrivate && !range.includes('/');
  // A package whose release sets its version has a placeholder here, or nothing.
  if (version === undefined || version.startsWith('0.0.0')) return !isPrivate || satisfies(version ?? '', range);
  return satisfies(version, range, { includePrerelease: true });
}

function nearestHome(
  resolver: Resolver,
  homes: readonly string[],
  folder: string,
  isAskedFor: boolean,
): string | undefined {
  for (const above of foldersUp(folder)) {
    const isMember = (home: string): boolean =>
      (packageAt(resolver, above)?.workspaces ?? []).some((pattern) =>
        holds(joinPath(above, pattern) ?? pattern, home),
      );
    const below = homes.filter((home) => holds(above, home));
    // A copy kept as a test's fixture is not what the rest of the project imports.
    const home = below.find((candidate) => !FIXTURE.test(`${candidate.slice(above.length)}/`)) ?? below.find(isMember);
    if (home !== undefined) return home;
  }
  return isAskedFor ? homes[0] : undefined;
}

/** The folder of the nearest package.json, or the root. */
export function packageAround(resolver: Resolver, folder: string): string {
  return resolver.remember(
    undefined,
    `package around ${folder}`,
    '',
    () => foldersUp(folder).find((above) => resolver.project.hasFile(within(above, 'package.json'))) ?? '',
  );
}

/** The folder that a package asks for by its path, or those of the packages that would do. */
type Homes = string | undefined | { homes: string[]; isLinked: boolean };

function homesFor(resolver: Resolver, from: Unit, folder: string, name: string): Homes {
  const [asked, by = ''] = requestFor(resolver, folder, name) ?? [];
  const path = BY_FOLDER.exec(asked ?? '')?.[1];
  if (path !== undefined) return joinPath(by, path);
  if (asked === undefined && isBuiltin(name)) return undefined;
  const [, protocol, realName = name, range = ''] = BY_NAME.exec(asked ?? '') ?? [];
  const isLinked = protocol === 'workspace';
  const homes = resolver.project
    .publishers(from, packageNameKey(realName))
    .map(folderOf)
    .filter((home) => {
      const manifest = packageAt(resolver, home);
      // A package can import itself by name, whichever of its releases the packages above it use.
      const isItself = protocol === undefined && holds(home, folder) && home.length > by.length;
      return isLinked || isItself || (manifest !== undefined && meets(manifest, range));
    });
  return homes.length > 0 ? { homes, isLinked } : undefined;
}

function homeOf(resolver: Resolver, from: Unit, folder: string, name: string): string | undefined {
  const around = packageAround(resolver, folder);
  const found = resolver.remember(undefined, `homes ${around} ${name}`, undefined, () =>
    homesFor(resolver, from, around, name),
  );
  if (typeof found !== 'object') return found;
  return resolver.remember(undefined, `home ${folder} ${name}`, undefined, () =>
    nearestHome(resolver, found.homes, folder, found.isLinked),
  );
}

/** The folder of the project's package that `specifier` begins with, and the rest of it. */
export function workspaceOf(
  resolver: Resolver,
  from: Unit,
  folder: string,
  specifier: string,
): [folder: string, subpath: string] | undefined {
  const [name = ''] = /^(@[^/]+\/)?[^/]+/.exec(specifier) ?? [];
  const home = homeOf(resolver, from, folder, name);
  return home === undefined ? undefined : [home, specifier.slice(name.length)];
}
