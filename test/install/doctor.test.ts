import { chmodSync, mkdirSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { builtFile } from '../../src/assets.js';
import { home } from './home.js';

test('a sound set-up passes, after following the advice', () => {
  const user = home({ '.codex/keep': '' });
  const { status, stdout } = user.codegraph('doctor');
  expect(status).toBe(0);
  expect(stdout).toMatch(/warn {2}PATH.*warn {2}Index.*codegraph init.*warn {2}Codex CLI.*install --target codex/s);
  mkdirSync(user.path('bin'));
  symlinkSync(builtFile('codegraph.js'), user.path('bin/codegraph'));
  user.codegraph('init');
  user.codegraph('install', '--target', 'codex');
  const { findings } = JSON.parse(user.codegraph('doctor', '--json').stdout);
  expect(findings.map(({ check, status }) => `${check} ${status}`)).toEqual(
    ['Node', 'PATH', 'SQLite', 'Index', 'MCP', 'Codex CLI'].map((check) => `${check} ok`),
  );
  expect(user.graphpilot('doctor').stdout).toContain('with 4 tools');
});

test('each fault is named with its remedy', () => {
  const entry = (codegraph) => JSON.stringify({ mcpServers: { codegraph } });
  const user = home({
    'bin/codegraph': '#!/bin/sh\n',
    '.claude.json': entry({ command: '/gone/node', args: [] }),
    '.gemini/settings.json': entry({ command: 'codegraph', args: ['serve'] }),
    '.hermes/config.yaml': 'a: [',
    'project/.cursor/mcp.json': entry({ command: process.execPath, args: ['/gone/codegraph.js'] }),
  });
  chmodSync(user.path('bin/codegraph'), 0o755);
  user.codegraph('init');
  rmSync(user.path('project/.codegraph/codegraph.db-wal'), { force: true });
  writeFileSync(user.path('project/.codegraph/codegraph.db'), 'not a database, '.repeat(500));
  const { status, stdout } = user.codegraph('doctor');
  expect(status).toBe(1);
  expect(stdout).toMatch(/warn {2}PATH: .*another program/);
  expect(stdout).toMatch(/fail {2}Claude Code: .*\/gone\/node, which is not there\n.*--target claude-code`/);
  expect(stdout).toMatch(/fail {2}Cursor: .*codegraph.js, which is not there\n.*--location local`/);
  expect(stdout).toMatch(/fail {2}Hermes Agent: .*cannot be read/);
  expect(stdout).toMatch(/warn {2}Gemini CLI: .*starts another program/);
  expect(stdout).toMatch(/fail {2}Index: .*\n.*codegraph init --force/);
});
