import { type Command, Option } from 'commander';
import { integer } from '../options.js';
import { print } from '../output.js';

const DEFAULT_PORT = 7421;

interface ServeFlags {
  path?: string;
  tools?: string[];
  http?: number;
}

async function serve({ path, tools, http: port }: ServeFlags): Promise<void> {
  const loading = import('../../mcp/codegraph-tools.js').then(({ codegraphToolset }) => codegraphToolset(tools));
  if (port === undefined) {
    const [{ serveOnStdio }, toolset] = await Promise.all([import('../../mcp/stdio.js'), loading]);
    return serveOnStdio(toolset, path);
  }
  const [{ serveOnHttp }, toolset] = await Promise.all([import('../../mcp/http.js'), loading]);
  const given = process.env.CODEGRAPH_HTTP_TOKEN || undefined;
  const { url, token } = await serveOnHttp(toolset, { path, port, token: given });
  // A token that the user chose is kept out of logs.
  print(JSON.stringify({ url, headers: given ? undefined : { Authorization: `Bearer ${token}` } }));
}

export function define(command: Command): void {
  command
    .description('run the MCP server on standard input and output, or on a local port')
    .option('--mcp', 'speak MCP (it always does)')
    .option('-p, --path <folder>', 'the project (default: what the client says, else the current folder)')
    .option('--tools <names>', 'offer only these, such as search,callers', (text, before: string[] = []) => [
      ...before,
      ...text.split(',').map((name) => name.trim()),
    ])
    .addOption(
      new Option('--http [port]', 'listen on 127.0.0.1, with the token in CODEGRAPH_HTTP_TOKEN or a random one')
        .preset(String(DEFAULT_PORT))
        .argParser(integer(0, 65_535)),
    )
    .action(serve);
}
