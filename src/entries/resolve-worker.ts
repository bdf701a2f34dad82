// A thread of `resolveOnThreads`.
import { on } from 'node:events';
import { parentPort, workerData } from 'node:worker_threads';
import { GuardedResolver } from '../sync/guarded-resolver.js';
import { packResolution } from '../sync/packed-resolution.js';
import { type PackedWorkspace, unpackWorkspace } from '../sync/packed-workspace.js';
import type { ResolveReply, ResolveTask, SolveTask } from '../sync/resolve-pool.js';

if (!parentPort) throw new Error('This module runs only as a worker thread.');
const resolver = new GuardedResolver(unpackWorkspace(workerData as PackedWorkspace));
for await (const [task] of on(parentPort, 'message')) {
  if (!Array.isArray(task)) {
    const files = (task as SolveTask).constraints.map(({ path, json }) => ({ path, constraints: JSON.parse(json) }));
    parentPort.postMessage(await resolver.solve(files));
    continue;
  }
  const reply: ResolveReply = [];
  for (const { path, body } of task as ResolveTask) {
    const result = await resolver.resolve(path, body);
    reply.push({ path, result: typeof result === 'string' ? result : packResolution(result) });
  }
  parentPort.postMessage(reply);
}
