import type { Program } from './program.js';

export const codegraph: Program = {
  name: 'codegraph',
  description: "Answers structural questions from a local graph of a repository's symbols, calls, imports and routes.",
  onTerminal: 'install',
  commands: {
    // One line a command, in the order of the help.
    install: () => import('./commands/install.js'),
    uninstall: () => import('./commands/uninstall.js'),
    init: () => import('./commands/init.js'),
    index: () => import('./commands/index.js'),
    sync: () => import('./commands/sync.js'),
    watch: () => import('./commands/watch.js'),
    uninit: () => import('./commands/uninit.js'),
    status: () => import('./commands/status.js'),
    'query|search': () => import('./commands/query.js'),
    node: () => import('./commands/node.js'),
    callers: () => import('./commands/callers.js'),
    callees: () => import('./commands/callees.js'),
    impact: () => import('./commands/impact.js'),
    trace: () => import('./commands/trace.js'),
    context: () => import('./commands/context.js'),
    explore: () => import('./commands/explore.js'),
    affected: () => import('./commands/affected.js'),
    files: () => import('./commands/files.js'),
    routes: () => import('./commands/routes.js'),
    export: () => import('./commands/export.js'),
    view: () => import('./commands/view.js'),
    serve: () => import('./commands/serve.js'),
    doctor: () => import('./commands/doctor.js'),
  },
};
