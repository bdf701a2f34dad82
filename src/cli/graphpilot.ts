import { asking, type Program } from './program.js';

export const graphpilot: Program = {
  name: 'graphpilot',
  description: "CodeGraph under GraphPilot's names: the same engine, and the same index.",
  commands: {
    // One line a command, in the order of the help.
    index: () => import('./commands/index.js'),
    watch: () => import('./commands/watch.js'),
    'status|stats': asking('status'),
    mcp: () => import('./commands/mcp.js'),
    init: () => import('./commands/rules.js'),
    doctor: () => import('./commands/doctor.js'),
  },
};
