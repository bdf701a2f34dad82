import { expect, test } from 'vitest';
import { redactSecrets } from '../../src/project/redact.js';
import { mutate, seeded } from '../git/sandbox.js';

// Every secret here is made at run time, so that no scanner takes this file for a leak.
const below = seeded(11);
const ALPHABET = 'abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789';
const random = (length) => `Q7${Array.from({ length: length - 2 }, () => ALPHABET[below(62)]).join('')}`;
const [BEGIN, END] = ['BEGIN', 'END'].map((word) => `-----${word} RSA PRIVATE KEY-----`);
const shape = (text) => text.replace(/[A-Za-z\d]/g, 'x');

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
  ['aws_secret_access_key = ', random(40)],
  ['secretAccessKey: "', `${random(19)}/${random(20)}`],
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
    expect(shape(redactSecrets(text)) === shape(text)).toBe(true);
  }
});
