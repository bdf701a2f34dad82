import { isAbsolute } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { McpServer, StandardSchemaV1 } from '@modelcontextprotocol/server';

/** Some clients declare roots and then never answer. */
const PATIENCE_MS = 1500;

/** The protocol wants `file:` URLs, and the library would refuse the whole list of a client that sends bare paths. */
const AS_SENT: StandardSchemaV1<unknown, { roots?: { uri?: unknown }[] }> = {
  '~standard': { version: 1, vendor: 'codegraph', validate: (value) => ({ value: Object(value) }) },
};

function folderOf({ uri }: { uri?: unknown }): string[] {
  if (typeof uri !== 'string') return [];
  if (uri.startsWith('file:')) return [fileURLToPath(uri)];
  return isAbsolute(uri) || uri.startsWith('~') ? [uri] : [];
}

/** The client's folders, asked for once and again after they change. The stateless revision has no such request. */
export function rootsOf({ server }: McpServer): () => Promise<string[]> {
  let roots: Promise<string[]> | undefined;
  server.setNotificationHandler('notifications/roots/list_changed', () => {
    roots = undefined;
  });
  const request = async (): Promise<string[]> => {
    if (!server.getClientCapabilities()?.roots) return [];
    const answer = await server.request({ method: 'roots/list' }, AS_SENT);
    return (answer.roots ?? []).flatMap(folderOf);
  };
  return () => {
    // A call stops waiting, but the request stays open: a late reply serves the next call, and a failure is not kept.
    roots ??= request().catch(() => {
      roots = undefined;
      return [];
    });
    const late = new Promise<string[]>((resolve) => setTimeout(resolve, PATIENCE_MS, []).unref());
    return Promise.race([roots, late]);
  };
}
