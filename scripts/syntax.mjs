// Prints a file's syntax tree as a front end sees it. Usage, after a build: syntax.mjs GRAMMAR FILE
import { readFileSync, rmSync } from 'node:fs';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { setFlagsFromString } from 'node:v8';
import { build } from 'esbuild';

setFlagsFromString('--liftoff-only');
const [grammar, file] = process.argv.slice(2);
const at = (path) => fileURLToPath(new URL(`../${path}`, import.meta.url));
const outfile = at('dist/syntax-tool.js');
await build({
  entryPoints: [at('src/extract/parser.ts')],
  outfile,
  bundle: true,
  format: 'esm',
  platform: 'node',
  packages: 'external',
});
const { parserFor } = await import(pathToFileURL(outfile));
rmSync(outfile);
process.stdout.write((await parserFor(grammar))(readFileSync(file, 'utf8')).root.outline());
