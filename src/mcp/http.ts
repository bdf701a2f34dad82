// The only listener on a network port, and only on the loopback address.
import { createHash, randomBytes, timingSafeEqual } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { toNodeHandler } from '@modelcontextprotocol/node';
import {
  createMcpHandler,
  hostHeaderValidationResponse,
  localhostAllowedHostnames,
  localhostAllowedOrigins,
  originValidationResponse,
} from '@modelcontextprotocol/server';
import { UserError } from '../errors.js';
import { log, Projects } from './projects.js';
import { serverFactory } from './server.js';
import type { Toolset } from './tool.js';

const LOOPBACK = '127.0.0.1';
const ENDPOINT = '/mcp';
const GRACE_MS = 1000;
const GOOD_TOKEN = /^[\w.~+/=-]{16,}$/;

export interface HttpOptions {
  path: string | undefined;
  /** 0 takes any free port. */
  port: number;
  /** A random one is made if this is absent. */
  token: string | undefined;
}

const digestOf = (text: string): Buffer => createHash('sha256').update(text).digest();

function failure(status: number, message: string, headers: Record<string, string> = {}): Response {
  return Response.json({ jsonrpc: '2.0', error: { code: -32000, message }, id: null }, { status, headers });
}

/** Any web page can send a request to a loopback port, and so can any other user of the machine. */
function refusalOf(request: Request, token: string): Response | undefined {
  const foreign =
    hostHeaderValidationResponse(request, localhostAllowedHostnames()) ??
    originValidationResponse(request, localhostAllowedOrigins());
  if (foreign) return foreign;
  const offered = request.headers.get('authorization')?.match(/^Bearer +(\S+)$/i)?.[1] ?? '';
  if (!timingSafeEqual(digestOf(offered), digestOf(token))) {
    return failure(401, "Send the server's token as `Authorization: Bearer <token>`.", {
      'WWW-Authenticate': 'Bearer',
    });
  }
  return new URL(request.url).pathname === ENDPOINT ? undefined : failure(404, `The server is at ${ENDPOINT}.`);
}

/** Serves any number of clients until the process is interrupted. */
export async function serveOnHttp(toolset: Toolset, options: HttpOptions): Promise<{ url: string; token: string }> {
  const { path, port, token = randomBytes(32).toString('base64url') } = options;
  if (!GOOD_TOKEN.test(token)) {
    const remedy = 'Give at least 16 letters, digits or any of ._~+/=-, or unset it for a random one.';
    throw new UserError('bad-token', 'CODEGRAPH_HTTP_TOKEN is not a usable token.', remedy, 2);
  }
  const projects = new Projects(path);
  const onerror = (error: Error): void => log(error.message);
  const mcp = createMcpHandler(serverFactory(toolset, projects), { onerror });
  const fetch = async (request: Request): Promise<Response> => refusalOf(request, token) ?? mcp.fetch(request);
  const server = createServer(toNodeHandler({ fetch }, { onerror }));
  try {
    await once(server.listen(port, LOOPBACK), 'listening');
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    const reason = `Port ${port} ${code === 'EADDRINUSE' ? 'is in use' : `cannot be opened (${code})`}.`;
    throw new UserError('no-port', reason, 'Give another, or `--http 0` for any free one.');
  }
  const stop = (): void => {
    projects.close();
    void mcp.close().catch(() => {});
    server.close().closeAllConnections();
    setTimeout(() => process.exit(), GRACE_MS).unref();
  };
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.once(signal, stop);
  setImmediate(() => projects.warmUp());
  return { url: `http://${LOOPBACK}:${(server.address() as AddressInfo).port}${ENDPOINT}`, token };
}
