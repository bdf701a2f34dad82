import { capitalised, each, type RouterStyle, VERBS } from '../core/framework.js';
import { idOfCall, mount, mountParameter, routerOf } from '../core/routers.js';
import { declare, framework, group, methodsIn, type Reader } from './go-common.js';

const routers: RouterStyle = {
  module: /^github\.com\/gofiber/,
  origin: /^github\.com\/gofiber\/fiber(\/v\d+)?\.(New\(\)|App|Router|Group)(\.\w+\(\))*$/,
  root: /\.(New|App)\b/,
  groups: ['Group', 'Route'],
};

/** An optional path, and then middleware or another application. */
const use: Reader = ({ args }, file, router) => {
  const hasPath = file.isText(args[0]);
  const [path, rest] = [hasPath ? file.text(args[0]) : '', args.slice(Number(hasPath))];
  const child = routerOf(file, rest[0], routers);
  if (child) mount(file, router, child.id, path);
  else file.emit({ kind: 'middleware', router: router.id, path, targets: file.addressesOf(rest) });
};

export const fiber = framework(routers, {
  ...each([...VERBS, 'all'].map(capitalised), (call, file, router) => {
    const [path, ...chain] = call.args;
    if (chain.length > 0) declare(file, call, 'fiber', router, [call.name], file.text(path), chain);
  }),
  Add(call, file, router) {
    const [method, path, ...chain] = call.args;
    declare(file, call, 'fiber', router, methodsIn(file, [method]), file.text(path), chain);
  },
  Route({ expr, args: [path, block] }, file, router) {
    mount(file, router, idOfCall(expr), file.text(path));
    mountParameter(file, { ...router, id: idOfCall(expr) }, block, '');
  },
  Group: group,
  Mount: use,
  Use: use,
});
