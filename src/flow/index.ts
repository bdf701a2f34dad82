import type { FlowLink } from '../facts/constraints.js';
import { hashText } from '../facts/keys.js';
import type { Resolver } from '../resolve/api.js';
import { SITES_KEY } from './digests.js';
import { Linker } from './links.js';
import { type FlowProject, Solver } from './solver.js';

export { findConstraints } from './constraints.js';

/** The links, and the keys of the constraints that were read: see `digests.ts`. */
export function solve(resolver: Resolver, project: FlowProject): { links: FlowLink[]; keys: number[] } {
  const solver = new Solver(resolver, project);
  solver.run();
  const linker = new Linker(solver);
  for (const { path, constraints } of project.files)
    for (const site of constraints.sites) linker.link(path, constraints.terms, site);
  return { links: linker.links, keys: [SITES_KEY, ...Array.from(solver.asked, (key) => hashText(key))] };
}
