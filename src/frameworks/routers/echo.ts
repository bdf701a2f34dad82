import type { Router } from '../../facts/fragments.js';
import type { Expr } from '../../facts/vocabulary.js';
import type { Call } from '../core/call.js';
import type { FileView } from '../core/file-view.js';
import { each, VERBS } from '../core/framework.js';
import { declare, framework, group, methodsIn, use } from './go-common.js';

/** The handler comes before its middleware. */
function route(file: FileView, call: Call, router: Router, methods: string[], args: Expr[]): void {
  const [path, handler, ...middleware] = args;
  if (handler) declare(file, call, 'echo', router, methods, file.text(path), [...middleware, handler]);
}

export const echo = framework(
  {
    module: /^github\.com\/labstack/,
    origin: /^github\.com\/labstack\/echo(\/v\d+)?\.(New\(\)|Echo|Group)(\.(Group|Host)\(\))*$/,
    root: /\.(New|Echo)\b/,
    groups: ['Group'],
  },
  {
    ...each([...VERBS.map((verb) => verb.toUpperCase()), 'Any'], (call, file, router) =>
      route(file, call, router, [call.name], call.args),
    ),
    ...each(['Add', 'Match'], (call, file, router) =>
      route(file, call, router, methodsIn(file, [call.args[0]]), call.args.slice(1)),
    ),
    Group: group,
    Use: use,
    Pre: use,
  },
);
