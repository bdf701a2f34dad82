// Real clients, and no model.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { request } from 'node:http';
import { createInterface } from 'node:readline';
import { MultiServerMCPClient } from '@langchain/mcp-adapters';
import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { expect, onTestFinished, test } from 'vitest';
import { builtFile } from '../../src/assets.js';
import { sharedShop } from '../doors/shop.js';
import { home } from './home.js';

const shop = sharedShop();
const serve = () => [builtFile('codegraph.js'), 'serve', '--mcp', '--path', shop.root];
const QUESTION = { symbol: 'Cart.total' };
const ANSWER = 'src/checkout.ts:9';

async function listen(env = {}) {
  const server = spawn(process.execPath, [...serve(), '--http', '0'], { env: { ...home().env, ...env } });
  const exit = once(server, 'exit');
  onTestFinished(async () => {
    server.kill();
    await exit;
  });
  const [line] = await once(createInterface(server.stdout), 'line');
  return { ...JSON.parse(line), server, exit };
}

test('clients of both protocol generations share one HTTP server, which ends cleanly', async () => {
  const { url, headers, server, exit } = await listen();
  expect(url).toMatch(/^http:\/\/127\.0\.0\.1:\d+\/mcp$/);
  const ask = async (options) => {
    const client = new Client({ name: 'test', version: '1' }, options);
    await client.connect(new StreamableHTTPClientTransport(new URL(url), { requestInit: { headers } }));
    const { content } = await client.callTool({ name: 'codegraph_callers', arguments: QUESTION });
    const version = client.getNegotiatedProtocolVersion();
    await client.close();
    return [version, content[0].text];
  };
  expect(await Promise.all([ask({}), ask({ versionNegotiation: { mode: { pin: '2026-07-28' } } })])).toEqual([
    ['2025-11-25', expect.stringContaining(ANSWER)],
    ['2026-07-28', expect.stringContaining(ANSWER)],
  ]);
  server.kill();
  expect((await exit)[0]).toBe(process.platform === 'win32' ? null : 0);
});

test('HTTP needs the token, and a local Host and Origin', async () => {
  const token = 'a-token-of-my-own-choosing';
  const { url, headers } = await listen({ CODEGRAPH_HTTP_TOKEN: token });
  expect(headers).toBeUndefined();
  const good = {
    authorization: `Bearer ${token}`,
    accept: 'application/json, text/event-stream',
    'content-type': 'application/json',
  };
  const statusWith = async (changes, body = '{"jsonrpc":"2.0","id":1,"method":"tools/list"}', path = '/mcp') => {
    const sent = request(new URL(path, url), { method: 'POST', headers: { ...good, ...changes } }).end(body);
    const [response] = await once(sent, 'response');
    return response.resume().statusCode;
  };
  expect(await statusWith({ authorization: '' })).toBe(401);
  expect(await statusWith({ authorization: `Bearer ${token}x` })).toBe(401);
  expect(await statusWith({ origin: 'https://site.example' })).toBe(403);
  expect(await statusWith({ origin: 'null' })).toBe(403);
  expect(await statusWith({ host: 'site.example' })).toBe(403);
  expect(await statusWith({}, '{')).toBe(400);
  expect(await statusWith({}, '{}', '/other')).toBe(404);
  expect(await statusWith({ origin: 'http://localhost:3000' })).toBe(200);

  const user = home();
  expect(user.codegraph('serve', '--http', new URL(url).port)).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('is in use'),
  });
  const weak = user.runner(builtFile('codegraph.js'), { CODEGRAPH_HTTP_TOKEN: 'short' });
  expect(weak('serve', '--http', '0').status).toBe(2);
});

test.each(['stdio', 'http'])("LangChain's adapter lists and calls the tools over %s", async (transport) => {
  const { url, headers } = transport === 'http' ? await listen() : {};
  const codegraph = url ? { transport, url, headers } : { transport, command: process.execPath, args: serve() };
  const client = new MultiServerMCPClient({ mcpServers: { codegraph } });
  onTestFinished(() => client.close());
  const tools = await client.getTools();
  expect(tools).toHaveLength(15);
  const callers = tools.find(({ name }) => name.endsWith('codegraph_callers'));
  expect(JSON.stringify(await callers.invoke(QUESTION))).toContain(ANSWER);
});
