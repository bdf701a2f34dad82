// Builds the package before it is packed, published or installed from git. The clone may have no dependencies yet.
import { execFileSync, execSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { fileURLToPath } from 'node:url';

process.chdir(fileURLToPath(new URL('..', import.meta.url)));
// Standard output may belong to an MCP client, as under npx.
const stdio = ['ignore', 2, 2];
if (!existsSync('node_modules/esbuild')) {
  // The flags undo what the surrounding `npm install --global` passes down in the environment.
  execSync('npm ci --ignore-scripts --global=false --location=project --include=dev --prefix .', { stdio });
}
execFileSync(process.execPath, ['scripts/build.mjs'], { stdio });
