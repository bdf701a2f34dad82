import { expect, test } from 'vitest';
import { project } from '../doors/shop.js';

const stepsOf = (text: string) => [...text.matchAll(/^\d+ (\S+)/gm)].map(([, name]) => name);

const SHOP = {
  'requirements.txt': 'flask\ncelery\n',
  'schema.sql': 'CREATE TABLE orders (\n  id INTEGER,\n  total INTEGER,\n  state TEXT,\n  note TEXT\n);\n',
  'templates/help.html':
    '{% if user %}<p>How does an order get placed? Place an order, and it is placed.</p>{% endif %}\n',
  'templates/orders.html': '{% for order in orders %}<li>{{ order.total }}</li>{% endfor %}\n',
  'rows.py': `def keep(db, row):
    db.execute("INSERT INTO orders (total) VALUES (?)", row)

def every(db):
    return db.execute("SELECT * FROM orders")
`,
  'jobs.py': `from celery import shared_task
from rows import keep

@shared_task
def settle(db, total):
    keep(db, [total])
`,
  'app.py': `from flask import Flask, render_template
from courier import send_mail
from jobs import settle
from rows import every

app = Flask(__name__)

@app.post("/checkout")
def place_order():
    settle.delay(
        app.db,
        42,
    )

@app.get("/orders")
def list_orders():
    return render_template("orders.html", orders=every(app.db))

@app.get("/help")
def advise():
    return render_template("help.html")

@app.post("/invitations")
def invite():
    send_mail("Join us")

@app.post("/passwords")
def reset():
    send_mail("Your link")
`,
};

test('a flow runs from its route, through a job, to the table that is written', async () => {
  const { ask } = await project(SHOP);
  const text = await ask('explore', { query: 'How does an order get placed in the database?' });
  expect(stepsOf(text).slice(0, 3)).toEqual(['POST', 'place_order', 'settle']);
  expect(stepsOf(text).at(-1)).toBe('table:orders');
  expect(text).toContain('10-13 settle.delay(app.db, 42,)  -> 3');
  expect(text).toMatch(/-> \d+ \(writes/);
  expect(text).not.toContain('INTEGER');
  expect(text).not.toMatch(/^\d+ template templates\/help/m);
});

test('a question about what is shown ends at the template', async () => {
  const { ask } = await project(SHOP);
  const text = await ask('explore', { query: 'How is the list of orders rendered?' });
  expect(text).toMatch(/^\d+ template templates\/orders\.html:1$/m);
  expect(text).toMatch(/render_template\("orders\.html".*-> \d/);
});

test('what writes a table leaves out what only reads it', async () => {
  const { ask } = await project(SHOP);
  for (const query of ['What writes to the orders table?', 'which routes insert into table:orders']) {
    const text = await ask('explore', { query });
    expect(text).toContain('back from table:orders');
    expect(text).toMatch(/^ POST \/checkout/m);
    expect(stepsOf(text)).not.toContain('every');
    expect(text).not.toMatch(/^ GET /m);
  }
});

test('an effect that a library has is found in every function that calls for it', async () => {
  const { ask } = await project(SHOP);
  const text = await ask('explore', { query: 'Which routes can send mail?' });
  expect(text.match(/^ (GET|POST) \S+/gm)?.sort()).toEqual([' POST /invitations', ' POST /passwords']);
});

test('a common method of an unknown object is not taken for a function of that name', async () => {
  const { ask } = await project({
    'rows.py': 'class Rows:\n    def read(self):\n        self.db.execute("UPDATE orders SET seen = 1")\n',
    'schema.sql': SHOP['schema.sql'],
    'web.py': 'def body_of(request):\n    return request.body.read()\n',
  });
  expect(stepsOf(await ask('explore', { query: 'what writes to table:orders' }))).toEqual([
    'table:orders',
    'Rows.read',
  ]);
});

test("a generic repository's call writes its own table, and none of the other repositories'", async () => {
  const { ask } = await project({
    'requirements.txt': 'sqlalchemy\n',
    'db.py': `from typing import Generic, TypeVar
from sqlalchemy.orm import DeclarativeBase, Session
class Base(DeclarativeBase):
    pass
class Token(Base):
    __tablename__ = "tokens"
class Group(Base):
    __tablename__ = "groups"
Model = TypeVar("Model", bound=Base)
class Repository(Generic[Model]):
    session: Session
    def create(self, row):
        self.session.commit()
class Groups(Repository[Group]):
    def create(self, row):
        self.session.add(Group())
def issue_token(tokens: Repository[Token], row):
    print(row)
    print(tokens)
    tokens.create(row)
def check():
    pass
def reset(tokens, row):
    check()
    issue_token(tokens, row)
`,
  });
  const text = await ask('explore', { query: 'How are tokens of groups stored? db.reset db.check db.issue_token' });
  expect(stepsOf(text).filter((name) => name.startsWith('table:'))).toEqual(['table:tokens']);
});
