import { fileURLToPath } from 'node:url';
import {
  type CallToolResult,
  McpServer,
  type ServerContext,
  type StandardSchemaWithJSON,
} from '@modelcontextprotocol/server';
import * as z from 'zod';
import { buildInfo } from '../assets.js';
import { UserError } from '../errors.js';
import { findRoot } from '../project/root.js';
import { describeFailure } from '../render/failure.js';
import { respond } from '../render/respond.js';
import { indexedQuestion } from '../render/status.js';
import type { Include, ViewOptions } from '../render/view.js';
import type { Progress, WorkOptions } from '../sync/project-index.js';
import type { Projects } from './projects.js';
import type { Tool, Toolset } from './tool.js';

/** Some clients declare roots and then never answer. */
const ROOTS_PATIENCE_MS = 1500;
const PROGRESS_PAUSE_MS = 200;
const PHASES: readonly Progress['phase'][] = ['scanning', 'parsing', 'resolving', 'storing'];

type Input = Omit<ViewOptions, 'voice'> & { includeUnresolved?: boolean; substring?: boolean } & Record<
    string,
    unknown
  >;

/** The schema as it is listed: bounds are enforced and named in a refusal, but most cost more to list than they tell. */
function listed(schema: z.ZodObject): StandardSchemaWithJSON {
  const brief = (): Record<string, unknown> => {
    const { $schema, ...json } = z.toJSONSchema(schema);
    for (const [name, property] of Object.entries(json.properties ?? {})) {
      if (name === 'depth') continue;
      for (const bound of ['minLength', 'maxLength', 'minimum', 'maximum'])
        Reflect.deleteProperty(Object(property), bound);
    }
    return json;
  };
  return { '~standard': { ...schema['~standard'], jsonSchema: { input: brief, output: brief } } };
}

function workOf({ mcpReq }: ServerContext): WorkOptions {
  const progressToken = mcpReq._meta?.progressToken;
  let [sent, sentAt] = [-1, -Infinity];
  const onProgress = ({ phase, current, total }: Progress): void => {
    const progress = Math.floor((100 * (PHASES.indexOf(phase) + (total > 0 ? current / total : 0))) / PHASES.length);
    if (progressToken === undefined || progress <= sent || mcpReq.signal.aborted) return;
    if (performance.now() - sentAt < PROGRESS_PAUSE_MS) return;
    [sent, sentAt] = [progress, performance.now()];
    const params = { progressToken, progress, total: 100, message: `${phase} ${current}/${total}` };
    mcpReq.notify({ method: 'notifications/progress', params }).catch(() => {});
  };
  return { signal: mcpReq.signal, onProgress: progressToken === undefined ? undefined : onProgress };
}

/** The client's folders, asked for once and again after they change. The stateless revision has no such request. */
function rootsOf({ server }: McpServer): () => Promise<string[]> {
  let roots: Promise<string[]> | undefined;
  server.setNotificationHandler('notifications/roots/list_changed', () => {
    roots = undefined;
  });
  const request = async (): Promise<string[]> => {
    if (!server.getClientCapabilities()?.roots) return [];
    const answer = await server.listRoots(undefined, { timeout: ROOTS_PATIENCE_MS });
    return answer.roots.filter(({ uri }) => uri.startsWith('file:')).map(({ uri }) => fileURLToPath(uri));
  };
  return () => {
    roots ??= request().catch(() => []);
    return roots;
  };
}

async function run(
  toolset: Toolset,
  tool: Tool,
  projects: Projects,
  folder: string,
  input: Input,
  work: WorkOptions,
): Promise<string> {
  const index = projects.indexFor(folder) ?? (tool.question ? undefined : projects.create(folder));
  if (!index) throw new UserError('no-index', `There is no index in ${findRoot(folder)}.`, toolset.indexRemedy);
  if (!tool.question) return respond(index, indexedQuestion(await index.sync(work)), { ...toolset.view, sync: false });
  const { maxTokens, page, limit, includeUnresolved, substring } = input;
  const include: Include[] = [...(input.include ?? [])];
  if (includeUnresolved) include.push('unresolved');
  if (substring) include.push('partial');
  const question = await tool.question(input as never, index.root);
  return respond(index, question, { ...toolset.view, ...work, maxTokens, page, limit, include });
}

/** Gives a server for each connection, whatever its transport. Nothing is opened until a tool is called. */
export function serverFactory(toolset: Toolset, projects: Projects): () => McpServer {
  return () => {
    const { name, instructions, tools, projectArgument } = toolset;
    const server = new McpServer({ name, version: buildInfo().version }, { capabilities: { tools: {} }, instructions });
    const roots = rootsOf(server);
    for (const tool of tools) {
      const annotations = tool.question
        ? { readOnlyHint: true, openWorldHint: false }
        : { destructiveHint: false, idempotentHint: true, openWorldHint: false };
      const call = async (accepted: unknown, context: ServerContext): Promise<CallToolResult> => {
        const input = accepted as Input;
        try {
          const folder = await projects.folderOf({ argument: input[projectArgument] as string | undefined, roots });
          return {
            content: [{ type: 'text', text: await run(toolset, tool, projects, folder, input, workOf(context)) }],
          };
        } catch (error) {
          return { content: [{ type: 'text', text: describeFailure(error) }], isError: true };
        }
      };
      server.registerTool(
        tool.name,
        { description: tool.description, inputSchema: listed(tool.input), annotations },
        call,
      );
    }
    return server;
  };
}
