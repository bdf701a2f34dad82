import type { Command } from 'commander';
import { UserError } from '../../errors.js';
import { checkClients, checkNode, checkPath, type Finding } from '../../install/checks.js';
import { shown } from '../../install/machine.js';
import { findIndexedRoot, findRoot } from '../../project/root.js';
import { respond } from '../../questions/respond.js';
import statusQuestion from '../../questions/status.js';
import { printable } from '../../render/text.js';
import { openDatabase } from '../../store/sqlite.js';
import { print } from '../output.js';
import { openProject, using } from '../project.js';
import { COMMAND_LINE } from '../question.js';

const REINSTALL = 'Install the package again.';

async function attempt(check: string, remedy: string, work: () => Promise<string> | string): Promise<Finding> {
  try {
    return { check, status: 'ok', detail: await work() };
  } catch (error) {
    if (error instanceof UserError) return { check, status: 'fail', detail: error.reason, remedy: error.remedy };
    return { check, status: 'fail', detail: String((error as Error).message).split('\n')[0] ?? '', remedy };
  }
}

function checkEngine(): Promise<Finding> {
  return attempt('SQLite', `${REINSTALL} Node 24 has an engine of its own, for any platform.`, () => {
    openDatabase(':memory:').close();
    return `loads on ${process.platform} ${process.arch}`;
  });
}

async function checkIndex(folder: string): Promise<Finding> {
  if (!findIndexedRoot(folder)) {
    const detail = `there is none in ${shown(findRoot(folder))}`;
    return { check: 'Index', status: 'warn', detail, remedy: "Run `codegraph init` in the project's folder." };
  }
  let staleness: string | undefined;
  const finding = await attempt('Index', 'Run `codegraph index`.', () =>
    using(openProject(folder), async (index) => {
      const lines = (await respond(index, statusQuestion, {}, { voice: COMMAND_LINE })).text.split('\n');
      staleness = lines.find((line) => line.startsWith('Stale:'));
      return `${shown(index.root)}: ${lines[0]?.replace(/^status: /, '')}`;
    }),
  );
  return staleness ? { ...finding, status: 'warn', detail: staleness, remedy: 'Run `codegraph sync`.' } : finding;
}

function checkHandshake(program: string): Promise<Finding> {
  return attempt('MCP', REINSTALL, async () => {
    const { shakeHands } = await import('../../mcp/self-test.js');
    const toolset =
      program === 'graphpilot'
        ? (await import('../../mcp/graphpilot-tools.js')).graphpilotToolset
        : await (await import('../../mcp/codegraph-tools.js')).codegraphToolset();
    return `the handshake is answered, with ${(await shakeHands(toolset)).length} tools`;
  });
}

export function define(command: Command): void {
  command
    .description("check Node, PATH, the index, an MCP handshake and each client's configuration")
    .option('-p, --path <folder>', 'a folder of the project (default: the current one)')
    .option('-j, --json', 'print JSON')
    .action(async ({ path = '.', json }: { path?: string; json?: boolean }) => {
      const program = command.parent?.name() ?? 'codegraph';
      const findings = [
        checkNode(),
        checkPath(program),
        await checkEngine(),
        await checkIndex(path),
        await checkHandshake(program),
        ...checkClients(findRoot(path)),
      ];
      const ok = findings.every(({ status }) => status !== 'fail');
      if (!ok) process.exitCode = 1;
      if (json) return print(JSON.stringify({ ok, findings }));
      for (const { check, status, detail, remedy } of findings) {
        print(printable(`${status.padEnd(4)}  ${check}: ${detail}`));
        if (remedy) print(printable(`      ${remedy}`));
      }
    });
}
