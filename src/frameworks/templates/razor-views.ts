// Which Razor view an action, a page model or a view renders, and which action a link names.
import { folderOf, foldersUp, joinPath, nearest } from '../../facts/published.js';
import { COMPONENT_CALL, helperKey, INCLUDE_CALL, ROUTE_CALL, ROUTE_LINK } from '../../facts/templates.js';
import { type Decl, enclosing, isClassLike } from '../../facts/vocabulary.js';
import { type Call, nameOf } from '../core/call.js';
import type { FileView } from '../core/file-view.js';
import { capitalised, each, type Framework } from '../core/framework.js';
import { linkRendered, namesIn, templatesNamed } from './linking.js';

const RULE = 'razor-view';
const PAGE_HANDLER = /^On(Get|Post|Put|Delete|Patch)/;

/** The first view of this name in one of `places`, below the file's folder or one above it. */
function viewsNamed(file: FileView, written: string, places: readonly string[]): readonly Decl[] {
  const name = written.replace(/(\.cshtml)?$/, '.cshtml');
  const tails = /^~?\//.test(name) ? [name.replace(/^~/, '')] : places.map((place) => `${place}/${name}`);
  const paths = foldersUp(folderOf(file.path)).flatMap((folder) =>
    tails.flatMap((tail) => joinPath(folder, tail) ?? []),
  );
  const found = paths.find((path) => templatesNamed(file, path).length > 0);
  return found ? templatesNamed(file, found) : [];
}

function readView(call: Call, file: FileView): void {
  const type = enclosing(call.expr.decl, isClassLike);
  if (!type || call.receiver?.kind === 'member' || file.calleeOf(call.expr)) return;
  const isComponent = type.name.endsWith('ViewComponent') || file.inherits(type, /\bViewComponent$/);
  const owner = type.name.replace(/(Controller|ViewComponent)$/, '');
  const action = enclosing(call.expr.decl, ({ kind }) => kind === 'method');
  const own = file.text(file.decoratorsOf(action, 'ActionName')[0]?.args[0]) || action?.name.replace(/Async$/, '');
  const given = call.arg(0, 'viewName');
  const names = file.isText(given) ? namesIn(file, given) : [isComponent ? 'Default' : (own ?? '')];
  const places = isComponent
    ? ['Views', 'Pages'].map((root) => `${root}/Shared/Components/${owner}`)
    : [`Views/${owner}`, 'Views/Shared', 'Pages/Shared'];
  linkRendered(
    file,
    call,
    RULE,
    names.flatMap((name) => viewsNamed(file, name, places)),
  );
}

function readPartial(call: Call, file: FileView): void {
  const names = file.calleeOf(call.expr) ? [] : namesIn(file, call.args[0]);
  linkRendered(
    file,
    call,
    RULE,
    names.flatMap((name) => viewsNamed(file, name, ['.', 'Pages/Shared', 'Views/Shared'])),
  );
}

function classesNamed({ resolver, unit }: FileView, kind: string, name: string): readonly Decl[] {
  return nearest(resolver.publishedUnder(unit, helperKey(kind, name)), unit);
}

function readComponent(call: Call, file: FileView): void {
  if (call.name !== COMPONENT_CALL && nameOf(call.receiver) !== 'Component') return;
  const name = file.text(call.args[0]).split('-').map(capitalised).join('');
  const invoke = (type: Decl): Decl => file.memberOf(type, 'InvokeAsync') ?? file.memberOf(type, 'Invoke') ?? type;
  linkRendered(file, call, 'razor-component', classesNamed(file, 'ViewComponent', name).map(invoke));
}

function readLink(call: Call, file: FileView): void {
  const [action = '', given, method = ''] = call.args.map((arg) => file.text(arg));
  const controller = given || (/(?:^|\/)Views\/(\w+)\//.exec(file.path)?.[1] ?? '');
  const actions = classesNamed(file, 'Controller', controller).flatMap((type) =>
    [action, `${action}Async`].flatMap((name) => file.resolver.project.members(type, name)),
  );
  const isPost = (decl: Decl): boolean => file.decoratorsOf(decl, 'HttpPost').length > 0;
  const fitting = actions.filter((decl) => isPost(decl) === (method.toLowerCase() === 'post'));
  const [targets, { line, column }] = [file.addressesOf(fitting.length > 0 ? fitting : actions), call.place];
  file.emit({ kind: 'link', edge: 'references', rule: ROUTE_LINK, from: file.callerOf(call), targets, line, column });
}

export const razorViews: Framework = {
  families: ['dotnet'],
  calls: {
    ...each(['View', 'PartialView'], readView),
    ...each(['Partial', 'PartialAsync', 'RenderPartial', 'RenderPartialAsync', INCLUDE_CALL], readPartial),
    ...each(['InvokeAsync', COMPONENT_CALL], readComponent),
    [ROUTE_CALL]: readLink,
  },
  file(file) {
    const page = file.path.endsWith('.cshtml.cs') ? templatesNamed(file, file.path.slice(0, -'.cs'.length)) : [];
    for (const { decl, line, column } of page.length > 0 ? file.body.declared : []) {
      if (decl.kind !== 'method' || !PAGE_HANDLER.test(decl.name)) continue;
      // A handler that returns a result shows its page only by `Page()`.
      const shown = file.calls.filter(({ name, from }) => name === 'Page' && from === decl.symbol);
      const returnsResult = file.body.returned.some(([owner]) => owner === decl);
      for (const site of returnsResult ? shown : [{ place: { line, column }, from: decl.symbol }])
        linkRendered(file, site, RULE, page);
    }
  },
};
