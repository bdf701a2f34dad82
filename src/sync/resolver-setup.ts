// Hands the resolver what it must not import: the languages, their preludes, value flow and the frameworks.
import { existsSync, readFileSync } from 'node:fs';
import { builtFile } from '../assets.js';
import type { FlowLink } from '../facts/constraints.js';
import { type FlowProject, findConstraints, type Solution, solve } from '../flow/index.js';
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

/** The links, and the sorted keys of all that they rest on: constraints and summaries alike. */
export function solveFlow(
  resolver: ProjectResolver,
  project: Omit<FlowProject, 'isTest'>,
): { links: FlowLink[]; keys: Int32Array } {
  const tests = new Map<string, boolean>();
  const isTest = (path: string): boolean => {
    if (!tests.has(path)) tests.set(path, languageOf(path)?.testPaths.test(path) ?? false);
    return tests.get(path) as boolean;
  };
  let solution: Solution = { links: [], keys: [] };
  const summaryKeys = resolver.consult((engine) => {
    solution = solve(engine, { ...project, isTest });
  });
  return { links: solution.links, keys: Int32Array.from([...summaryKeys, ...solution.keys]).sort() };
}
