// Builds dist/: bundled entry points, the grammars with their licences, and the library's types.
// Usage: build.mjs [--no-types]
import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import {
  chmodSync,
  copyFileSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { setFlagsFromString } from 'node:v8';
import { gzipSync } from 'node:zlib';
import { build } from 'esbuild';
import { buildPage } from './build-page.mjs';

// Optimising every grammar for one page of text each would take longer than the rest of the build.
setFlagsFromString('--liftoff-only');
process.chdir(fileURLToPath(new URL('..', import.meta.url)));
const readJson = (path) => JSON.parse(readFileSync(path, 'utf8'));
const { version, bin, dependencies } = readJson('package.json');
const grammars = readJson('scripts/grammars.json');
const bundling = {
  bundle: true,
  format: 'esm',
  platform: 'node',
  target: 'node20',
  // Any other package is bundled. The MCP SDK and zod are, since loading them file by file delays the handshake.
  external: Object.keys(dependencies),
  logLevel: 'warning',
};

function copyGrammars() {
  mkdirSync('dist/grammars', { recursive: true });
  for (const [name, source] of Object.entries(grammars)) {
    const home = join('node_modules', source.match(/^(@[^/]+\/)?[^/]+/)[0]);
    const licence = readdirSync(home).find((file) => /^licen[cs]e/i.test(file));
    // Parse tables shrink sevenfold even at the quickest level, and take a few milliseconds to unpack.
    writeFileSync(`dist/grammars/${name}.wasm.gz`, gzipSync(readFileSync(join('node_modules', source)), { level: 1 }));
    if (licence) copyFileSync(join(home, licence), `dist/grammars/${name}.LICENSE`);
  }
}

/** A digest of everything that decides what an index holds, so that an index made another way is rebuilt. */
function recipe() {
  const hash = createHash('sha256');
  const rooms = [
    'files',
    'project',
    'facts',
    'extract',
    'languages',
    'resolve',
    'flow',
    'frameworks',
    'store',
    'sync',
    'search/words',
  ].map((room) => `src/${room}`);
  for (const folder of rooms.filter(existsSync)) {
    const files = readdirSync(folder, { recursive: true }).filter((file) => /\.(ts|txt)$/.test(file));
    for (const file of files.sort()) hash.update(readFileSync(join(folder, file)));
  }
  for (const source of Object.values(grammars)) hash.update(readFileSync(join('node_modules', source)));
  return hash.digest('hex').slice(0, 16);
}

/** Reads each language's prelude with its own front end, so that resolving never has to load a parser. */
async function writePreludes() {
  const tool = 'dist/prelude-tool.js';
  const contents = "export * from './src/extract/extract-file.ts'; export * from './src/languages/registry.ts';";
  await build({ ...bundling, stdin: { contents, resolveDir: '.' }, outfile: tool });
  const { extractFile, LANGUAGES } = await import(pathToFileURL(tool));
  mkdirSync('dist/preludes');
  for (const language of LANGUAGES) {
    const { name, extensions } = language;
    const source = `src/languages/${name}/prelude.txt`;
    if (!existsSync(source)) continue;
    const libraries = `src/languages/${name}/libraries`;
    const added = existsSync(libraries) ? readdirSync(libraries).filter((file) => file.endsWith('.txt')) : [];
    const texts = [source, ...added.sort().map((file) => `${libraries}/${file}`)].map((path) =>
      readFileSync(path, 'utf8'),
    );
    const { summary, problem } = await extractFile(
      `prelude${extensions[0]}`,
      texts.join('').replaceAll('\r\n', '\n'),
      language,
    );
    if (problem) throw new Error(`${source}: ${problem}`);
    writeFileSync(`dist/preludes/${name}.facts`, summary);
  }
  rmSync(tool);
}

/** Gives each package that was bundled its licence in dist/licences/. */
function copyLicences({ inputs }) {
  mkdirSync('dist/licences');
  const homes = Object.keys(inputs).flatMap((input) => input.match(/^.*node_modules\/(?:@[^/]+\/)?[^/]+/) ?? []);
  for (const home of new Set(homes)) {
    const licence = readdirSync(home).find((file) => /^licen[cs]e/i.test(file));
    if (!licence)
      throw new Error(`${home} has no licence file. List it under "dependencies", so that it is not bundled.`);
    copyFileSync(join(home, licence), `dist/licences/${readJson(join(home, 'package.json')).name.replace('/', '+')}`);
  }
}

rmSync('dist', { recursive: true, force: true });
copyGrammars();
writeFileSync('dist/build.json', JSON.stringify({ version, recipe: recipe() }));
const { metafile } = await build({
  // Every file of src/entries/ is an executable or a thread of its own.
  entryPoints: ['src/index.ts', 'src/entries/*.ts'].filter((entry) => existsSync(entry.replace('/*.ts', ''))),
  entryNames: '[name]',
  outdir: 'dist',
  splitting: true,
  metafile: true,
  ...bundling,
});
copyLicences(metafile);
await buildPage();
await writePreludes();
for (const executable of Object.values(bin).filter(existsSync)) chmodSync(executable, 0o755);
if (!process.argv.includes('--no-types')) {
  execFileSync(process.execPath, ['node_modules/typescript/bin/tsc', '--emitDeclarationOnly', '--noCheck'], {
    stdio: 'inherit',
  });
}
