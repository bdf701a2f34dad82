import { spawnSync } from 'node:child_process';
import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll } from 'vitest';
import { builtFile } from '../../src/assets.js';
import { COMMAND_LINE } from '../../src/cli/question.js';
import { checkArguments } from '../../src/questions/arguments.js';
import { argumentsOf } from '../../src/questions/question.js';
import { loadQuestion } from '../../src/questions/registry.js';
import { respond } from '../../src/questions/respond.js';
import { createIndex } from '../../src/sync/open.js';
import { folder, git, opened, write } from '../sync/support.js';

// The servers and commands that tests start must find each index where this process put it.
delete process.env.CODEGRAPH_DATA_DIR;

export const SHOP = {
  'package.json': '{ "name": "shop" }\n',
  'README.md': '# Shop\n',
  'src/types.ts': 'export interface Priced {\n  total(tax: number): number;\n}\n',
  'src/money.ts': `export function sum(amounts: number[]): number {
  return amounts.reduce((a, b) => a + b, 0);
}

export function roundUp(amount: number): number {
  return Math.ceil(amount);
}
`,
  'src/cart.ts': `import { sum } from './money';
import type { Priced } from './types';

export class Cart implements Priced {
  constructor(readonly lines: number[]) {}

  /** The price of all lines, with tax. */
  total(tax: number): number {
    return sum(this.lines) * (1 + tax);
  }
}

export class GiftCart extends Cart {
  total(tax: number): number {
    return tax;
  }
}
`,
  'src/invoice.ts': 'export class Invoice {\n  total(): number {\n    return 1;\n  }\n}\nexport const subtotal = 2;\n',
  'src/coupon.ts': `export function applyCoupon(price: number, coupon: { expiresOn: number; amount: number }) {
  // 优惠券过期后不再打折
  if (coupon.expiresOn < Date.now()) return price;
  return price - coupon.amount;
}
`,
  'src/notify.ts': `export interface Notifier {
  notify(message: string): void;
}
export class MailNotifier implements Notifier {
  notify(message: string): void {
    deliverMail(message);
  }
}
export class SmsNotifier implements Notifier {
  notify(message: string): void {}
}
export function deliverMail(message: string): void {}
`,
  'src/checkout.ts': `import { Cart } from './cart';
import { applyCoupon } from './coupon';
import type { Notifier } from './notify';

export class Checkout {
  constructor(private notifier: Notifier) {}

  pay(cart: Cart): number {
    const due = applyCoupon(cart.total(0.2), { expiresOn: 0, amount: 1 });
    if (due > 0) {
      this.notifier.notify('order paid');
    }
    return due;
  }
}

export function postOrder(checkout: Checkout): number {
  return checkout.pay(new Cart([1]));
}
`,
  'src/badge.ts': `import type { Cart } from './cart';
import { roundUp } from './money';
export function drawBadge(cart: Cart) {
  return roundUp(cart.total(0));
}
`,
  'src/plugin.js': `// Plugins may override total.
export function runPlugin(item, table, kind) {
  table[kind](item);
  return item.total(1);
}
`,
  'test/cart.test.ts': "import { Cart } from '../src/cart';\nnew Cart([]).total(0);\n",
  'test/order.test.ts': "import { postOrder } from '../src/checkout';\npostOrder(undefined as never);\n",
  'test/mocked.test.js': "load('../src/invoice');\n",
};

export function commitAll(root) {
  git(root, 'init', '--quiet', '--initial-branch=main');
  git(root, 'add', '--all');
  git(root, 'commit', '--quiet', '--message=Change');
  return git(root, 'rev-parse', '--short=7', 'HEAD');
}

export function asker(index) {
  return async (name, { sync = true, ...args } = {}) => {
    const question = await loadQuestion(name);
    const request = checkArguments(argumentsOf(question), args);
    return (await respond(index, question, request, { voice: COMMAND_LINE, sync })).text;
  };
}

/** An indexed repository for one test, which may change it. */
export async function project(files = SHOP) {
  const root = folder(files);
  const commit = commitAll(root);
  const index = opened(root);
  await index.sync();
  return { root, commit, index, ask: asker(index) };
}

/** One indexed shop for all the tests of a file, which only read it. */
export function sharedShop() {
  const shop = {} as Awaited<ReturnType<typeof project>>;
  beforeAll(async () => {
    shop.root = write(realpathSync(mkdtempSync(join(tmpdir(), 'codegraph-doors-'))), SHOP);
    shop.commit = commitAll(shop.root);
    shop.index = createIndex(shop.root);
    shop.ask = asker(shop.index);
    await shop.index.sync();
  });
  afterAll(() => {
    shop.index.close();
    rmSync(shop.root, { recursive: true, force: true, maxRetries: 3 });
  });
  return shop;
}

export function cli(cwd, args, { input = '', program = 'codegraph' } = {}) {
  const { status, stdout, stderr } = spawnSync(process.execPath, [builtFile(`${program}.js`), ...args], {
    cwd,
    input,
    encoding: 'utf8',
    maxBuffer: 2 ** 26,
  });
  return { status, stdout, stderr };
}
