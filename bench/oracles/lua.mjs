// Runtime truth for Lua: joins the calls that lua.lua traced in a test run with the syntax tree.
// Needs luaparse@0.3.1, installed where this is run from. CHECKOUT is the one in which the tests ran.
// Usage: node lua.mjs [--source S] [--only FOLDER]... CHECKOUT OUT.jsonl.gz < TRACE
import { readFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { filesMatching, require, root, site, tracked, writeTruth } from './checkout.mjs';

const luaparse = require('luaparse');
const add = (map, key, value) => map.set(key, [...(map.get(key) ?? []), value]);
const lineOf = (node) => node.loc.start.line;
const nameOf = (node) =>
  node?.type === 'Identifier' ? node : node?.type === 'MemberExpression' ? node.identifier : undefined;

const reached = new Map();
const overrides = new Map();
const [version, ...traced] = new Set(readFileSync(0, 'utf8').trim().split('\n'));
for (const text of traced) {
  const [from, line, name, ...rest] = text.split('\t');
  const places = rest.flatMap((path, i) =>
    i % 2 ? [] : [[path.startsWith('/') ? relative(root, path) : path, Number(rest[i + 1])]],
  );
  add(reached, `${relative(root, from)}:${line}:${name}`, places);
  for (const base of places.slice(1)) add(overrides, String(base), places[0]);
}

/** The calls of one file, each with the local that its callee names, and the name under which each function is declared. */
function outline(file) {
  const [calls, names, variants] = [[], new Map(), new Map()];
  const source = readFileSync(join(root, file), 'latin1');
  const declare = (target, value) => {
    const token = nameOf(target);
    if (!token || value?.type !== 'FunctionDeclaration') return;
    const key = target === token ? undefined : source.slice(...target.range).replace(':', '.');
    add(names, lineOf(value), { name: token.name, line: lineOf(token), key });
    if (key) add(variants, key, [file, lineOf(token)]);
  };
  const bind = (scope, tokens, isValue) => {
    for (const token of tokens) scope[token.name] = { token, isValue };
  };
  const visit = (node, scope, isNested) => {
    if (Array.isArray(node)) for (const child of node) visit(child, scope, isNested);
    if (!node?.type) return;
    const isFunction = node.type === 'FunctionDeclaration';
    if (isFunction) declare(node.identifier, node);
    if (isFunction && node.isLocal) bind(scope, [node.identifier], false);
    if (node.type === 'TableKeyString') declare(node.key, node.value);
    if (node.init) for (const [i, target] of node.variables.entries()) declare(target, node.init[i]);
    if (node.type.endsWith('CallExpression') && nameOf(node.base))
      calls.push({ node, local: node.base.name && scope[node.base.name] });
    for (const [key, child] of Object.entries(node)) if (key !== 'body') visit(child, scope, isNested);
    if (node.type === 'LocalStatement') {
      for (const [i, v] of node.variables.entries())
        bind(scope, [v], isNested && node.init.length > 0 && node.init[i]?.type !== 'FunctionDeclaration');
    }
    if (!node.body) return;
    const inner = Object.create(scope);
    bind(inner, node.parameters ?? node.variables ?? (node.variable ? [node.variable] : []), true);
    visit(node.body, inner, isNested || isFunction);
  };
  for (const luaVersion of ['5.3', '5.1']) {
    try {
      visit(
        luaparse.parse(source, { locations: true, ranges: true, comments: false, luaVersion }),
        Object.create(null),
        false,
      );
      break;
    } catch (error) {
      if (!(error instanceof SyntaxError)) throw error;
    }
  }
  return { calls, names, variants };
}

const outlines = new Map();
const outlineOf = (file) => outlines.get(file) ?? outlines.set(file, outline(file)).get(file);
const declarations = (places, name) =>
  places
    .filter(([file]) => tracked.has(file))
    .flatMap(([file, line]) =>
      (outlineOf(file).names.get(line) ?? []).filter((d) => d.name === name).map((d) => ({ file, ...d })),
    );
const placesOf = (found) => found.map((d) => [d.file, d.line]);

/** Versions differ in the line that they report: the arguments' or the call's first. The trace has no columns. */
function keysOf(file, { node }) {
  const token = nameOf(node.base);
  const lines = [lineOf(token), lineOf(node), node.type === 'StringCallExpression' ? node.loc.end.line : lineOf(token)];
  return [...new Set(lines)].map((line) => `${file}:${line}:${token.name}`);
}

function row(file, call) {
  const token = nameOf(call.node.base);
  const { name } = token;
  const chains = keysOf(file, call).flatMap((key) => reached.get(key) ?? []);
  const ours = chains.filter(([[path]]) => tracked.has(path));
  if (chains.length === 0 || chains.some(([[path]]) => path === 'chunk')) return;

  // A parameter or a function's variable is a local value; a site that also runs a library's function is a call to the library.
  const isOurs = !call.local?.isValue && ours.length === chains.length;
  if (!call.local?.isValue && ours.some(([callee]) => declarations([callee], name).length === 0)) return;
  const found = declarations(chains.flat(), name);
  const also = [
    ...placesOf(found),
    ...placesOf(
      declarations(
        chains.flat().flatMap((base) => overrides.get(String(base)) ?? []),
        name,
      ),
    ),
    ...found.flatMap((d) => outlineOf(d.file).variants.get(d.key) ?? []),
    ...(call.local ? [[file, lineOf(call.local.token)]] : []),
  ];
  return site({
    file,
    line: lineOf(token),
    start: lineOf(call.node),
    name,
    targets: isOurs ? placesOf(found) : [],
    also,
  });
}

const ran = new Set([...reached.keys()].map((key) => key.replace(/:\d+:.*/, '')));
writeTruth(
  'lua',
  `test run traced by debug.sethook (${version}, luaparse ${luaparse.version})`,
  filesMatching(/\.lua$/).filter((f) => ran.has(f)),
  (file) => {
    const { calls } = outlineOf(file);
    const sharing = new Map();
    for (const call of calls) for (const key of keysOf(file, call)) add(sharing, key, call);
    return calls
      .filter((call) => keysOf(file, call).every((key) => sharing.get(key).length === 1))
      .map((call) => row(file, call));
  },
);
