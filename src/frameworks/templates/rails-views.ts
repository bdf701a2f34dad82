// Which view a Rails action, mailer or view renders, and where its `*_path` helpers lead.

import { plural, singular } from '../../facts/inflection.js';
import { baseNameOf } from '../../facts/published.js';
import { railsViewFolder, railsViewName } from '../../facts/templates.js';
import { type Decl, DeclFlag, type Expr, enclosing, isClassLike } from '../../facts/vocabulary.js';
import { optionsOf, typeArgumentsOf } from '../../resolve/api.js';
import { Call, isCall, nameOf } from '../core/call.js';
import type { FileView } from '../core/file-view.js';
import type { Framework } from '../core/framework.js';
import { linkRendered, namesIn, templatesNamed } from './linking.js';

const RULE = 'rails-view';
const ROUTE_HELPER = /^(\w+)_(path|url)$/;

const isView = ({ path }: FileView): boolean => /(^|\/)app\/(views|helpers|components)\//.test(path);
const formatOf = (path: string): string | undefined => /\.(\w+)(\+\w+)?\.\w+$/.exec(baseNameOf(path))?.[1];
const underscored = (name: string): string => name.replace(/(?<=[a-z\d])(?=[A-Z])/g, '_').toLowerCase();

/** The folders in which a name without one is looked for: the class's own, and then those of its ancestors. */
function foldersOf(file: FileView, type: Decl | undefined): string[] {
  const ancestors = type ? file.resolver.hierarchyOf(file.resolver.principalOf(type)).layers : [];
  const paths = [file.path, ...ancestors.map((layer) => layer.type.decl.unit.path)];
  return [...new Set([...paths.flatMap((path) => railsViewFolder(path) ?? []), 'application'])];
}

function viewsNamed(file: FileView, type: Decl | undefined, written: string, isPartial: boolean): readonly Decl[] {
  const found = foldersOf(file, type).map((folder) => templatesNamed(file, railsViewName(written, folder, isPartial)));
  return found.find((views) => views.length > 0) ?? [];
}

/** Those in the first of these formats that any has. A view that names no format serves all. */
function inFormat(views: readonly Decl[], formats: readonly (string | undefined)[]): readonly Decl[] {
  if (formats.length === 0) return views;
  const choices = [...formats, undefined].map((format) => views.filter(({ unit }) => formatOf(unit.path) === format));
  return choices.find((some) => some.length > 0) ?? [];
}

/** The format that is asked for, that of a surrounding `format.json { … }`, or that of the view itself. */
function formatsAt(file: FileView, call: Call): (string | undefined)[] {
  const asked = call.option('formats');
  if (asked) return file.texts(asked);
  const block = call.expr.decl?.context?.operands[0];
  const responder = block && isCall(block) ? new Call(block) : undefined;
  if (responder && nameOf(responder.receiver) === 'format')
    return /^(js|turbo_stream)$/.test(responder.name)
      ? [responder.name, 'html']
      : responder.name === 'any'
        ? []
        : [responder.name];
  if (/^(broadcast|turbo_stream)/.test(call.name + nameOf(call.receiver?.operands[0]))) return ['html'];
  return formatOf(file.path) ? [formatOf(file.path), 'html'] : [];
}

/** `render @story` and `render @stories` mean `stories/_story`. */
function recordPartials(file: FileView, record: Expr): readonly Decl[] {
  const types = optionsOf(file.resolver.valueFrom(record)).flatMap((type) => [type, ...typeArgumentsOf(type)]);
  const models = types.flatMap((type) =>
    type.tag === 'instance' && type.decl.unit.path.includes('app/models/') ? [underscored(type.decl.name)] : [],
  );
  const written = nameOf(isCall(record) ? record.operands[0] : record).replace(/^@/, '');
  const names = models.length > 0 ? models : [singular(written)];
  return names.flatMap((name) => templatesNamed(file, `${plural(name)}/_${name}`));
}

function readRender(file: FileView, call: Call): void {
  const type = enclosing(call.expr.decl, isClassLike);
  const named = (expr: Expr | undefined, isPartial: boolean): Decl[] =>
    namesIn(file, expr).flatMap((name) => inFormat(viewsNamed(file, type, name, isPartial), formatsAt(file, call)));
  const isOwn = call.receiver?.kind === 'self' || call.receiver?.text === 'main';
  const isRender = call.name === 'partial!' || (/^render(_to_string)?$/.test(call.name) && !file.calleeOf(call.expr));
  const views = named(call.option('partial'), true);
  const [first] = call.args;
  if (isRender && (isOwn || call.name === 'partial!' || /Controller|renderer/.test(nameOf(call.receiver)))) {
    const layout = call.option('layout');
    views.push(
      ...named(first, isView(file)),
      ...named(call.option('template', 'action'), false),
      ...(isView(file) ? named(layout, true) : layoutsNamed(file, layout)),
    );
    if (first && views.length === 0 && !file.isText(first))
      views.push(...inFormat(recordPartials(file, first), formatsAt(file, call)));
  }
  linkRendered(file, call, RULE, views);
}

const layoutsNamed = (file: FileView, name: Expr | undefined): Decl[] =>
  namesIn(file, name).flatMap((layout) => templatesNamed(file, `layouts/${layout.replace(/^layouts\//, '')}`));

/** An action renders the view of its own name, and a controller has the layout of its own name. */
function readImplicit(file: FileView, folder: string): void {
  for (const { decl, line, column } of file.body.declared) {
    const site = { place: { line, column }, from: decl.symbol };
    const isOwner = (type: Decl | undefined): boolean => /(Controller|Mailer)$/.test(type?.name ?? '');
    if (decl.kind === 'class' && isOwner(decl) && !file.calls.some(({ name }) => name === 'layout'))
      linkRendered(file, site, 'rails-layout', templatesNamed(file, `layouts/${folder}`));
    if (decl.kind !== 'method' || decl.has(DeclFlag.Private | DeclFlag.Static) || !isOwner(decl.parent)) continue;
    const mail = file.calls.find(({ name, from }) => name === 'mail' && from === decl.symbol);
    const name = file.text(mail?.option('template_name')) || decl.name;
    const path = file.text(mail?.option('template_path'));
    linkRendered(file, site, RULE, viewsNamed(file, decl.parent, path ? `${path}/${name}` : name, false));
  }
}

/** The methods that a link or a form which is given `path` may use, the likeliest first. */
function methodsFor(file: FileView, path: Call): string[] {
  const takers = file.once('path takers', () => {
    const given = (call: Call): Expr[] => [...call.args, ...[call.option('url') ?? []].flat()];
    return new Map(file.calls.flatMap((call) => given(call).map((arg) => [arg, call] as const)));
  });
  const taker = takers.get(path.expr);
  const written =
    taker?.option('method') ??
    file.field(taker?.option('data'), 'turbo_method') ??
    taker?.args.map((arg) => file.field(arg, 'method')).find(Boolean);
  if (written) return [file.text(written)];
  return taker && /^(button_to|form_(with|for|tag))$/.test(taker.name) ? ['post', 'patch', 'put'] : ['get'];
}

export const railsViews: Framework = {
  families: ['ruby'],
  file(file) {
    const app = /^(.*?\/)??app\//.exec(file.path)?.[0];
    if (!app || !['views', 'controllers'].some((folder) => file.resolver.project.hasFolder(app + folder))) return;
    const folder = railsViewFolder(file.path);
    if (folder && !isView(file)) readImplicit(file, folder);
    for (const call of file.calls) {
      const route = ROUTE_HELPER.exec(call.name)?.[1];
      if (/^(render|partial!)/.test(call.name) || call.option('partial')) readRender(file, call);
      else if (call.name === 'layout') linkRendered(file, call, 'rails-layout', layoutsNamed(file, call.args[0]));
      else if (route && isRouteHelper(file, call)) file.linkRouteNamed(call, route, methodsFor(file, call));
    }
  },
};

function isRouteHelper(file: FileView, { receiver, expr, callee }: Call): boolean {
  const holder = nameOf(receiver && isCall(receiver) ? receiver.operands[0] : receiver);
  const isOwn = receiver?.kind === 'self' || receiver?.text === 'main';
  const isLocal = file.resolver.evaluate(callee).tag === 'external' && file.origin(callee) === '';
  return (isOwn || /^(url_helpers|helpers|main_app|Routes)$/.test(holder)) && !isLocal && !file.calleeOf(expr);
}
