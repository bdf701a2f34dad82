#!/usr/bin/env node
// How much of a right answer one `explore` call gives: the steps whose file and function it names, and the key lines
// that it quotes. Usage, after a build: flows.mjs CHECKOUT...
import { judgeFlows, printFlows } from './lib/flows.mjs';
import { graphOf } from './lib/search.mjs';

printFlows(process.argv.slice(2).flatMap((checkout) => judgeFlows(graphOf(checkout))));
