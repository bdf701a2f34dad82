// Where each client looks for servers and for instructions.
import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { namesIn, readText, statOf } from '../files/read.js';
import { CLIENT_NAMES, type ClientName } from './client-names.js';
import { readTextFile } from './disk.js';
import { type Data, isTable, type Keys, valueAt } from './formats/format.js';
import { json } from './formats/json.js';
import { hasBlock } from './formats/markdown.js';
import type { Launch } from './launch.js';
import { applicationData, inHome, localAppData, onPath, pathIn, xdgConfig } from './machine.js';

export interface Files {
  servers: string[];
  rules: string[];
}

export interface Client {
  title: string;
  /** Either of these shows that the client is installed. */
  program?: string;
  folders(): string[];
  global(): Files;
  local(root: string): Files;
  /** Where the entry goes in a file that holds `data`. The default is `mcpServers.codegraph`. */
  keys?(data: Data): Keys;
  /** The default is the launch as it is. */
  entry?(launch: Launch, place: { isLocal: boolean; keys: Keys }): Data;
  /** What a new rule file, wholly ours, needs to be always read. */
  frontMatter?: string;
}

const isWindows = process.platform === 'win32';

/** The one of several files that the client reads: the first that exists. Creating another would hide it. */
const firstOf = (candidates: string[], otherwise: string): string[] => [candidates.find(existsSync) ?? otherwise];
const within = (folder: string, ...names: string[]): string[] => names.map((name) => join(folder, name));

/** For clients that start servers outside the project. The server ignores the variable if it is not expanded. */
const inWorkspace = (launch: Launch): Launch => ({ ...launch, args: [...launch.args, '--path', '${workspaceFolder}'] });

const claudeHome = (): string => pathIn('CLAUDE_CONFIG_DIR') ?? inHome('.claude');
const codexHome = (): string => pathIn('CODEX_HOME') ?? inHome('.codex');
const geminiHome = (): string => pathIn('GEMINI_CLI_HOME', '.gemini') ?? inHome('.gemini');
const clineHome = (): string => pathIn('CLINE_DIR') ?? inHome('.cline');
const continueHome = (): string => pathIn('CONTINUE_GLOBAL_DIR') ?? inHome('.continue');
const opencodeHome = (): string => join(xdgConfig(), 'opencode');
const cascadeHome = (): string => inHome('.codeium', 'windsurf');
const devinHome = (): string => join(isWindows ? applicationData() : xdgConfig(), 'devin');
const vscodeHome = (): string => join(applicationData(), 'Code', 'User');

function hermesHome(): string {
  const native = join(localAppData(), 'hermes');
  return pathIn('HERMES_HOME') ?? (isWindows && !existsSync(inHome('.hermes')) ? native : inHome('.hermes'));
}

/** The Microsoft Store's build reads a folder of its own. */
function claudeDesktopHome(): string {
  const packages = join(localAppData(), 'Packages');
  const store = isWindows ? namesIn(packages).find((name) => name.startsWith('Claude_')) : undefined;
  return join(store ? join(packages, store, 'LocalCache', 'Roaming') : applicationData(), 'Claude');
}

function clineSettings(): string {
  const data = pathIn('CLINE_DATA_DIR') ?? join(clineHome(), 'data');
  return pathIn('CLINE_MCP_SETTINGS_PATH') ?? join(data, 'settings', 'cline_mcp_settings.json');
}

/** Nothing if the file cannot be read: that is reported when it is to be edited. */
function settingsIn(file: string): Data {
  try {
    return json.parse(readTextFile(file)?.text ?? '{}');
  } catch {
    return {};
  }
}

/** Claude Code reads both of its files, so a block is replaced where it stands. */
function claudeRules(root: string): string[] {
  const files = within(root, 'CLAUDE.md', '.claude/CLAUDE.md');
  const holders = files.filter((file) => hasBlock(readText(file) ?? ''));
  return holders.length > 0 ? holders : firstOf(files, join(root, 'CLAUDE.md'));
}

/** Gemini reads the files that its settings name, the project's settings before the user's. */
function geminiRules(folder: string, ...settingsFolders: string[]): string[] {
  const named = settingsFolders
    .map((each) => settingsIn(join(each, 'settings.json')))
    .map((data) => [valueAt(data, ['context', 'fileName']) ?? data.contextFileName].flat())
    .map((names) => names.filter((name): name is string => typeof name === 'string' && name !== ''))
    .find((names) => names.length > 0);
  const files = within(folder, ...(named ?? ['GEMINI.md']));
  return firstOf(files, files[0] as string);
}

/** Devin moves servers from `config.json` to `mcp_config.json` when it starts, so any that are still there show an older one. */
function devinServers(folder: string): string[] {
  const isOlder = settingsIn(join(folder, 'config.json')).mcpServers !== undefined;
  return firstOf(within(folder, 'mcp_config.json'), join(folder, isOlder ? 'config.json' : 'mcp_config.json'));
}

export const hasCursorRules = (root: string): boolean =>
  namesIn(join(root, '.cursor/rules')).some((name) => name.endsWith('.mdc') && name !== 'codegraph.mdc');

const CURSOR_RULE = '.cursor/rules/codegraph.mdc';
const CURSOR_FRONT_MATTER = 'description: When to ask the code graph\nalwaysApply: true';

const codexRules = (folder: string): string[] =>
  firstOf(within(folder, 'AGENTS.override.md'), join(folder, 'AGENTS.md'));

const opencodeFiles = (folder: string, fallback: string): Files => ({
  servers: firstOf(within(folder, 'opencode.jsonc'), join(folder, 'opencode.json')),
  rules: firstOf([join(folder, 'AGENTS.md'), fallback], join(folder, 'AGENTS.md')),
});

const continueFiles = (folder: string): Files => ({
  servers: within(folder, 'mcpServers/codegraph.json'),
  rules: within(folder, 'rules/codegraph.md'),
});

export const CLIENTS: Record<ClientName, Client> = {
  'claude-code': {
    title: 'Claude Code',
    program: 'claude',
    folders: () => [claudeHome()],
    global: () => ({
      servers: [pathIn('CLAUDE_CONFIG_DIR', '.claude.json') ?? inHome('.claude.json')],
      rules: within(claudeHome(), 'CLAUDE.md'),
    }),
    local: (root) => ({
      servers: within(root, '.mcp.json'),
      rules: claudeRules(root),
    }),
    // Otherwise the tools are hidden behind a search for tools.
    entry: (launch) => ({ type: 'stdio', ...launch, alwaysLoad: true }),
  },
  'claude-desktop': {
    title: 'Claude Desktop',
    folders: () => [claudeDesktopHome()],
    global: () => ({ servers: within(claudeDesktopHome(), 'claude_desktop_config.json'), rules: [] }),
    local: () => ({ servers: [], rules: [] }),
  },
  cursor: {
    title: 'Cursor',
    program: 'cursor',
    folders: () => [inHome('.cursor')],
    global: () => ({ servers: [inHome('.cursor', 'mcp.json')], rules: [] }),
    local: (root) => ({
      servers: within(root, '.cursor/mcp.json'),
      rules: within(root, CURSOR_RULE),
    }),
    entry: (launch) => ({ ...inWorkspace(launch) }),
    frontMatter: CURSOR_FRONT_MATTER,
  },
  codex: {
    title: 'Codex CLI',
    program: 'codex',
    folders: () => [codexHome()],
    global: () => ({ servers: within(codexHome(), 'config.toml'), rules: codexRules(codexHome()) }),
    local: (root) => ({ servers: within(root, '.codex/config.toml'), rules: codexRules(root) }),
    keys: () => ['mcp_servers', 'codegraph'],
  },
  opencode: {
    title: 'OpenCode',
    program: 'opencode',
    folders: () => [opencodeHome()],
    global: () => opencodeFiles(opencodeHome(), inHome('.claude', 'CLAUDE.md')),
    local: (root) => opencodeFiles(root, join(root, 'CLAUDE.md')),
    // Version 2 nests its servers one level deeper, and also reads the older layout.
    keys(data) {
      const servers = valueAt(data, ['mcp', 'servers']);
      return isTable(servers) && typeof servers.type !== 'string'
        ? ['mcp', 'servers', 'codegraph']
        : ['mcp', 'codegraph'];
    },
    entry: ({ command, args, env }, { keys }) => ({
      type: 'local',
      command: [command, ...args],
      ...(env && { environment: env }),
      ...(keys.length === 2 && { enabled: true }),
    }),
  },
  hermes: {
    title: 'Hermes Agent',
    program: 'hermes',
    folders: () => [hermesHome()],
    global: () => ({ servers: within(hermesHome(), 'config.yaml'), rules: [] }),
    local: (root) => ({
      servers: [],
      rules: firstOf(
        within(root, '.hermes.md', 'HERMES.md', 'AGENTS.override.md', 'AGENTS.md', 'CLAUDE.md', '.cursorrules'),
        join(root, hasCursorRules(root) ? CURSOR_RULE : 'AGENTS.md'),
      ),
    }),
    keys: () => ['mcp_servers', 'codegraph'],
    entry: (launch) => ({ ...inWorkspace(launch) }),
    frontMatter: CURSOR_FRONT_MATTER,
  },
  gemini: {
    title: 'Gemini CLI',
    program: 'gemini',
    folders: () => [geminiHome()],
    global: () => ({ servers: within(geminiHome(), 'settings.json'), rules: geminiRules(geminiHome(), geminiHome()) }),
    local: (root) => ({
      servers: within(root, '.gemini/settings.json'),
      rules: geminiRules(root, join(root, '.gemini'), geminiHome()),
    }),
  },
  cline: {
    title: 'Cline',
    program: 'cline',
    folders: () => [clineHome(), dirname(clineSettings()), join(vscodeHome(), 'globalStorage/saoudrizwan.claude-dev')],
    global: () => ({ servers: [clineSettings()], rules: [inHome('Documents', 'Cline', 'Rules', 'codegraph.md')] }),
    local: (root) => ({
      servers: [],
      rules: within(root, statOf(join(root, '.clinerules'))?.isFile() ? '.clinerules' : '.clinerules/codegraph.md'),
    }),
    // Without a timeout, its command line waits three seconds.
    entry: (launch) => ({ ...launch, disabled: false, autoApprove: [], timeout: 60 }),
  },
  windsurf: {
    title: 'Windsurf',
    program: 'windsurf',
    folders: () => [cascadeHome(), devinHome()],
    // Its older agent and its newer one each have their own files.
    global() {
      const cascade = within(cascadeHome(), 'mcp_config.json', 'memories/global_rules.md');
      const devin = [...devinServers(devinHome()), join(devinHome(), 'AGENTS.md')];
      const agents = !existsSync(devinHome()) ? [cascade] : existsSync(cascadeHome()) ? [cascade, devin] : [devin];
      return {
        servers: agents.flatMap((files) => files.slice(0, 1)),
        rules: agents.flatMap((files) => files.slice(1)),
      };
    },
    local: (root) => ({
      servers: devinServers(join(root, '.devin')),
      rules: within(root, '.windsurf/rules/codegraph.md'),
    }),
    frontMatter: 'trigger: always_on',
  },
  continue: {
    title: 'Continue',
    folders: () => [continueHome()],
    global: () => continueFiles(continueHome()),
    local: (root) => continueFiles(join(root, '.continue')),
    frontMatter: 'name: CodeGraph\nalwaysApply: true',
  },
  vscode: {
    title: 'VS Code',
    program: 'code',
    folders: () => [vscodeHome()],
    global: () => ({ servers: within(vscodeHome(), 'mcp.json'), rules: [] }),
    local: (root) => ({
      servers: within(root, '.vscode/mcp.json'),
      rules: within(root, '.github/copilot-instructions.md'),
    }),
    keys: () => ['servers', 'codegraph'],
    // In the user's settings, the variable is an error while no folder is open.
    entry: (launch, { isLocal }) => ({ type: 'stdio', ...(isLocal ? inWorkspace(launch) : launch) }),
  },
};

export function detectedClients(): ClientName[] {
  return CLIENT_NAMES.filter((name) => {
    const { program, folders } = CLIENTS[name];
    return folders().some(existsSync) || (program !== undefined && onPath(program).length > 0);
  });
}
