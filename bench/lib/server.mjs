import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { OUR_COMMAND } from './tools.mjs';

/** A client of a new server on this checkout. Closing it ends the server. */
export async function serve(checkout) {
  const client = new Client({ name: 'bench', version: '1' });
  const [command, ...lead] = OUR_COMMAND;
  await client.connect(new StdioClientTransport({ command, args: [...lead, 'serve', '--mcp', '--path', checkout] }));
  return client;
}
