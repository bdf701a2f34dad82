#!/usr/bin/env node
// Times a new server from its start to its answers to `initialize` and `tools/list`, beside Node doing nothing.
// Usage, after a build: handshake.mjs [--runs N] [CHECKOUT...]   (index them first, to include opening the index)
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { basename, resolve } from 'node:path';
import { createInterface } from 'node:readline';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { runs: { type: 'string', default: '15' } },
});
const script = fileURLToPath(new URL('../dist/codegraph.js', import.meta.url));
const OPENING = { protocolVersion: '2025-11-25', capabilities: {}, clientInfo: { name: 'bench', version: '1' } };

async function handshake(checkout) {
  const start = performance.now();
  const server = spawn(process.execPath, [script, 'serve', '--mcp', '--path', checkout], {
    stdio: ['pipe', 'pipe', 'inherit'],
  });
  const exit = once(server, 'exit');
  const lines = createInterface(server.stdout)[Symbol.asyncIterator]();
  const send = (message) => server.stdin.write(`${JSON.stringify({ jsonrpc: '2.0', ...message })}\n`);
  const ask = async (id, method, params) => {
    send({ id, method, params });
    const { value = '{}' } = await lines.next();
    if (!JSON.parse(value).result) throw new Error(`${method} failed: ${value}`);
    return performance.now() - start;
  };
  const initialize = await ask(1, 'initialize', OPENING);
  send({ method: 'notifications/initialized' });
  const list = await ask(2, 'tools/list', {});
  server.stdin.end();
  await exit;
  return { initialize, 'tools/list': list };
}

async function bareNode() {
  const start = performance.now();
  await once(spawn(process.execPath, ['--eval', '0']), 'exit');
  return { exit: performance.now() - start };
}

async function report(name, measure) {
  const runs = [];
  for (let run = 0; run < Number(values.runs); run++) runs.push(await measure());
  for (const step of Object.keys(runs[0])) {
    const times = runs.map((run) => Math.round(run[step])).sort((a, b) => a - b);
    console.log(`${name} ${step}: median ${times[times.length >> 1]} ms, best ${times[0]}, worst ${times.at(-1)}`);
  }
}

await report('node', bareNode);
for (const checkout of (positionals.length > 0 ? positionals : ['.']).map((path) => resolve(path))) {
  await report(basename(checkout), () => handshake(checkout));
}
