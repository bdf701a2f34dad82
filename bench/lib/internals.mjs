import { rmSync } from 'node:fs';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { build } from 'esbuild';

const inProject = (path) => fileURLToPath(new URL(`../../${path}`, import.meta.url));

/** The exports of modules in src/ that the library keeps to itself. The bundle goes into dist/, beside the threads' modules. */
export async function loadInternals(...modules) {
  const outfile = inProject(`dist/bench-${process.pid}.js`);
  await build({
    stdin: { contents: modules.map((name) => `export * from './${name}.js';`).join(''), resolveDir: inProject('src') },
    outfile,
    bundle: true,
    format: 'esm',
    platform: 'node',
    packages: 'external',
  });
  return import(pathToFileURL(outfile).href).finally(() => rmSync(outfile));
}
