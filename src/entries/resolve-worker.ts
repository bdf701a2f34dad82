// A thread of `resolveOnThreads`.
import { on } from 'node:events';
import { parentPort, workerData } from 'node:worker_threads';
import { parseConstraints, type StoredConstraints } from '../facts/constraints.js';
import { GuardedResolver } from '../sync/guarded-resolver.js';
import { packResolution } from '../sync/packed-resolution.js';
import { type PackedWorkspace, unpackWorkspace } from '../sync/packed-workspace.js';
import type { ConstraintsTask, ResolveReply, ResolveTask } from '../sync/resolve-pool.js';

if (!parentPort) throw new Error('This module runs only as a worker thread.');
const resolver = new GuardedResolver(unpackWorkspace(workerData as PackedWorkspace));
const files: StoredConstraints[] = [];
const names = new Map<string, string>();

async function resolve(task: ResolveTask): Promise<ResolveReply> {
  const reply: ResolveReply = [];
  for (const { path, body } of task) {
    const result = await resolver.resolve(path, body);
    reply.push({ path, result: typeof result === 'string' ? result : packResolution(result) });
  }
  return reply;
}

for await (const [task] of on(parentPort, 'message') as AsyncIterable<[ResolveTask | ConstraintsTask | 'solve']>) {
  if (Array.isArray(task)) parentPort.postMessage(await resolve(task));
  else if (task !== 'solve') files.push({ path: task.path, constraints: parseConstraints(task.json, names) });
  else {
    names.clear();
    parentPort.postMessage(await resolver.solve(files));
  }
}
