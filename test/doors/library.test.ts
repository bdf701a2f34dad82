import { execFileSync } from 'node:child_process';
import { pathToFileURL } from 'node:url';
import { expect, onTestFinished, test } from 'vitest';
import { builtFile } from '../../src/assets.js';
import CodeGraph from '../../src/index.js';
import { caller, folder, LIBRARY, write } from '../sync/support.js';
import { project, SHOP, sharedShop } from './shop.js';

const shop = sharedShop();

test('the built library indexes, answers, watches and lets the process end', () => {
  const script = `
    import CodeGraph from '${pathToFileURL(builtFile('index.js'))}';
    const cg = await CodeGraph.init('.');
    await cg.indexAll({ onProgress: (p) => console.log(p.phase) });
    const results = cg.searchNodes('roundUp');
    console.log(cg.getCallers(results[0].node.id)[0].node.name);
    console.log(await cg.buildContext('fix coupon bug', { maxNodes: 20, includeCode: true, format: 'markdown' }));
    await cg.sync();
    cg.watch();
    cg.close();`;
  const output = execFileSync(process.execPath, ['example.mjs'], {
    cwd: folder({ ...SHOP, 'example.mjs': script }),
    encoding: 'utf8',
  });
  expect(output).toMatch(/parsing.*drawBadge.*applyCoupon/s);
});

test('results are plain data, and errors have codes', async () => {
  const cg = await CodeGraph.open(shop.root);
  onTestFinished(() => cg.close());
  expect(cg.getCallees('drawBadge').map(({ node, edge }) => [node.id, edge.line])).toEqual([
    ['src/money.ts#roundUp', 4],
    ['src/cart.ts#Cart.total', 4],
  ]);
  const radius = cg.getImpactRadius('src/money.ts#sum', 2);
  expect(radius.dependents.map(({ node, depth }) => `${depth} ${node.name}`)).toEqual([
    '1 total',
    '2 drawBadge',
    '2 pay',
  ]);
  expect(JSON.parse(JSON.stringify(radius))).toEqual(radius);
  expect(cg.getAffectedTests(['src/coupon.ts'])).toEqual(['test/order.test.ts']);
  expect([cg.getNode('nothing'), cg.getNode('sum').line, cg.getStats().files]).toEqual([undefined, 1, 12]);
  expect(await cg.buildContext('coupon', { format: 'json' })).toBe(
    await shop.ask('context', { task: 'coupon', json: true }),
  );
  expect(() => cg.getCallers('total')).toThrow(expect.objectContaining({ code: 'ambiguous-symbol' }));
  expect(() => cg.getImpactRadius('sum', 6)).toThrow(expect.objectContaining({ code: 'bad-usage' }));
  await expect(CodeGraph.open(folder())).rejects.toMatchObject({ code: 'no-index' });
});

test('methods that return at once see an edit made just before, watching or not', async () => {
  const { root } = await project({ 'lib.ts': LIBRARY });
  const cg = await CodeGraph.open(root);
  const frozen = await CodeGraph.open(root, { sync: false });
  onTestFinished(() => [cg, frozen].forEach((one) => void one.close()));
  const users = (graph) => graph.getCallers('target').flatMap(({ node }) => (node.kind === 'file' ? [] : node.name));
  write(root, { 'a.ts': caller('first') });
  expect([users(frozen), users(cg)]).toEqual([[], ['first']]);
  cg.watch();
  await cg.sync();
  write(root, { 'b.ts': caller('second') });
  expect(users(cg)).toEqual(['first', 'second']);
  cg.unwatch();
  write(root, { 'c.ts': caller('third') });
  // From inside an update, the index is read as it stands.
  await cg.sync({ onProgress: ({ phase }) => phase === 'parsing' && users(cg) });
  expect(users(cg)).toEqual(['first', 'second', 'third']);
});

test('ask gives what the command prints', async () => {
  const cg = await CodeGraph.open(shop.root);
  onTestFinished(() => cg.close());
  expect(await cg.ask('callees', { symbol: 'drawBadge' })).toBe(await shop.ask('callees', { symbol: 'drawBadge' }));
  await expect(cg.ask('callees', { symbl: 'x' })).rejects.toMatchObject({ code: 'bad-usage' });
});
