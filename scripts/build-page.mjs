// Bundles the script and the style that `codegraph view` writes into its page.
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { build } from 'esbuild';

/** dagre's own bundle holds graphlib. */
const LIBRARIES = ['@dagrejs/dagre', '@dagrejs/graphlib'];

export async function buildPage() {
  const licences = LIBRARIES.map((name) => `${name}\n\n${readFileSync(`node_modules/${name}/LICENSE`, 'utf8')}`)
    .join('\n')
    .replaceAll('\r\n', '\n');
  mkdirSync('dist/view', { recursive: true });
  writeFileSync('dist/view/LICENSES', licences);
  await build({
    entryPoints: ['main.ts', 'page.css'].map((file) => ({ in: `src/view/browser/${file}`, out: 'page' })),
    outdir: 'dist/view',
    bundle: true,
    minify: true,
    format: 'iife',
    target: 'es2023',
    legalComments: 'none',
    // Every page is a copy of the libraries, so it carries their licences.
    banner: { js: `/*\n${licences}*/` },
    logLevel: 'warning',
  });
}
