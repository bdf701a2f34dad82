// Compiler truth for Python. Needs @zzzen/pyright-internal@1.2.0-dev.20260920 and pyright (for its stubs), installed where this is run from.
// Usage: node python.mjs [--source S] [--only FOLDER]... [--python INTERPRETER] CHECKOUT OUT.jsonl.gz
// Name an interpreter that has the checkout's dependencies: a site whose callee is unknown is left out.
import { dirname, join, relative, resolve } from 'node:path';
import { filesMatching, options, require, root, site, tracked, writeTruth } from './checkout.mjs';

const PACKAGE = '@zzzen/pyright-internal';
const py = Object.assign(
  {},
  ...[
    'common/serviceProviderExtensions',
    'common/configOptions',
    'common/console',
    'common/fullAccessHost',
    'common/positionUtils',
    'common/realFileSystem',
    'common/uri/uri',
    'pyrightFileSystem',
    'parser/parseNodes',
    'analyzer/declaration',
    'analyzer/importResolver',
    'analyzer/parseTreeUtils',
    'analyzer/parseTreeWalker',
    'analyzer/program',
    'analyzer/types',
  ].map((name) => require(`${PACKAGE}/dist/${name}`)),
);
const { ParseNodeType: Node, DeclarationType: Declared } = py;

const temp = new py.RealTempFile();
const quiet = new py.NullConsole();
const fs = new py.PyrightFileSystem(py.createFromRealFileSystem(temp, quiet));
const services = py.createServiceProvider(fs, quiet, temp);
const uri = (path) => py.Uri.file(path, services);
const host = new py.FullAccessHost(services);
const config = new py.ConfigOptions(uri(root));
config.typeshedPath = uri(join(dirname(require.resolve('pyright/package.json')), 'dist/typeshed-fallback'));
config.pythonPath = options.python && uri(resolve(options.python));
config.ensureDefaultPythonVersion(host, quiet);
config.ensureDefaultPythonPlatform(host, quiet);
config.ensureDefaultExtraPaths(fs, true, []);
const files = filesMatching(/\.py$/);
const program = new py.Program(new py.ImportResolver(services, config, host), config, services);
program.setTrackedFiles(files.map((f) => uri(join(root, f))));
const parsed = new Map(files.map((f) => [f, program.getParseResults(uri(join(root, f)))]));
const { evaluator } = program;

const descend = (node) => (node ? [node, ...py.getChildNodes(node).flatMap(descend)] : []);
const nodesOf = (file, type) => descend(parsed.get(file).parserOutput.parseTree).filter((n) => n.nodeType === type);
const pathOf = (d) => relative(root, d.uri.getFilePath());
const inRepo = (d) => tracked.has(pathOf(d));
const places = (declarations) =>
  declarations.filter((d) => d && inRepo(d)).map((d) => [pathOf(d), d.range.start.line + 1]);
const isScope = (n) => [Node.Module, Node.Class, Node.Function, Node.Lambda, Node.Comprehension].includes(n.nodeType);
const scopeOf = ({ parent }) => (!parent || isScope(parent) ? parent : scopeOf(parent));
const isCode = (d) => d.type === Declared.Function || d.type === Declared.Class;
const isLocal = (d) => !isCode(d) && ![Node.Module, Node.Class].includes(scopeOf(d.node).nodeType);
const lookup = (order, name) =>
  order
    .find((c) => py.isClass(c) && c.shared.fields.has(name))
    ?.shared.fields.get(name)
    .getDeclarations() ?? [];

// Overloads and per-platform variants: every definition of one name in one scope.
const variants = new Map();
for (const [file, { parserOutput, tokenizerOutput }] of parsed) {
  for (const node of descend(parserOutput.parseTree)) {
    const token =
      node.nodeType === Node.Assignment
        ? node.d.leftExpr
        : [Node.Function, Node.Class].includes(node.nodeType) && node.d.name;
    if (token.nodeType !== Node.Name) continue;
    const key = `${scopeOf(node).id}:${token.d.value}`;
    variants.set(key, [
      ...(variants.get(key) ?? []),
      [file, py.convertOffsetToPosition(token.start, tokenizerOutput.lines).line + 1],
    ]);
  }
}
const variantsOf = (d) => variants.get(`${scopeOf(d.node).id}:${(d.node.d.name ?? d.node).d.value}`) ?? [];

function typesOf(node) {
  const type = evaluator.makeTopLevelTypeVarsConcrete(evaluator.getType(node) ?? py.UnknownType.create());
  return py.isUnion(type) ? type.priv.subtypes : [type];
}

/** What calling a value of this type runs. */
function behind(type) {
  if (py.isFunction(type)) return [type.shared.declaration];
  if (py.isClassInstance(type)) return lookup(type.shared.mro, '__call__');
  return py.isClass(type)
    ? [type.shared.declaration, ...['__init__', '__new__'].flatMap((name) => lookup(type.shared.mro, name))]
    : [];
}

const orders = files
  .flatMap((f) => nodesOf(f, Node.Class))
  .map((n) => evaluator.getTypeOfClass(n)?.classType.shared.mro ?? []);
const heirs = new Map();
for (const order of orders) {
  for (const { shared } of order.filter(py.isClass)) heirs.set(shared, [...(heirs.get(shared) ?? []), order]);
}

/** What may run in place of the static target: a subclass's member or, after super(), the next one in a subclass's order. */
function overriders(receiver, name) {
  const owner =
    receiver.nodeType === Node.Call && receiver.d.leftExpr.d.value === 'super' && py.getEnclosingClass(receiver);
  const own = owner && evaluator.getTypeOfClass(owner).classType.shared;
  const candidates = own
    ? (heirs.get(own) ?? []).map((order) => order.slice(order.findIndex((c) => c.shared === own) + 1))
    : typesOf(receiver)
        .filter(py.isClass)
        .flatMap((c) =>
          py.ClassType.isProtocolClass(c) && inRepo(c.shared.declaration) ? orders : (heirs.get(c.shared) ?? []),
        );
  return candidates.flatMap((order) => lookup(order, name));
}

/** True of `Unknown | Foo`, and of a class where an unknown base comes before the one that has the member. */
function isGuess(type, name) {
  const first = py.isClass(type) ? type.shared.mro.find((c) => !py.isClass(c) || c.shared.fields.has(name)) : type;
  return Boolean(first) && py.isAnyOrUnknown(first);
}

function row(file, call) {
  const callee = call.d.leftExpr;
  const receiver = callee.nodeType === Node.MemberAccess && callee.d.leftExpr;
  const token = receiver ? callee.d.member : callee;
  if (token.nodeType !== Node.Name) return;
  const name = token.d.value;
  const all = (evaluator.getDeclInfoForNameNode(token)?.decls ?? []).map((d) =>
    evaluator.resolveAliasDeclaration(d, true, { allowExternallyHiddenAccess: true }),
  );
  if (all.length === 0 || all.some((d) => !d || d.type === Declared.Alias)) return;
  if (receiver && typesOf(receiver).some((type) => isGuess(type, name))) return;

  // In the repo there must be one declaration (overloads aside), and not just a `self.name = ...` inside a method.
  const isOurs = all.some(inRepo);
  const found = all.filter((d) => !d.isDefinedByMemberAccess);
  if (isOurs && new Set(found.map((d) => (isLocal(d) ? 'local' : scopeOf(d.node)))).size !== 1) return;
  const isTarget = isOurs && !found.some(isLocal);
  const run = isOurs && found.some((d) => d.type !== Declared.Function) ? typesOf(callee).flatMap(behind) : [];

  const lineOf = (node) => py.convertOffsetToPosition(node.start, parsed.get(file).tokenizerOutput.lines).line + 1;
  const targets = isTarget ? [...places([...found, ...run]), ...found.flatMap(variantsOf)] : [];
  if (isTarget && targets.length === 0) return;
  const also = places([...all, ...run, ...(receiver ? overriders(receiver, name) : [])]);
  return site({ file, line: lineOf(token), start: lineOf(call), name, targets, also });
}

const oracle = `pyright (${PACKAGE} ${require(`${PACKAGE}/package.json`).version})`;
writeTruth('python', oracle, files, (file) => nodesOf(file, Node.Call).map((call) => row(file, call)));
