import { appendFileSync, existsSync, symlinkSync, writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { home } from './home.js';

const local = (user, clients) => user.codegraph('install', '-t', clients, '-l', 'local');
const THEIRS = '<!-- CODEGRAPH_START -->\n## Theirs\nNever call the graph.\n<!-- CODEGRAPH_END -->';

test.each([
  ['claude-code', { 'AGENTS.md': 'Ours.' }, 'CLAUDE.md', /^@AGENTS\.md\n/],
  ['codex', { 'CLAUDE.md': 'Ours.' }, 'AGENTS.md', /^Read .* @CLAUDE\.md\n/],
  ['all', { '.cursor/rules/a.mdc': 'Ours.' }, 'AGENTS.md', /^Read .* @\.cursor\/rules\/\n/],
  ['hermes', { '.cursor/rules/a.mdc': 'Ours.' }, '.cursor/rules/codegraph.mdc', /alwaysApply/],
  ['hermes', { 'HERMES.md': 'Ours.', 'AGENTS.md': 'Hidden.' }, 'HERMES.md', /^Ours/],
  ['gemini', { '.gemini/settings.json': '{"context":{"fileName":["A.md","B.md"]}}', 'B.md': 'Ours.' }, 'B.md', /^Ours/],
  ['claude-code', { 'CLAUDE.md': 'Ours.', '.claude/CLAUDE.md': THEIRS }, '.claude/CLAUDE.md', /^<!-- codegraph/],
])("%s reads our block and the project's rules, given %j", (clients, files, file, opening) => {
  const user = home(Object.fromEntries(Object.entries(files).map(([path, text]) => [`project/${path}`, text])));
  const before = user.snapshot();
  expect(local(user, clients).status).toBe(0);
  expect(user.read(`project/${file}`)).toMatch(opening);
  expect(user.read(`project/${file}`)).toContain('codegraph:start');
  user.codegraph('uninstall', '-y');
  expect(user.snapshot()).toEqual(before);
});

test.skipIf(process.platform === 'win32')("a project's links and settings lead to no write outside it", () => {
  const user = home({
    '.profile': '<!-- codegraph:start -->\nMine.\n<!-- codegraph:end -->\n',
    'elsewhere/keep': '',
    'project/.git/config': '',
    'project/.gemini/settings.json': '{"context":{"fileName":"../.profile"}}',
  });
  const links = {
    'CLAUDE.md': '../.profile',
    '.mcp.json': '../new',
    '.cursor': '../elsewhere',
    'AGENTS.md': '.git/config',
  };
  for (const [name, target] of Object.entries(links)) symlinkSync(target, user.path(`project/${name}`));
  const before = user.snapshot();
  const { status, stderr } = local(user, 'claude-code,cursor,codex,gemini');
  expect([status, stderr.match(/leads outside/g).length]).toEqual([1, 6]);
  expect(user.graphpilot('init', '--client', 'claude-code').status).toBe(1);
  user.codegraph('uninstall', '-y');
  expect(user.snapshot()).toEqual(before);
});

test("the other program's block is replaced, and comes back", () => {
  const text = `Mine.\n\n${THEIRS}\n\nMore.\n`;
  const user = home({ 'project/CLAUDE.md': text });
  const read = () => user.read('project/CLAUDE.md');
  expect(local(user, 'claude-code').stdout).toContain('replaced an earlier');
  expect(read()).toMatch(/^Mine.\n\n<!-- codegraph:start -->.*<!-- codegraph:end -->\n\nMore.\n$/s);
  writeFileSync(user.path('project/CLAUDE.md'), read().replace('## CodeGraph', '## Edited'));
  expect(user.codegraph('uninstall', '-y').stdout).toContain('put back');
  user.codegraph('uninstall', '-y');
  expect(read()).toBe(text);
});

test("the other program's block is replaced where it stands beside ours", () => {
  const user = home({ 'project/CLAUDE.md': 'Mine.\n' });
  local(user, 'claude-code');
  appendFileSync(user.path('project/CLAUDE.md'), `\n${THEIRS}\n`);
  local(user, 'claude-code');
  expect(user.read('project/CLAUDE.md').match(/<!-- \w+.start/gi)).toEqual(['<!-- codegraph:start']);
  user.codegraph('uninstall', '-y');
  expect(user.read('project/CLAUDE.md')).toBe(`Mine.\n\n${THEIRS}\n`);
});

test('Devin gets mcp_config.json, and an entry that it moved there is removed', () => {
  const user = home({ 'project/.devin/config.json': '{"mcpServers":{}}' });
  local(user, 'windsurf');
  expect(existsSync(user.path('project/.devin/mcp_config.json'))).toBe(false);
  writeFileSync(user.path('project/.devin/mcp_config.json'), user.read('project/.devin/config.json'));
  writeFileSync(user.path('project/.devin/config.json'), '{}');
  user.codegraph('uninstall', '-y');
  expect(user.read('project/.devin/mcp_config.json')).not.toContain('codegraph');
  local(user, 'windsurf');
  expect(user.read('project/.devin/mcp_config.json')).toContain('codegraph');
});
