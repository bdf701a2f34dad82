// Hands the resolver what it must not import: the languages, their preludes and the frameworks.
import { existsSync, readFileSync } from 'node:fs';
import { builtFile } from '../assets.js';
import { findFragments } from '../frameworks/index.js';
import { LANGUAGES, languageNamed } from '../languages/registry.js';
import { createResolver, type ProjectResolver } from '../resolve/index.js';
import type { Workspace } from '../resolve/workspace.js';

export function startResolver(workspace: Workspace): Promise<ProjectResolver> {
  return createResolver(workspace, {
    languages: LANGUAGES,
    prelude(language) {
      const path = builtFile(`preludes/${language}.facts`);
      return existsSync(path) ? readFileSync(path) : undefined;
    },
    findFragments(resolver, unit, body, links) {
      const language = languageNamed(unit.language);
      if (!language) return [];
      const kind = { family: language.family, isTest: language.testPaths.test(unit.path) };
      return findFragments(kind, resolver, unit, body, links);
    },
  });
}
