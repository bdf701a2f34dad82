import { InMemoryTransport, type JSONRPCMessage } from '@modelcontextprotocol/server';
import { Projects } from './projects.js';
import { serverFactory } from './server.js';
import type { Toolset } from './tool.js';

const PATIENCE_MS = 5000;

/** Goes through a client's opening exchange with the real server, in this process. Returns the tools' names. */
export async function shakeHands(toolset: Toolset): Promise<string[]> {
  const [client, transport] = InMemoryTransport.createLinkedPair();
  const server = serverFactory(toolset, new Projects())();
  let timer: NodeJS.Timeout | undefined;
  const request = (id: number, method: string, params: Record<string, unknown>): Promise<Record<string, unknown>> =>
    new Promise((resolve, reject) => {
      clearTimeout(timer);
      timer = setTimeout(() => reject(new Error(`${method} was not answered`)), PATIENCE_MS);
      client.onmessage = (message: JSONRPCMessage): void => {
        if ('result' in message) resolve(message.result);
        else if ('error' in message) reject(new Error(message.error.message));
      };
      client.send({ jsonrpc: '2.0', id, method, params }).catch(reject);
    });
  try {
    await server.connect(transport);
    await client.start();
    const clientInfo = { name: 'doctor', version: '1' };
    await request(1, 'initialize', { protocolVersion: '2025-11-25', capabilities: {}, clientInfo });
    await client.send({ jsonrpc: '2.0', method: 'notifications/initialized' });
    const { tools } = await request(2, 'tools/list', {});
    return (tools as { name: string }[]).map(({ name }) => name);
  } finally {
    clearTimeout(timer);
    await server.close();
  }
}
