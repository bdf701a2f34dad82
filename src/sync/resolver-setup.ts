// Hands the resolver what it must not import: the languages, their preludes, value flow and the frameworks.
import { existsSync, readFileSync } from 'node:fs';
import { builtFile } from '../assets.js';
import type { Solution, StoredConstraints } from '../facts/constraints.js';
import { findConstraints, solve } from '../flow/index.js';
import { findFragments } from '../frameworks/index.js';
import { LANGUAGES, languageNamed, languageOf } from '../languages/registry.js';
import { createResolver, type ProjectResolver } from '../resolve/index.js';
import type { Workspace } from '../resolve/workspace.js';

export function startResolver(workspace: Workspace): Promise<ProjectResolver> {
  return createResolver(workspace, {
    languages: LANGUAGES,
    prelude(language) {
      const path = builtFile(`preludes/${language}.facts`);
      return existsSync(path) ? readFileSync(path) : undefined;
    },
    findConstraints,
    findFragments(resolver, unit, body, links) {
      const language = languageNamed(unit.language);
      if (!language) return [];
      const kind = { family: language.family, isTest: language.testPaths.test(unit.path) };
      return findFragments(kind, resolver, unit, body, links);
    },
  });
}

export function solveFlow(resolver: ProjectResolver, files: readonly StoredConstraints[]): Solution {
  const tests = new Map<string, boolean>();
  const isTest = (path: string): boolean => {
    if (!tests.has(path)) tests.set(path, languageOf(path)?.testPaths.test(path) ?? false);
    return tests.get(path) as boolean;
  };
  let solution: ReturnType<typeof solve> = { links: [], keys: [] };
  const summaryKeys = resolver.consult((engine) => {
    solution = solve(engine, { files, isTest });
  });
  return { links: solution.links, keys: Int32Array.from([...summaryKeys, ...solution.keys]).sort() };
}
