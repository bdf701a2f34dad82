import type { Command } from 'commander';

export function define(command: Command): void {
  command
    .description('run the MCP server, with the gp_ tools, on standard input and output')
    .option('-p, --path <folder>', 'the project (default: what the client says, else the current folder)')
    .action(async ({ path }: { path?: string }) => {
      const [{ serveOnStdio }, { graphpilotToolset }] = await Promise.all([
        import('../../mcp/stdio.js'),
        import('../../mcp/graphpilot-tools.js'),
      ]);
      serveOnStdio(graphpilotToolset, path);
    });
}
