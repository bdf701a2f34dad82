#!/usr/bin/env node
import { codegraph } from '../cli/codegraph.js';
import { run } from '../cli/program.js';

await run(codegraph, process.argv.slice(2));
