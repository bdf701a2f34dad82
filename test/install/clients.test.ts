import { chmodSync, cpSync, lstatSync, mkdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { parse as parseJsonc } from 'jsonc-parser';
import { parse as parseToml } from 'smol-toml';
import { expect, test } from 'vitest';
import { parse as parseYaml } from 'yaml';
import { builtFile } from '../../src/assets.js';
import { APPS, home, start } from './home.js';

const jsonc = (key) =>
  `\ufeff// mine\r\n{\r\n\t"${key}": {\r\n\t\t/* first */ "z": 1,\r\n\t\t"other": { "command": "x" } // keep\r\n\t},\r\n\t"a": 1.0\r\n}`;
const TOML = '# mine\nmodel = "m"\n\n[mcp_servers.other] # keep\ncommand = "x"\n\n[tui]\na = 1\n';
const YAML = '# mine\nmcp_servers:\n    other:\n        command: x  # keep\n\n# next\nmodel: m\n';

const CLIENTS = {
  'claude-code': ['.claude.json', 'mcpServers', '.claude/CLAUDE.md'],
  'claude-desktop': [`${APPS}/Claude/claude_desktop_config.json`, 'mcpServers'],
  cursor: ['.cursor/mcp.json', 'mcpServers'],
  codex: ['.codex/config.toml', 'mcp_servers', '.codex/AGENTS.md'],
  opencode: ['.config/opencode/opencode.jsonc', 'mcp', '.config/opencode/AGENTS.md'],
  hermes: ['.hermes/config.yaml', 'mcp_servers'],
  gemini: ['.gemini/settings.json', 'mcpServers', '.gemini/GEMINI.md'],
  cline: ['.cline/data/settings/cline_mcp_settings.json', 'mcpServers', 'Documents/Cline/Rules/codegraph.md'],
  windsurf: ['.codeium/windsurf/mcp_config.json', 'mcpServers', '.codeium/windsurf/memories/global_rules.md'],
  continue: ['.continue/mcpServers/codegraph.json', 'mcpServers', '.continue/rules/codegraph.md'],
  vscode: [`${APPS}/Code/User/mcp.json`, 'servers'],
};

test.each(Object.entries(CLIENTS))('%s is found, starts the server, and gets its bytes back', async (_, client) => {
  const [file, key, rules] = client;
  const [text, parse] = { toml: [TOML, parseToml], yaml: [YAML, parseYaml] }[file.split('.').at(-1)] ?? [
    jsonc(key),
    parseJsonc,
  ];
  const user = home({ [file]: text, ...(rules && { [rules]: '# Mine\nBe brief.' }) });
  chmodSync(user.path(file), 0o640);
  const before = user.snapshot();
  expect(user.codegraph('install', '--yes')).toMatchObject({ status: 0, stderr: '' });

  const written = user.read(file);
  for (const kept of ['mine', 'keep']) expect(written).toContain(kept);
  if (text.includes('\r')) expect(written).toMatch(/^\ufeff([^\n]*\r\n)+\}$/);
  expect(lstatSync(user.path(file)).mode).toBe(Number.parseInt(before[file], 8));
  if (rules) expect(user.read(rules)).toMatch(/^# Mine\nBe brief.\n\n<!-- codegraph:start -->.*codegraph_callers/s);
  const servers = parse(written.replace('\ufeff', ''))[key];
  expect(servers.other).toEqual({ command: 'x' });
  const server = await start(servers.codegraph, user.env);
  expect((await server.listTools()).tools.map(({ name }) => name)).toContain('codegraph_callers');

  expect(user.codegraph('uninstall', '--yes').status).toBe(0);
  expect(user.snapshot()).toEqual(before);
});

test.each(['global', 'local'])('%s: a dry run and a second run change nothing, and no trace is left', (location) => {
  const user = home();
  const install = (...flags) => user.codegraph('install', '--target', 'all', '--location', location, ...flags);
  const before = user.snapshot();
  expect(install('--dry-run').stdout).toContain('Cursor: would add the server to');
  expect(user.snapshot()).toEqual(before);
  expect(install().status).toBe(0);
  const installed = user.snapshot();
  expect(install().stdout).not.toMatch(/added|updated|replaced/);
  expect(user.codegraph('uninstall', '--dry-run').stdout).toContain('would remove');
  expect(user.snapshot()).toEqual(installed);
  expect(user.codegraph('uninstall', '--yes').stdout).toMatch(/^(.*: removed .*\n)+$/);
  expect(user.snapshot()).toEqual(before);
});

test('an earlier entry comes back, after an update and after other edits, and is then left alone', () => {
  const earlier =
    '{\n  "mcpServers": {\n    "codegraph": { "command": "codegraph", /* old */ "args": ["serve"] }\n  }\n}\n';
  const user = home({ '.claude.json': earlier });
  expect(user.codegraph('install', '-t', 'claude', '--portable').stdout).toContain('replaced an earlier');
  expect(user.codegraph('install', '-t', 'claude').stdout).toContain('updated the server');
  const edited = (text) => text.replace('{', '{\n  "startups": 2,');
  writeFileSync(user.path('.claude.json'), edited(user.read('.claude.json')));
  expect(user.codegraph('uninstall', '-y').stdout).toContain('put back');
  expect(user.codegraph('uninstall', '-y').stdout).toContain('did not add');
  expect(user.read('.claude.json')).toBe(edited(earlier));
});

test("an update keeps the user's own arguments and settings", () => {
  const user = home();
  const entry = { command: '/gone/node', args: [builtFile('codegraph.js'), 'serve', '--tools', 'search'], trust: true };
  mkdirSync(user.path('.gemini'));
  writeFileSync(user.path('.gemini/settings.json'), JSON.stringify({ mcpServers: { codegraph: entry } }));
  user.codegraph('install', '-y');
  const { codegraph } = JSON.parse(user.read('.gemini/settings.json')).mcpServers;
  expect(codegraph).toEqual({ ...entry, command: process.execPath });
});

test('a file that does not parse is refused, with what to paste, and the others go ahead', () => {
  const user = home({ '.cursor/mcp.json': '{\n"a": 1\n"b": 2 }', '.codex/config.toml': '' });
  const { status, stdout, stderr } = user.codegraph('install', '--yes');
  expect(status).toBe(1);
  expect(stderr).toContain('mcp.json was left as it is: comma expected on line 3');
  expect(stdout).toContain(user.codegraph('install', '--print-config', 'cursor').stdout);
  expect(user.read('.cursor/mcp.json')).toBe('{\n"a": 1\n"b": 2 }');
  expect(user.read('.codex/config.toml')).toContain('[mcp_servers.codegraph]');
  expect(user.codegraph('uninstall', '--yes').status).toBe(0);
});

test('links are written through, and a block stays while any client reads it', () => {
  const user = home({ 'project/AGENTS.md': 'Mine.\n', 'project/dotfiles/keep': '' });
  symlinkSync('AGENTS.md', user.path('project/CLAUDE.md'));
  symlinkSync('dotfiles/mcp.json', user.path('project/.mcp.json'));
  const before = user.snapshot();
  user.codegraph('install', '-t', 'claude-code,codex', '-l', 'local');
  expect(user.read('project/dotfiles/mcp.json')).toContain('codegraph');
  user.codegraph('uninstall', '-t', 'codex');
  expect(user.read('project/AGENTS.md').match(/codegraph:start/g)).toHaveLength(1);
  user.codegraph('uninstall', '-t', 'claude-code');
  expect(user.snapshot()).toEqual(before);
});

test("a client's own variables are followed, and remembered", () => {
  const user = home();
  const before = user.snapshot();
  const moved = { CODEX_HOME: user.path('elsewhere'), CODEGRAPH_DATA_DIR: user.path('data') };
  user.runner(builtFile('codegraph.js'), moved)('install', '-t', 'codex');
  const { env } = parseToml(user.read('elsewhere/config.toml')).mcp_servers.codegraph;
  expect(env).toEqual({ CODEGRAPH_DATA_DIR: user.path('data') });
  user.codegraph('uninstall', '-y');
  expect(user.snapshot()).toEqual(before);
});

test("a run from npx's cache records a copy that outlives it", async () => {
  const user = home();
  const cached = user.path('.npm/_npx/0123/node_modules/codegraph-pilot');
  cpSync(builtFile(''), `${cached}/dist`, { recursive: true, filter: (path) => !path.endsWith('grammars') });
  cpSync(builtFile('../package.json'), `${cached}/package.json`);
  symlinkSync(builtFile('../node_modules'), `${cached}/node_modules`);
  expect(user.runner(`${cached}/dist/codegraph.js`)('install', '-t', 'cursor').stdout).toContain('a copy in');
  rmSync(user.path('.npm'), { recursive: true });
  expect(user.read('.cursor/mcp.json')).not.toContain('_npx');
  const server = await start(JSON.parse(user.read('.cursor/mcp.json')).mcpServers.codegraph, user.env);
  expect(server.getServerVersion().name).toBe('codegraph');
  user.codegraph('uninstall', '-y');
  expect(Object.keys(user.snapshot())).toHaveLength(2);
});

test('UTF-16 stays UTF-16, other encodings are refused, and new settings are private', () => {
  const user = home({
    '.gemini/settings.json': Buffer.from('\ufeff{"né": 1}', 'utf16le'),
    '.gemini/GEMINI.md': Buffer.from('né', 'latin1'),
  });
  const before = user.snapshot();
  expect(user.codegraph('install', '-t', 'gemini,cursor').stderr).toContain('GEMINI.md was left as it is');
  expect(readFileSync(user.path('.gemini/settings.json'), 'utf16le')).toMatch(/^\ufeff{"né": 1, "mcpServers"/);
  expect(lstatSync(user.path('.cursor/mcp.json')).mode & 0o777).toBe(0o600);
  expect(user.codegraph('uninstall', '-y').status).toBe(0);
  expect(user.snapshot()).toEqual(before);
});

test('scripts must say what they want', () => {
  const { codegraph } = home();
  expect(codegraph('install')).toMatchObject({ status: 2, stderr: expect.stringContaining('--yes') });
  expect(codegraph('install', '-t', 'emacs')).toMatchObject({ status: 2, stderr: expect.stringContaining('cursor') });
  expect(codegraph('install', '-y')).toMatchObject({ status: 1, stderr: expect.stringContaining('--target') });
});

test('graphpilot init writes rule files that name the gp_ tools', () => {
  const user = home({ 'project/.clinerules': 'Mine.\n', '.cursor/keep': '' });
  const before = user.snapshot();
  expect(user.graphpilot('init', '--all', '--dry-run').stdout).toContain('would add');
  expect(user.snapshot()).toEqual(before);
  expect(user.graphpilot('init').stdout).toMatch(/^Cursor: added [^\n]*\n$/);
  expect(user.read('project/.cursor/rules/codegraph.mdc')).toMatch(/^---\n.*alwaysApply: true\n---\n.*gp_callers/s);
  user.graphpilot('init', '--client', 'cline');
  expect(user.read('project/.clinerules')).toMatch(/^Mine.\n.*gp_recall/s);
  user.codegraph('install', '-t', 'all', '-l', 'local');
  user.graphpilot('init', '--all');
  user.codegraph('uninstall', '-y');
  expect(user.snapshot()).toEqual(before);
});
