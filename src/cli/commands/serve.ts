import type { Command } from 'commander';
import { CODEGRAPH_TOOLS, type ToolName } from '../../mcp/tool-names.js';
import { listOf } from '../options.js';

export function define(command: Command): void {
  command
    .description('run the MCP server on standard input and output')
    .option('--mcp', 'speak MCP (it always does)')
    .option('-p, --path <folder>', 'the project (default: what the client says, else the current folder)')
    .option('--tools <names>', `offer only these: ${CODEGRAPH_TOOLS.join(', ')}`, (text, before?: ToolName[]) =>
      listOf(CODEGRAPH_TOOLS)(text.replaceAll('codegraph_', ''), before),
    )
    .action(async ({ path, tools }: { path?: string; tools?: ToolName[] }) => {
      const [{ serveOnStdio }, { codegraphToolset }] = await Promise.all([
        import('../../mcp/stdio.js'),
        import('../../mcp/codegraph-tools.js'),
      ]);
      serveOnStdio(codegraphToolset(tools), path);
    });
}
