import { execFileSync } from 'node:child_process';
import { pathToFileURL } from 'node:url';
import { expect, onTestFinished, test } from 'vitest';
import { builtFile } from '../../src/assets.js';
import CodeGraph from '../../src/index.js';
import { contextQuestion } from '../../src/render/context.js';
import { folder } from '../sync/support.js';
import { SHOP, sharedShop } from './shop.js';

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
    await shop.ask(contextQuestion('coupon', {}), { json: true }),
  );
  expect(() => cg.getCallers('total')).toThrow(expect.objectContaining({ code: 'ambiguous-symbol' }));
  expect(() => cg.getImpactRadius('sum', 6)).toThrow(expect.objectContaining({ code: 'bad-usage' }));
  await expect(CodeGraph.open(folder())).rejects.toMatchObject({ code: 'no-index' });
});
