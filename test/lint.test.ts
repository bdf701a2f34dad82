// The privacy promises and the direction of imports are lint rules. These are the forms that they must catch.
import { spawnSync } from 'node:child_process';
import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect, test } from 'vitest';
import { folder } from './sync/support.js';

const project = fileURLToPath(new URL('..', import.meta.url));

/** The paths, of these files, in which the linter reports `message`. */
function reported(files: Record<string, string>, message: string) {
  const root = folder(files);
  for (const name of ['biome.json', 'lint']) cpSync(join(project, name), join(root, name), { recursive: true });
  const args = [
    join(project, 'node_modules/@biomejs/biome/bin/biome'),
    'lint',
    '--vcs-enabled=false',
    '--reporter=github',
    '--max-diagnostics=none',
    'src',
  ];
  const lines = spawnSync(process.execPath, args, { cwd: root, encoding: 'utf8' })
    .stdout.replaceAll('\\', '/')
    .split('\n');
  return Object.keys(files).filter((path) => lines.some((line) => line.includes(path) && line.includes(message)));
}

const inFiles = (forms: string[]) => Object.fromEntries(forms.map((form, i) => [`src/cli/form${i}.ts`, form]));
const loading = (name: string) => [
  `import module from '${name}';`,
  `import * as module from 'node:${name}';`,
  `export * from 'node:${name}';`,
  `await import('node:${name}');`,
  `require('${name}');`,
  `createRequire(import.meta.url)('node:${name}');`,
];

test('every form of network call is banned', () => {
  const files = inFiles([
    ...['net', 'http', 'https', 'http2', 'tls', 'dgram', 'dns', 'dns/promises', 'inspector'].flatMap(loading),
    "await fetch('/');",
    'export const send = fetch;',
    "globalThis.fetch('/');",
    "globalThis['fe' + 'tch']('/');",
    "new WebSocket('/');",
    "new EventSource('/');",
    "navigator.sendBeacon('/');",
  ]);
  expect(reported(files, 'no outgoing network call')).toEqual(Object.keys(files));
});

test('every form of starting a program is banned', () => {
  const files = inFiles([
    ...['child_process', 'cluster'].flatMap(loading),
    'await import(name);',
    'require(name);',
    "process.binding('spawn_sync');",
    'process.getBuiltinModule(name);',
    'process.execve(path);',
  ]);
  expect(reported(files, 'starts no other program')).toEqual(Object.keys(files));
});

test('the two modules with sockets are the only exceptions, and only for sockets', () => {
  const text = "import 'node:net';\nimport 'node:child_process';\n";
  const files = { 'src/sync/socket.ts': text, 'src/mcp/http.ts': text, 'src/sync/other.ts': text };
  expect(reported(files, 'no outgoing network call')).toEqual(['src/sync/other.ts']);
  expect(reported(files, 'starts no other program')).toEqual(Object.keys(files));
});

test('imports point one way, shared code reaches no language, and the resolver has one face', () => {
  const files = {
    'src/facts/up.ts': "import '../resolve/index.js';",
    'src/resolve/registry.ts': "import type { Language } from '../languages/language.js';",
    'src/extract/lazy.ts': "await import('../languages/registry.js');",
    'src/sync/named.ts': "export * from '../languages/go/rules.js';",
    'src/frameworks/core/inner.ts': "import '../../resolve/tracker.js';",
    'src/languages/go/inner.ts': "import '../../resolve/evaluate.js';",
  };
  const allowed = {
    'src/languages/go/fine.ts': "import '../../resolve/api.js';\nimport '../shared/narrowing.js';",
    'src/sync/fine.ts': "import '../languages/registry.js';\nimport '../facts/keys.js';",
  };
  expect(reported({ ...files, ...allowed }, 'Imports point one way')).toEqual(Object.keys(files));
});
