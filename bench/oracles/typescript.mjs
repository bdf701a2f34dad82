// Compiler truth for TypeScript and JavaScript. Needs typescript@5.9, installed where this is run from.
// Usage: node typescript.mjs [--source S] [--only FOLDER]... [--tsconfig FILE] CHECKOUT OUT.jsonl.gz
// Install the checkout's own dependencies first: a site whose callee has no known declaration is left out.
import { existsSync, readFileSync } from 'node:fs';
import { basename, dirname, join, relative } from 'node:path';
import { filesMatching, options, require, root, site, tracked, writeTruth } from './checkout.mjs';

const ts = require('typescript');
const sources = filesMatching(/\.[cm]?[jt]sx?$/);

/** The checkout's own options, plus paths that lead from each of its packages' build output to the source. */
function compilerOptions() {
  const config = join(root, options.tsconfig);
  const host = { ...ts.sys, onUnRecoverableConfigFileDiagnostic() {} };
  const own = existsSync(config) ? ts.getParsedCommandLineOfConfigFile(config, {}, host).options : {};
  const paths = {};
  for (const file of [...tracked].filter((f) => basename(f) === 'package.json')) {
    const { name, main = 'index' } =
      ts.parseConfigFileTextToJson(file, readFileSync(join(root, file), 'utf8')).config ?? {};
    if (!name || Object.keys(own.paths ?? {}).includes(name)) continue;
    const dir = join(root, dirname(file));
    paths[name] = [join(dir, main.replace(/^(\.\/)?(lib|dist)\//, 'src/')), join(dir, 'src')];
    paths[`${name}/lib/*`] = [join(dir, 'src/*')];
    paths[`${name}/*`] = [join(dir, '*'), join(dir, 'src/*')];
  }
  return {
    target: ts.ScriptTarget.ESNext,
    jsx: ts.JsxEmit.Preserve,
    ...own,
    paths: { ...paths, ...own.paths },
    module: ts.ModuleKind.Preserve,
    moduleResolution: ts.ModuleResolutionKind.Bundler,
    allowJs: true,
    checkJs: true,
    noImplicitThis: true,
    noEmit: true,
  };
}

const program = ts.createProgram(
  sources.map((f) => join(root, f)),
  compilerOptions(),
);
const checker = program.getTypeChecker();
const paths = new Map(program.getSourceFiles().map((file) => [file, relative(root, file.fileName)]));
const pathOf = (node) => paths.get(node.getSourceFile());
const inRepo = (node) => tracked.has(pathOf(node));
const lineOf = (node) => node.getSourceFile().getLineAndCharacterOfPosition(node.getStart()).line + 1;
const walk = (node, visit) => {
  visit(node);
  ts.forEachChild(node, (child) => walk(child, visit));
};
const bare = (e) =>
  e &&
  (ts.isParenthesizedExpression(e) ||
  ts.isNonNullExpression(e) ||
  ts.isAssertionExpression(e) ||
  ts.isSatisfiesExpression(e)
    ? bare(e.expression)
    : e);
const isLocal = (node) => Boolean(ts.findAncestor(node.parent, ts.isFunctionLike));
const isCode = (node) => Boolean(node) && (ts.isFunctionLike(node) || ts.isClassLike(node));
const isName = (e) => Boolean(e) && (ts.isIdentifier(e) || ts.isPropertyAccessExpression(e));
const valueDeclarations = (symbol) =>
  (symbol?.declarations ?? []).filter(
    (d) =>
      !ts.isInterfaceDeclaration(d) &&
      !ts.isTypeAliasDeclaration(d) &&
      !ts.isModuleDeclaration(d) &&
      !ts.isIdentifier(d),
  );
const nameToken = (d) =>
  ts.isConstructorDeclaration(d)
    ? d.getChildren().find((c) => c.kind === ts.SyntaxKind.ConstructorKeyword)
    : ts.getNameOfDeclaration(d);
const assigned = (d) =>
  bare(
    d.initializer ??
      d.right ??
      (ts.isExportAssignment(d) ? d.expression : ts.isBinaryExpression(d.parent ?? d) ? d.parent.right : undefined),
  );
const unwrapped = (e) => (e && ts.isCallExpression(e) ? unwrapped(bare(e.arguments[0])) : e);

/**
 * What a symbol stands for: { kind, targets, also }, kind being 'repo', 'outside', 'value' (a local
 * or parameter holding a function) or 'unknown'. Bindings passed on the way go to `also`.
 */
function meaning(symbol, depth = 0) {
  if (!symbol || depth > 8) return { kind: 'unknown', targets: [], also: [] };
  if (symbol.flags & ts.SymbolFlags.Alias) {
    const real = meaning(checker.getAliasedSymbol(symbol), depth + 1);
    return {
      ...real,
      also: [...real.also, ...(symbol.declarations ?? []).filter((d) => !ts.findAncestor(d, ts.isImportDeclaration))],
    };
  }
  const declarations = symbol.declarations ?? [];
  if (declarations.length > 0 && !declarations.some(inRepo)) return { kind: 'outside', targets: [], also: [] };
  const parts = valueDeclarations(symbol).map((d) => declarationMeaning(d, depth + 1));
  const merged = declarations.filter(ts.isInterfaceDeclaration);
  const kind = new Set(parts.map((p) => p.kind)).size === 1 ? parts[0].kind : 'unknown';
  return { kind, targets: parts.flatMap((p) => p.targets), also: [...parts.flatMap((p) => p.also), ...merged] };
}

function declarationMeaning(d, depth) {
  const is = (kind) => ({ kind, targets: kind === 'repo' ? [d] : [], also: kind === 'repo' ? [] : [d] });
  const via = (real, list = 'also') => ({ ...real, [list]: [...real[list], d] });
  if (!inRepo(d)) return is('outside');
  if (d.getSourceFile().isDeclarationFile || ts.isSourceFile(d) || ts.isIndexSignatureDeclaration(d))
    return is('unknown');
  if (ts.isParameter(d)) return is(ts.isParameterPropertyDeclaration(d, d.parent) ? 'repo' : 'value');
  if (ts.isShorthandPropertyAssignment(d)) return via(meaning(checker.getShorthandAssignmentValueSymbol(d), depth));
  if (ts.isBindingElement(d)) {
    const key = ts.isObjectBindingPattern(d.parent) && (d.propertyName ?? d.name).text;
    const real = meaning(key && checker.getTypeAtLocation(d.parent).getProperty(key), depth);
    if (!isLocal(d)) return key ? via(real) : is('repo');
    const isParameter = ts.isParameter(ts.walkUpBindingElementsAndPatterns(d));
    if (real.kind === 'unknown' && key && !isParameter) return is('unknown');
    const isFunction = !isParameter && real.kind === 'repo' && !real.targets.every(ts.isPropertySignature);
    return isFunction && !d.initializer ? via(real) : { ...is('value'), also: [d, ...real.targets, ...real.also] };
  }
  const value = assigned(d);
  if (isCode(d) || isCode(value)) {
    const own = [d, value].filter(
      (n) => n && !ts.isExportAssignment(n) && nameToken(n) && nameToken(n).text !== 'exports',
    );
    return own.length > 0 ? { kind: 'repo', targets: own, also: [] } : is('unknown');
  }
  const real = isName(value) ? meaning(checker.getSymbolAtLocation(value), depth) : undefined;
  if (ts.isVariableDeclaration(d) && isLocal(d)) {
    const isNested = isCode(unwrapped(value)) && checker.getTypeAtLocation(d).symbol === unwrapped(value).symbol; // as from useCallback
    return isNested ? is('repo') : { ...is('value'), also: [d, ...(real?.targets ?? [])] };
  }
  const isMember = ts.isPropertyDeclaration(d) || ts.isPropertySignature(d);
  if (real?.kind === 'repo' && !real.targets.some(ts.isAccessor)) return via(real, 'targets');
  if (real && !isMember) return via(real);
  if (ts.isPropertySignature(d))
    return is(
      ts.findAncestor(d, (n) => ts.isInterfaceDeclaration(n) || ts.isTypeAliasDeclaration(n)) ? 'repo' : 'unknown',
    );
  return is(
    isMember || (!isLocal(d) && nameToken(d) && nameToken(d).text !== 'exports' && !ts.isExportAssignment(d))
      ? 'repo'
      : 'unknown',
  );
}

// Every class, interface and object literal of the repo, filed under the names of its members.
const holders = new Map();
for (const file of program.getSourceFiles().filter(inRepo)) {
  walk(file, (node) => {
    const isLiteral = ts.isObjectLiteralExpression(node);
    if (
      isLiteral
        ? !node.properties.some(
            (p) => isCode(p) || isCode(assigned(p)) || isName(p.initializer) || ts.isShorthandPropertyAssignment(p),
          )
        : !ts.isClassLike(node) && !ts.isInterfaceDeclaration(node)
    )
      return;
    const type = isLiteral ? checker.getTypeAtLocation(node) : checker.getDeclaredTypeOfSymbol(node.symbol);
    for (const member of type.getProperties()) {
      if (!holders.has(member.name)) holders.set(member.name, []);
      holders.get(member.name).push({ node, type, member });
    }
  });
}

const cached =
  (compute, cache = new Map()) =>
  (key) =>
    cache.get(key) ?? cache.set(key, []).set(key, compute(key)).get(key);
const constituents = (type) => (type.isUnionOrIntersection() ? type.types.flatMap(constituents) : [type]);
const declarationsOf = (type) => constituents(type).flatMap((t) => t.symbol?.declarations ?? []);
const ancestors = cached((node) => {
  const parents = ts.isObjectLiteralExpression(node)
    ? [checker.getContextualType(node)].filter(Boolean)
    : (node.heritageClauses ?? []).flatMap((clause) => clause.types.map((t) => checker.getTypeAtLocation(t)));
  return [...new Set([node, ...parents.flatMap(declarationsOf).flatMap(ancestors)])];
});

/** Members that may run in place of the static target: those of declared subtypes and, for a signature, of matching shapes. */
function overriders(access, symbol, targets) {
  if (access.expression.kind === ts.SyntaxKind.SuperKeyword) return [];
  const receiver = checker.getApparentType(checker.getTypeAtLocation(access.expression).getNonNullableType());
  const isSignature = targets.some((t) => ts.isMethodSignature(t) || ts.isPropertySignature(t));
  const owners = [...declarationsOf(receiver), ...targets.filter(ts.isTypeElement).map((t) => t.parent)];
  return (holders.get(symbol.name) ?? [])
    .filter(
      ({ node, type }) =>
        ancestors(node).some((a) => owners.includes(a)) || (isSignature && checker.isTypeAssignableTo(type, receiver)),
    )
    .flatMap(({ member }) => {
      const m = meaning(member);
      return [...m.targets, ...m.also];
    });
}

/** The line of each name and, where a function literal assigned to it starts further down, that line too. */
const places = (declarations) =>
  declarations
    .filter((d) => inRepo(d) && nameToken(d))
    .flatMap((d) => [nameToken(d), ...[unwrapped(assigned(d))].filter(isCode)])
    .map((node) => [pathOf(node), lineOf(node)]);

function row(call) {
  const isJsx = ts.isJsxOpeningLikeElement(call);
  const callee = bare(call.tagName ?? call.tag ?? call.expression);
  const isSuper = callee.kind === ts.SyntaxKind.SuperKeyword;
  if (!isSuper && (!isName(callee) || (isJsx && /^[a-z]/.test(callee.text ?? '')))) return;
  const token = callee.name ?? callee;
  const symbol = checker.getSymbolAtLocation(token);
  const { kind, targets, also } = meaning(symbol);
  if (kind === 'unknown') return;

  // The callee's type may name the function or class behind a variable or a `typeof` property.
  const type = checker.getTypeAtLocation(callee).getNonNullableType();
  const hasBody = targets.some((d) => d.body || isCode(assigned(d)));
  const behind = hasBody
    ? []
    : declarationsOf(type)
        .filter(isCode)
        .map((d) => (d.parent.initializer === d ? d.parent : d));
  const constructors = type.getConstructSignatures().flatMap((s) => s.declaration?.symbol?.declarations ?? []);
  (kind === 'repo' ? targets : also).push(...behind, ...constructors);
  if (ts.isPropertyAccessExpression(callee)) also.push(...overriders(callee, symbol, targets));

  return site({
    file: pathOf(call),
    line: lineOf(token),
    start: lineOf(call),
    name: token.getText(),
    targets: places(targets),
    also: places(also),
  });
}

function rowsOf(path) {
  const file = program.getSourceFile(join(root, path));
  const isMinified = file.text.length > 300 * file.getLineStarts().length;
  const isGenerated = /@generated|@ts-nocheck|file is auto-?generated|do not (edit|modify) this/i.test(
    file.text.slice(0, 1500),
  );
  if (file.isDeclarationFile || isMinified || isGenerated) return [];
  const rows = [];
  walk(file, (n) => {
    if (ts.isCallOrNewExpression(n) || ts.isTaggedTemplateExpression(n) || ts.isJsxOpeningLikeElement(n))
      rows.push(row(n));
  });
  return rows;
}

const isMostlyJs = sources.filter((f) => /\.[cm]?jsx?$/.test(f)).length > sources.length / 2;
writeTruth(isMostlyJs ? 'javascript' : 'typescript', `typescript ${ts.version}`, sources, rowsOf);
