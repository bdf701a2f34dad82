import { expect, test } from 'vitest';
import { project, sharedShop } from '../doors/shop.js';

const shop = sharedShop();
const stepsOf = (text: string) => [...text.matchAll(/^\d+ (\S+)/gm)].map(([, name]) => name);

const MAILER = {
  'package.json': '{ "dependencies": { "express": "4" } }',
  'mail.js': `export function sendMail(to, body) {
  return transport.write(to, body);
}
export function welcome(user) {
  return sendMail(user.address, 'Welcome');
}
export function remind(user) {
  if (user.isLate) {
    sendMail(user.address, 'Pay');
  }
}
`,
  'app.js': `import express from 'express';
import { remind, welcome } from './mail.js';
const app = express();
function signUp(request) {
  welcome(request.user);
}
function dun(request) {
  remind(request.user);
}
function health() {
  return 'up';
}
${Array.from({ length: 30 }, (_, n) => `app.post('/users/${n}', signUp);`).join('\n')}
app.post('/reminders', dun);
app.get('/health', health);
`,
};

test('a step is a function and the line that hands on, with its condition', async () => {
  const text = await shop.ask('explore', { query: 'postOrder deliverMail' });
  expect(text).toMatch(/^1 postOrder src\/checkout\.ts:17 \(whole\)$/m);
  expect(text).toContain('18  return checkout.pay(new Cart([1]));  -> 2');
  expect(text).toMatch(/if \(due > 0\)/);
  expect(text).toMatch(/this\.notifier\.notify\('order paid'\);.*-> .*of 2 implementations/);
});

test('two names are joined however many calls lie between them, and the words still count', async () => {
  const chain = Array.from({ length: 11 }, (_, n) => `export function hop${n}(x) {\n  return hop${n + 1}(x);\n}\n`);
  const { ask } = await project({
    'chain.js': `${chain.join('')}export function hop11(x) {}\n`,
    'audit.js': 'export function auditLedger(ledger) {\n  return ledger.rows;\n}\n',
  });
  const text = await ask('explore', { query: 'how is the ledger audited between chain.js:hop0 and chain.js:hop11' });
  expect(stepsOf(text).slice(0, 12)).toEqual(Array.from({ length: 12 }, (_, n) => `hop${n}`));
  expect(text).toContain('auditLedger');
});

test('a question about causes walks backwards and lists every route', async () => {
  const { ask } = await project(MAILER);
  for (const query of ['Which routes can send mail?', 'which routes send mail', 'What can lead to sendMail?']) {
    const text = await ask('explore', { query });
    expect(text).toContain('back from sendMail');
    expect(text.match(/^ POST /gm), query).toHaveLength(31);
    expect(text).toMatch(/^ POST \/reminders app\.js:\d+ -> \d/m);
    expect(text).not.toContain('GET /health');
  }
});

test('a setting is followed through the fields that take its value', async () => {
  const { ask } = await project({
    'settings.py': 'import os\n\nUPLOAD_LIMIT = int(os.environ["SHOP_MAX_UPLOAD"])\n',
    'guard.py': `from settings import UPLOAD_LIMIT

class Guard:
    def check(self, body):
        if len(body) > self.limit:
            raise ValueError("too large")

    def __init__(self):
        self.name = "guard"
        self.limit = UPLOAD_LIMIT
`,
  });
  const text = await ask('explore', { query: 'How does SHOP_MAX_UPLOAD take effect?' });
  expect(stepsOf(text)).toEqual(['UPLOAD_LIMIT', 'Guard.__init__', 'Guard.check']);
  expect(text).toMatch(/self\.limit = UPLOAD_LIMIT.*sets Guard\.limit/);
  expect(text).toContain('if len(body) > self.limit:');
});

test('names that nothing joins are said to be apart', async () => {
  expect(await shop.ask('explore', { query: 'deliverMail Invoice' })).toMatch(
    /No call or field was found that joins.*Invoice/,
  );
});

test('any budget is kept, and a cut is told', async () => {
  const { ask } = await project(MAILER);
  for (const maxTokens of [200, 300, 500]) {
    const text = await ask('explore', { query: 'Which routes can send mail?', maxTokens });
    expect(Buffer.byteLength(text)).toBeLessThanOrEqual(maxTokens * 4);
    expect(text).toContain('--max-tokens');
  }
});

test('with anchors every row has its path and commit', async () => {
  const text = await shop.ask('explore', { query: 'postOrder sum', anchors: true });
  expect(text).toContain(`Checkout.pay src/checkout.ts:8 @ ${shop.commit}`);
});

test('named functions come whole, with their strings and constants and without their comments', async () => {
  const { ask } = await project({
    'shop.py': `LIMIT = 3
class Cart:
    def save(self, db):
        """Keeps the basket
        for later."""
        # Not for guests.
        if not may_save(self):
            return None
        db.run("""
            VACUUM baskets
        """)
class Wish:
    def save(self): pass
def may_save(cart):
    return len(cart) < LIMIT
`,
  });
  const text = await ask('explore', { query: 'How is a basket kept? Cart save may_save' });
  expect(text).toMatch(
    /1 Cart\.save shop\.py:3 \(whole\)\n {2}3 def save.*\n {2}7 {2}if not may_save.*\n {2}8 {3}return None/,
  );
  expect(text).toContain('VACUUM baskets');
  expect(text).toContain('Constants: LIMIT = 3 (shop.py:1)');
  expect(text).not.toMatch(/for later|guests/);
});

test("a list of names brings each one's other uses, and says which are unknown", async () => {
  const { ask } = await project({
    'shop.py': 'def pay():\n    charge()\ndef charge():\n    send("SHOP_BANK")\ndef refund():\n    pass\n',
    'cron.py': 'from shop import charge\ndef nightly():\n    charge()\n',
    'beat.py': 'SCHEDULE = ["shop.pay"]\n',
  });
  const text = await ask('explore', { query: 'How is SHOP_BANK paid? shop.pay shop.charge shop.refund PayGateway' });
  expect(text).toContain('beat.py:1  SCHEDULE = ["shop.pay"]');
  expect(text).toMatch(/nightly.*cron\.py|cron\.py:3 {2}nightly/);
  expect(text).toContain(' refund: no known use at all');
  expect(text).toContain('SHOP_BANK is no symbol\n  shop.py:4');
  expect(text).toContain('No symbol is named PayGateway.');
});

test('a list of names is answered with those names, and their other callers are only listed', async () => {
  const { ask } = await project({
    'cache.py': `def expire(key):
    check(key)
    store(key)
def check(key):
    return key
def store(key):
    store_at(key, 0)
def store_at(key, slot):
    print(slot)
    print(key)
def restore_expire(key):
    store(key)
`,
  });
  const text = await ask('explore', { query: 'How does a key expire? cache.expire cache.check cache.store' });
  expect(text).toMatch(/store_at :8 \(whole\)/);
  expect(text).toContain(' store: restore_expire cache.py:12');
  expect(text).not.toMatch(/^\d+ restore_expire|Related, by file/m);
});

test('a plain name means the real function, not its fake or a type', async () => {
  const { ask } = await project({
    'go.mod': 'module shop\n',
    'model/order.go': 'package model\ntype Submit struct{}\n',
    'api.go': `package shop
type FakeApi struct{}
func (a FakeApi) Submit() { Save() }
type Api struct{}
func (a Api) Submit() { Save() }
func Save() { Flush() }
func Flush() {}
`,
  });
  const text = await ask('explore', { query: 'How is it stored? Submit Save Flush' });
  expect(text).toMatch(/^1 Api\.Submit api\.go:5 \(whole\)/m);
  expect(text).not.toMatch(/^\d+ (FakeApi|Submit)/m);
});

test('a named effect is answered with its causes, and says that there are no others', async () => {
  const { ask } = await project({
    'users.py': 'def find_user():\n    pass\ndef find_users():\n    pass\ndef login():\n    find_user()\n',
  });
  const text = await ask('explore', { query: 'which functions can reach find_user?' });
  expect(text).toContain('Tests aside, the names have no other uses.');
  expect(text).not.toContain('find_users');
});

test('a second call from a step is not passed over as no other use', async () => {
  const { ask } = await project({
    'db.py':
      'def save():\n    pass\ndef cron(dirty, asked):\n    if dirty:\n        save()\n    if asked:\n        save()\n',
  });
  const text = await ask('explore', { query: 'which functions can reach db.save?' });
  expect(text).toMatch(/^ {2}5 save\(\)/m);
  expect(text).toContain(' save: cron db.py:7');
});

test('a qualified name is read from its end, and its namesake in the next layer comes whole', async () => {
  const { ask } = await project({
    'store.py':
      'class Store:\n    def remove(self):\n        print(1)\n        print(2)\nclass Cache:\n    def remove(self):\n        pass\n',
    'api.py': `from store import Store
class Api:
    def remove(self):
        check()
        Store().remove()
        tell()
def check():
    pass
def tell():
    pass
`,
  });
  const text = await ask('explore', { query: 'How is it removed? Shop::Api.remove api.check api.tell' });
  expect(text).toMatch(/^1 Api\.remove api\.py:3 \(whole\)/m);
  expect(text).toContain('Store.remove store.py:2 (whole)');
});

test('no other use is claimed while files are left unread', async () => {
  const long = `users${'\n'.repeat(600_000)}find_user\n`;
  const { ask } = await project({
    'a/users.py': 'def find_user():\n    pass\ndef login():\n    find_user()\n',
    'a/near.md': long,
    'b/far.hbs': long,
  });
  const text = await ask('explore', { query: 'which functions can reach find_user?' });
  expect(text).toContain(' find_user: 1 file not searched');
  expect(text).not.toContain('no other uses');
});
