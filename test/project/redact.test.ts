import { expect, test } from 'vitest';
import { redactSecrets as redact } from '../../src/project/redact.js';
import { mutate, seeded } from '../git/sandbox.js';

// Every secret here is made at run time, so that no scanner takes this file for a leak.
const below = seeded(11);
const ALPHABET = 'abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789';
const random = (length) => `Q7${Array.from({ length: length - 2 }, () => ALPHABET[below(62)]).join('')}`;
const [BEGIN, END] = ['BEGIN', 'END'].map((word) => `-----${word} RSA PRIVATE KEY-----`);
const shape = (text) => text.replace(/[A-Za-z\d]/g, 'x');
const layout = (text) => text.replace(/[^\n]/g, 'x');
const redactSecrets = (text) => redact(text, 'a.ts');

function expectHidden(text, secrets) {
  const redacted = redactSecrets(text);
  expect(shape(redacted)).toBe(shape(text));
  expect(redacted).toContain('REDACTED');
  for (const secret of secrets) expect(redacted).not.toContain(secret.slice(-8));
  expect(redactSecrets(redacted)).toBe(redacted);
}

test.each([
  ['sk-', random(48)],
  ['sk-proj-', `${random(30)}_-${random(60)}`],
  ['sk-ant-api03-', random(95)],
  ['ghp_', random(36)],
  ['github_pat_', `${random(22)}_${random(59)}`],
  ['AKIA', random(16).toUpperCase()],
  ['hf_', random(34)],
  ['xoxb-', `1234567890-1234567890-${random(24)}`],
  ['https://hooks.slack.com/services/', `T0000/B0000/${random(24)}`],
  ['sk_live_', random(24)],
  ['rk_test_', random(99)],
  ['eyJ', `${random(30)}.eyJ${random(60)}.${random(43)}`],
  ['eyJ', `${random(3000)}.eyJ${random(3000)}.${random(43)}`],
])('hides %s', (prefix, body) => {
  for (const before of ['', 'key = "', '/** Try ', '"a\\n', '?t=Bearer%20']) {
    expectHidden(`${before}${prefix}${body}";\nnext();`, body.split('.'));
  }
});

test('hides a PEM block however it is written', () => {
  const lines = [random(64), `${random(30)}+/${random(32)}`, 'abcdefghij=='];
  const all = [BEGIN, ...lines, END];
  for (const text of [
    `\`${all.join('\n')}\``,
    `"${all.join('\\n')}"`,
    all.map((line) => `  '${line}\\r\\n'`).join(' +\n'),
    all.map((line) => `  b"${line}"`).join(',\n'),
    all.map((line) => ` * ${line}`).join('\n'),
    all.join(' '),
    [BEGIN, 'Proc-Type: 4,ENCRYPTED', '', ...lines].join('\n'),
  ]) {
    expectHidden(text, lines);
  }
});

test.each([
  'const id = "task-Queue-With-A-Long-Name-1234567890";',
  '<div class="sk-fading-circle-with-a-wrapper">',
  'def sk_test_helper_for_the_payment_module(): pass',
  'const EURASIA = ASIA_PACIFIC_REGION_CODE, npm_package_config_value = 1;',
  'secretAccessKey: loadTheSecretAccessKeyFromTheEnvironment,',
  `const pem = '${BEGIN}\\n' + body\n + encodeBase64Lines(key) + '\\n${END}';`,
  `if (text.startsWith('${BEGIN}')) return parsePrivateKeyFromText(text);`,
])('leaves code alone: %s', (text) => {
  expect(redactSecrets(text)).toBe(text);
});

test('keeps the shape of garbled text, and ends on text made of openings', () => {
  const sample = Buffer.from(`"ghp_${random(36)}" '${BEGIN}\\n${random(64)}\n${END}' eyJ${random(20)}.${random(20)}`);
  const garbled = Array.from({ length: 1000 }, () => mutate(sample, below).toString());
  const openings = ['sk-', '-eyJ', 'AKIA', BEGIN, `${BEGIN}a`, 'aws_secret', 'ghp_', 'xoxb-'];
  for (const text of [...garbled, ...openings.map((opening) => opening.repeat(200_000 / opening.length))]) {
    expect(layout(redactSecrets(text)) === layout(text)).toBe(true);
  }
});

// In each sample, § stands for the secret.
const WRITTEN = {
  'a.ts': [
    'const config = {\n  secretAccessKey:\n    "§",\n};',
    'export const awsSecretKey = "§";',
    "const password: string = '§';",
    "const secret = process.env.JWT_SECRET || '§';",
    "const secret = process.env['JWT_SECRET'] ?? `§`;",
    'connect("postgres://shop:§@db.example.invalid/shop");',
    'const body = "{\\"password\\":\\"§\\"}";',
    'const view = <Login password={"§"} />;',
    "// don't ship: password = '§'",
    'const secret =\n  "§" +\n  "§";',
  ],
  'a.py': [
    'SECRET_KEY = (\n    "§"\n)',
    'password = os.environ.get("DB_PASSWORD", "§")',
    'connect(user="a", password="§")',
    'config["api_key"] = b"§"',
    'PASSWORD = """§"""',
  ],
  'b.py': ['password: str = Field(default="§")', 'password = os.getenv("DB", "§")'],
  'a.rb': ["ENV.fetch('DB_PASSWORD') { '§' }"],
  'build.gradle': ['storePassword "§"'],
  '.env.yml': ['db:\n  any: §'],
  'a.go': ['password := "§"', 'var password string = "§"', 'sql.Open("mysql", "root:§@tcp(db:3306)/a")'],
  'a.rs': ['const API_KEY: &\'static str = "§";'],
  'a.c': ['#define WIFI_PASSWORD "§"', 'char password[] = "§";'],
  'a.cs': ['var c = "Server=db;Password=§;Pooling=true";', 'string Password { get; set; } = "§";'],
  'a.java': ['source.setPassword("§");', 'properties.put("password", "§");'],
  'a.php': ["define('DB_PASSWORD', '§');", "['secret' => env('S3_SECRET', '§')]", "['password' => '§']"],
  'a.sql': ["CREATE USER a WITH PASSWORD '§';", "CREATE USER a IDENTIFIED BY '§';"],
  'a.tf': ['variable "db_password" {\n  type = string\n  default = "§"\n}'],
  'a.json': ['{"db":{"password":"§","port":1}}', '{"name": "DB_PASSWORD", "value": "§"}'],
  'compose.yml': [
    'DB_PASSWORD: § # why\nport: 1',
    "token: '§'",
    'environment:\n  - POSTGRES_PASSWORD=§\n  - A=b',
    'environment:\n  - "POSTGRES_PASSWORD=§"',
    'password:\n  §\nport: 1',
    'password: >-\n  §\n  §\nport: 1',
    'password: &shared §',
    'password: ${DB:-§}',
    'db: { user: a, password: §, port: 1 }',
    '- name: DB_PASSWORD\n  value: §',
    'kind: Secret\ndata:\n  anything: §\ntype: Opaque',
    '# password: §',
    'url: redis://:§@cache:6379',
  ],
  'a.toml': ['[db]\npassword = "§"'],
  'a.ini.example': ['[db]\npass = §\nport = 1'],
  'a.properties': [
    'spring.datasource.password=§',
    'db.password : §',
    'db.password §',
    'a=jdbc:x://h/d?user=a&password=§&b=1',
  ],
  'redis.conf': ['requirepass §'],
  '.npmrc': ['//registry.example.invalid/:_authToken=§'],
  '.netrc': ['machine example.invalid login a password §'],
  '.pgpass': ['db:5432:shop:a:§'],
  'secrets/db.txt': ['§\n'],
  'a.xml': [
    '<server><password>§</password></server>',
    '<add key="DbPassword" value="§"/>',
    '<user name="a" password="§"/>',
    '<property name="db.password">§</property>',
    '<key>ApiKey</key>\n<string>§</string>',
  ],
  'a.sh': [
    'export PGPASSWORD=§',
    'DB_PASS=§ ./run',
    'run --password § --fast',
    'mysql -u a -p§ shop',
    'curl -u a:§ "$URL"',
    ': "${TOKEN:=§}"',
  ],
  Dockerfile: ['ENV DB_PASSWORD §', 'ENV A=b API_TOKEN=§ C=d', 'ARG SECRET="§"'],
  'README.md': ['```yaml\npassword: §\n```', 'Run `DB_PASSWORD=§ make`.', '- **Password:** `§`'],
  '.env': ['ANY=§', 'export ANY = "§" # why', "ANY='§\n§'\nNEXT=", '# OLD=§', 'ANY: §'],
  'web/.env.example': ['ANY=§'],
  'prod.env': ['ANY=§'],
};
const samples = (table) => Object.entries(table).flatMap(([path, texts]) => texts.map((text) => [path, text]));

test.each(samples(WRITTEN))('hides the value, and nothing else, in %s: %j', (path, text) => {
  for (const secret of [random(16), 'marzipan', 'hunter22', 'Tr0ub4dor!x^', 'grüße-Köln9']) {
    const filler = ''.padEnd(secret.length, 'REDACTED');
    expect(redact(text.replaceAll('§', secret), path)).toBe(text.replaceAll('§', filler));
  }
});

test.each(
  samples({
    'a.ts': [
      'const token = "§";',
      'const stripeKey = "§";',
      'const KEYS = ["§", "§"];',
      'f({ Authorization: "Bearer §" })',
      'const yaml = `\npassword: §\n`;',
    ],
    'a.go': ['var jwtKey = []byte("§")'],
    'a.py': ['if password == "§": pass', '# aws_secret_access_key = §'],
    'a.json': ['{"auth": "§"}'],
    'config/master.key': ['§'],
    'a.yml': ['passwords:\n  - §\n  - §', 'api_keys: [§, b]', 'command: ["run", "--password", "§"]'],
    'a.md': ['| DB_PASSWORD | § |', 'The password is `§`.'],
    'a.sh': ['git clone https://§@example.invalid/a'],
  }),
)('hides a random value in %s: %j', (path, text) => {
  expect(redact(text.replaceAll('§', random(24)), path)).toBe(text.replaceAll('§', 'REDACTED'.repeat(3)));
});

test.each(
  samples({
    'a.ts': [
      'password = form.password;',
      "const password = require('argon2');",
      '// A name such as `secret` or `other`.',
      'log("password: " + password + " token=" + token + "&");',
      'if (typeof password === "string") token = "identifier";',
      'const RESET_PASSWORD = "/reset-password", ACCESS_TOKEN = "access_token";',
      'const labels = { password: "Enter your password", secret: "" };',
      'const url = `postgres://${user}:${password}@${host}`, token = `Bearer ${sign(user)}`;',
      'fetch("http://localhost:3000/users/@me", { credentials: "include" });',
      'const fields = ["username", "password", "address2"];',
      'interface Login { password: string; token: Token2 }',
    ],
    'a.py': ['login(password=password1, token=form.token)', 'password = request.form.get("pass_field")'],
    'a.go': ['import (\n\tsecret "example.invalid/vault/v2"\n)'],
    'routes.rb': ['post "/reset_password" => "login#reset_password"'],
    'b.py': ['class Password:\n    """salted and hashed"""'],
    'package.json': [
      '{"dependencies": {"jsonwebtoken": "^9.0.0", "my-secret": "workspace:*"}, "bin": {"token": "bin/t.js"}}',
    ],
    'a.yml': [
      'password: ${{ secrets.DB_PASSWORD }}',
      'password: $DB_PASSWORD',
      'password:\n  type: string',
      'id-token: write\nmax_tokens: 4096',
      'POSTGRES_PASSWORD_FILE: /run/secrets/db',
      'secretKeyRef:\n  name: db\n  key: password',
    ],
    'locales/de.yml': ['password: Passwort'],
    'a.sh': ['PASSWORD="$1"', 'TOKEN=$(cat token.txt)', 'echo "Password: " && read -s PASSWORD'],
    'README.md': ['The token: a string that the server signs.', 'password = form.password'],
    '.env': ['# The database\nEMPTY=\n'],
  }),
)('leaves alone in %s: %j', (path, text) => {
  expect(redact(text, path)).toBe(text);
});

test('keeps the lines of garbled configuration, and ends on text made of names', () => {
  for (const [path, texts] of Object.entries(WRITTEN)) {
    const sample = Buffer.from(texts.join('\n').replaceAll('§', random(12)));
    const garbled = Array.from({ length: 50 }, () => mutate(sample, below).toString());
    const repeated = ['password', 'password="', 'token: ', '://a:'].map((piece) => piece.repeat(2000));
    for (const text of [...garbled, ...repeated]) expect(layout(redact(text, path)) === layout(text)).toBe(true);
  }
});

test('a short hidden value does not read as a value', () => {
  expect(redact('APP_LANG=en\n', '.env')).toBe('APP_LANG=xx\n');
});
