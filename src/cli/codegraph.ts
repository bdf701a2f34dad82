import { QUESTION_NAMES } from '../questions/registry.js';
import { asking, type Program } from './program.js';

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
    ...Object.fromEntries(QUESTION_NAMES.map((name) => [name === 'search' ? 'search|query' : name, asking(name)])),
    export: () => import('./commands/export.js'),
    view: () => import('./commands/view.js'),
    serve: () => import('./commands/serve.js'),
    doctor: () => import('./commands/doctor.js'),
  },
};
