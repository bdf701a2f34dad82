import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { PORTABLE } from '../../src/install/launch.js';
import { snippetOf } from '../../src/install/places.js';
import { cli, sharedShop } from '../doors/shop.js';

const shop = sharedShop();

const EXAMPLES = {
  'claude-code': ['mcp.json', 'CLAUDE.md'],
  'claude-desktop': ['claude_desktop_config.json'],
  cursor: ['mcp.json', 'codegraph.mdc'],
  codex: ['config.toml', 'AGENTS.md'],
  opencode: ['opencode.json', 'AGENTS.md'],
  hermes: ['config.yaml', 'AGENTS.md'],
  gemini: ['settings.json', 'GEMINI.md'],
  cline: ['cline_mcp_settings.json', 'codegraph.md'],
  windsurf: ['mcp_config.json', 'codegraph.md'],
  continue: ['codegraph.json', 'codegraph.md'],
  vscode: ['mcp.json', 'copilot-instructions.md'],
};

// `npx vitest run test/install/examples.test.ts --update` writes them anew.
test.each(Object.entries(EXAMPLES))('the examples for %s are what the installer writes', async (client, files) => {
  const absolute = { command: '/path/to/node', args: ['/path/to/codegraph-pilot/dist/codegraph.js', ...PORTABLE.args] };
  for (const [at, file] of files.entries()) {
    const place = { client, root: '.', file, part: at === 0 ? 'server' : 'codegraph' };
    const text = snippetOf(place, client === 'claude-desktop' ? absolute : PORTABLE);
    // Under their own names, agents that work on this repository would take the templates as their rules.
    await expect(text).toMatchFileSnapshot(`../../examples/clients/${client}/${at === 0 ? file : `${file}.txt`}`);
  }
});

test("every question in the skill's routines is answered", () => {
  const skill = readFileSync(new URL('../../skills/codegraph/SKILL.md', import.meta.url), 'utf8');
  const lines = [...skill.matchAll(/`codegraph ((?!init)[^`]+)`/g)].map(([, line]) => line);
  expect(skill).toMatch(/^---\nname: codegraph\ndescription: /);
  expect(lines.length).toBeGreaterThan(8);
  for (const line of lines) {
    const args = line.match(/"[^"]*"|\S+/g).map((word) => word.replaceAll('"', ''));
    expect(cli(shop.root, args), line).toMatchObject({ status: 0 });
  }
});
