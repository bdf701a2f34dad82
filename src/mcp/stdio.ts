import { serveStdio } from '@modelcontextprotocol/server/stdio';
import { log, Projects } from './projects.js';
import { serverFactory } from './server.js';
import type { Toolset } from './tool.js';

/** Long enough for the handshake to have been answered. */
const WARM_UP_DELAY_MS = 100;
/** How long threads get to end by themselves once the client has gone. */
const GRACE_MS = 1000;

/** Serves one client until it closes standard input. */
export function serveOnStdio(toolset: Toolset, path: string | undefined): void {
  const projects = new Projects(path);
  const create = serverFactory(toolset, projects);
  let warmUp: NodeJS.Timeout | undefined;
  const factory = (): ReturnType<typeof create> => {
    warmUp ??= setTimeout(() => projects.warmUp(), WARM_UP_DELAY_MS);
    return create();
  };
  const handle = serveStdio(factory, { onerror: (error) => log(error.message) });
  const stop = (): void => {
    clearTimeout(warmUp);
    projects.close();
    void handle.close().catch(() => {});
    setTimeout(() => process.exit(), GRACE_MS).unref();
  };
  process.stdin.once('close', stop).once('end', stop);
  process.stdout.on('error', stop);
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.once(signal, stop);
}
