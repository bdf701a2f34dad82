#!/usr/bin/env node
import { graphpilot } from '../cli/graphpilot.js';
import { run } from '../cli/program.js';

await run(graphpilot, process.argv.slice(2));
