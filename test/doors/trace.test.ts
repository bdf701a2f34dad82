import { expect, test } from 'vitest';
import { project } from './shop.js';

const lines = (...all: string[]) => `${all.join('\n')}\n`;

const SHOP = {
  'schema.sql': 'CREATE TABLE orders (id int);\nCREATE TABLE prices (id int);\n',
  'shop/app.py': lines(
    'from flask import Flask',
    'from .orders import Order, Store, place',
    'app = Flask(__name__)',
    '@app.post("/orders")',
    'def create(store: Store):',
    '    place(store, Order())',
  ),
  'shop/orders.py': lines(
    'import requests',
    'from .tasks import confirm',
    'class Order:',
    '    def get_total(self):',
    '        return 1',
    'class Store:',
    '    def put(self): raise NotImplementedError',
    'class FakeStore(Store):',
    '    def put(self): record(self)',
    'class SqlStore(Store):',
    '    def put(self): self.write()',
    '    def write(self): record(self)',
    'def record(db):',
    '    db.execute("INSERT INTO orders (id) VALUES (1)")',
    'def place(store: Store, order: Order):',
    '    order.get_total()',
    '    store.db.execute("SELECT id FROM prices")',
    '    store.put()',
    '    confirm.delay()',
    '    requests.post("https://bank.example/pay")',
    'def idle(): rest()',
    'def rest(): pass',
  ),
  'shop/tasks.py': lines(
    'from celery import shared_task',
    'from django.core.mail import send_mail',
    '@shared_task',
    'def confirm():',
    '    send_mail("Thanks")',
  ),
};

test('a route leads to its tables, jobs, mail and requests, past getters and fakes', async () => {
  const { ask } = await project(SHOP);
  const text = await ask('trace', { from: 'POST /orders' });
  expect(text.split('\n')[0]).toContain(
    'writes table:orders; enqueues confirm; mails django.core.mail.send_mail; requests by requests.post',
  );
  expect(text).toMatch(/:17 {2}reads table:prices\n/);
  expect(text).toContain('SqlStore.put');
  expect(text).not.toMatch(/FakeStore|get_total/);
});

test('a path prefers the real implementation, though the fake is nearer', async () => {
  const { ask } = await project(SHOP);
  expect(await ask('trace', { from: 'place', to: 'table:orders' })).toContain('-> SqlStore.put');
});

test('with no path and no unknown call, it says where it stopped', async () => {
  const { ask } = await project(SHOP);
  expect(await ask('trace', { from: 'idle', to: 'record' })).toMatch(/Stops at .*rest shop\/orders\.py:22/);
});

test('a line that starts a job is one use of it', async () => {
  const { ask } = await project(SHOP);
  const text = await ask('callers', { symbol: 'confirm' });
  expect(text.split('\n').filter((row) => row.includes('confirm.delay()'))).toEqual([
    'shop/orders.py:19  place  confirm.delay()  inferred: celery job',
  ]);
});
