// A case is one text file: a sentence on what it shows, then files, each opened by `-- path --`.
// The markers in its comments are described in CONTRIBUTING.md.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

const MARKER = /@(def|calls|refs|never|reaches|route|external|inferred|unresolved|reads|writes|maps):("[^"]*"|\w+)/g;
const CASES = fileURLToPath(new URL('../cases', import.meta.url));

export interface Mark {
  kind: string;
  value: string;
  file: string;
  line: number;
}

export interface MarkerCase {
  name: string;
  /** Path to text, without the markers. */
  files: Record<string, string>;
  marks: Mark[];
}

export function parseCase(name: string, text: string): MarkerCase {
  const found: MarkerCase = { name, files: {}, marks: [] };
  const parts = text.split(/^-- (.+) --\n/m);
  for (let i = 1; i < parts.length; i += 2) {
    const file = parts[i];
    const lines = parts[i + 1].split('\n').map((source, n) =>
      source.replace(MARKER, (_, kind, value) => {
        found.marks.push({ kind, value: value.replaceAll('"', ''), file, line: n + 1 });
        return '';
      }),
    );
    found.files[file] = lines.join('\n');
  }
  return found;
}

/** Every case below test/cases, in order of name. */
export function loadCases(): MarkerCase[] {
  const paths = readdirSync(CASES, { recursive: true, encoding: 'utf8' }).filter((path) => path.endsWith('.txt'));
  return paths.sort().map((path) => parseCase(path.replaceAll('\\', '/'), readFileSync(join(CASES, path), 'utf8')));
}
