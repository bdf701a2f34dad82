import { existsSync, readFileSync } from 'node:fs';
import { builtFile } from '../assets.js';
import { decodeSummary } from './decode.js';
import type { Unit } from './vocabulary.js';

/** The summary of a language's `prelude.txt`, which the build has read with that language's own front end. */
export function preludeUnit(language: string): Unit | undefined {
  const path = builtFile(`preludes/${language}.facts`);
  return existsSync(path) ? decodeSummary('', readFileSync(path)) : undefined;
}
