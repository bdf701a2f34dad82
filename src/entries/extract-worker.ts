// A thread of the extraction pool. It answers tasks in order, and an error ends it: the pool then starts another.
import { on } from 'node:events';
import { parentPort, workerData } from 'node:worker_threads';
import { setTimeLimit } from '../extract/time-limit.js';
import { type Project, runTask, type Task } from '../sync/extract-task.js';

if (!parentPort) throw new Error('This module runs only as a worker thread.');
// The pool watches this thread, which is cheaper than a watchdog for each file.
setTimeLimit(undefined);
const tasks = on(parentPort, 'message');
parentPort.postMessage('ready');
for await (const [task] of tasks) parentPort.postMessage(await runTask(workerData as Project, task as Task));
