import {
  type CallToolResult,
  McpServer,
  type ServerContext,
  type StandardSchemaWithJSON,
} from '@modelcontextprotocol/server';
import { buildInfo } from '../assets.js';
import { UserError } from '../errors.js';
import { findRoot } from '../project/root.js';
import { checkArguments, text } from '../questions/arguments.js';
import { indexed } from '../questions/indexed.js';
import { type Asker, respond } from '../questions/respond.js';
import { describeFailure } from '../render/failure.js';
import type { Progress, WorkOptions } from '../sync/project-index.js';
import type { Projects } from './projects.js';
import { rootsOf } from './roots.js';
import { jsonSchemaOf, type Tool, type Toolset, voiceOf, withoutBlanks } from './tool.js';

/** Some clients move a longer result to a file, which the agent must then read. */
const LONGEST_RESULT = 50_000;
/** How long a call waits for an update. The update goes on, and the reply says what it lacks. */
const PATIENCE_MS = 2000;
const FOLDER = text('', '', 4096);
const PROGRESS_PAUSE_MS = 200;
const PHASES: readonly Progress['phase'][] = ['scanning', 'parsing', 'resolving', 'storing'];

/** Lists the arguments, and leaves checking them to `checkArguments`. */
function schemaFor(tool: Tool, { projectArgument }: Toolset): StandardSchemaWithJSON {
  const listed = (): Record<string, unknown> => jsonSchemaOf(tool, projectArgument);
  const jsonSchema = { input: listed, output: listed };
  return { '~standard': { version: 1, vendor: 'codegraph', validate: (value) => ({ value }), jsonSchema } };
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

async function run(
  toolset: Toolset,
  tool: Tool,
  projects: Projects,
  given: object,
  { roots, ...work }: WorkOptions & { roots(): Promise<string[]> },
): Promise<string> {
  const { projectArgument } = toolset;
  const accepted = { ...tool.accepted, [projectArgument]: FOLDER };
  const { [projectArgument]: argument, ...input } = checkArguments(accepted, withoutBlanks(given));
  const folder = await projects.folderOf({ argument: argument as string | undefined, roots });
  const index = projects.indexFor(folder) ?? (tool.ask ? undefined : projects.create(folder));
  if (!index) throw new UserError('no-index', `There is no index in ${findRoot(folder)}.`, toolset.indexRemedy);
  const asker: Asker = {
    ...work,
    folder,
    voice: voiceOf(toolset),
    ceiling: LONGEST_RESULT,
    patience: PATIENCE_MS,
    mayMistakeTree: argument === undefined,
    sync: tool.ask !== undefined,
  };
  const [question, request] = tool.ask?.(input) ?? [indexed(await index.sync(work)), {}];
  const { text: answer, warnings } = await respond(index, question, request, asker);
  return [answer, ...warnings.filter((warning) => !answer.includes(warning))].join('\n').slice(0, LONGEST_RESULT);
}

function instructionsOf({ instructions, projectArgument }: Toolset, projects: Projects): string {
  const tree = projects.oneOfSeveralTrees();
  const meant = tree ? `Answers are about the git work tree ${tree}; in another,` : 'In another git work tree,';
  return `${instructions} ${meant} give its folder as ${projectArgument}.`;
}

/** Gives a server for each connection, whatever its transport. No index is opened until a tool is called. */
export function serverFactory(toolset: Toolset, projects: Projects): () => McpServer {
  return () => {
    const server = new McpServer(
      { name: toolset.name, version: buildInfo().version },
      { capabilities: { tools: {} }, instructions: instructionsOf(toolset, projects) },
    );
    const roots = rootsOf(server);
    for (const tool of toolset.tools) {
      const annotations = tool.ask
        ? { readOnlyHint: true, openWorldHint: false }
        : { destructiveHint: false, idempotentHint: true, openWorldHint: false };
      const call = async (given: unknown, context: ServerContext): Promise<CallToolResult> => {
        try {
          const answer = await run(toolset, tool, projects, Object(given), { ...workOf(context), roots });
          return { content: [{ type: 'text', text: answer }] };
        } catch (error) {
          return { content: [{ type: 'text', text: describeFailure(error) }], isError: true };
        }
      };
      const { name, description } = tool;
      server.registerTool(name, { description, inputSchema: schemaFor(tool, toolset), annotations }, call);
    }
    return server;
  };
}
