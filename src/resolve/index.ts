import type { FileFlow } from '../facts/constraints.js';
import { decodeBody, decodeSummary } from '../facts/decode.js';
import type { Fragment } from '../facts/fragments.js';
import type { Body, DecodedUnit, Unit } from '../facts/vocabulary.js';
import type { Links, Resolver, Rules } from './api.js';
import { linkDeclaration } from './dispatch.js';
import { Engine } from './engine.js';
import { FileLinks } from './links.js';
import type { Family } from './project.js';
import { linkReference } from './references.js';
import type { ResolvedFile, Workspace } from './workspace.js';

export interface ProjectResolver {
  /** All summaries and providers must be in place. The order of files makes no difference. */
  resolve(path: string, body: Uint8Array): ResolvedFile;
  /** Runs work that belongs to no one file, and gives the keys that it asked for. */
  consult(work: (resolver: Resolver) => void): Int32Array;
  knows(language: string): boolean;
  /** To be called after summaries or providers have changed, with the files that were added, changed or removed. */
  invalidate(paths: Iterable<string>): void;
}

/** Reads a resolved file for routes and bridges. What it asks for counts among the file's dependencies. */
export type FragmentFinder = (resolver: Resolver, unit: Unit, body: Body, links: Links) => Fragment[];

export interface ResolverLanguage {
  readonly name: string;
  readonly family: string;
  rules(): Promise<Rules>;
}

export interface ResolverSetup {
  languages: readonly ResolverLanguage[];
  /** The encoded summary of a language's prelude, if it has one. */
  prelude(language: string): Uint8Array | undefined;
  findFragments: FragmentFinder;
  /** Reads a resolved file for the flow of values, on the same terms. */
  findConstraints(resolver: Resolver, unit: Unit, body: Body, links: Links): FileFlow | undefined;
}

function families({ languages, prelude }: ResolverSetup): Map<string, Family> {
  // Preludes carry memos, so each resolver decodes its own.
  const decoded = new Map<string, DecodedUnit | undefined>();
  const preludeOf = (language: string): DecodedUnit[] => {
    if (!decoded.has(language)) {
      const bytes = prelude(language);
      decoded.set(language, bytes && decodeSummary('', bytes));
    }
    return [decoded.get(language) ?? []].flat();
  };
  return new Map(
    languages.map(({ name, family }) => {
      const kin = languages
        .filter((other) => other.family === family && other.name !== name)
        .map((other) => other.name);
      let preludes: DecodedUnit[] | undefined;
      return [name, { name: family, preludes: () => (preludes ??= [name, ...kin].flatMap(preludeOf)) }];
    }),
  );
}

function resolveUnit(
  resolver: Engine,
  unit: DecodedUnit,
  bytes: Uint8Array,
  { findFragments, findConstraints }: ResolverSetup,
): ResolvedFile {
  const body = decodeBody(unit, bytes);
  const links = new FileLinks(resolver, unit);
  let fragments: Fragment[] = [];
  let flow: FileFlow | undefined;
  const dependencies = resolver.tracker.recording(() => {
    for (const placed of body.declared)
      links.at(placed, placed.decl.symbol, () => linkDeclaration(resolver, placed.decl, links));
    for (const reference of body.references) linkReference(resolver, reference, links);
    flow = findConstraints(resolver, unit, body, links);
    fragments = findFragments(resolver, unit, body, links);
  });
  return { ...links.finish(), fragments, flow, dependencies };
}

/** Loads the rules of the workspace's languages and their kin. A file of any other needs a new resolver. */
export async function createResolver(workspace: Workspace, setup: ResolverSetup): Promise<ProjectResolver> {
  const { languages } = setup;
  const used = new Set(
    workspace.languages().map((name) => languages.find((language) => language.name === name)?.family),
  );
  const wanted = languages.filter(({ family }) => used.has(family));
  const rules = new Map(
    await Promise.all(wanted.map(async (language) => [language.name, await language.rules()] as const)),
  );
  const resolver = new Engine(workspace, families(setup), rules);
  return {
    resolve(path, body) {
      resolver.relieveMemory();
      const resolved =
        body.length > 0 && resolver.project.visit(path, (unit) => resolveUnit(resolver, unit, body, setup));
      return resolved || { edges: [], unresolved: [], merged: [], fragments: [], dependencies: new Int32Array() };
    },
    consult(work) {
      resolver.relieveMemory();
      return resolver.tracker.recording(() => work(resolver));
    },
    knows: (language) => rules.has(language),
    invalidate: (paths) => resolver.invalidate(paths),
  };
}
