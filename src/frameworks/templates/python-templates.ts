// Which Django or Jinja template a view renders, and where a link by a route's name leads.
import { lastName } from '../../facts/expressions.js';
import { folderOf } from '../../facts/published.js';
import { INCLUDE_CALL, ROUTE_CALL } from '../../facts/templates.js';
import { type Decl, type Expr, enclosing } from '../../facts/vocabulary.js';
import { Call, isCall } from '../core/call.js';
import type { FileView } from '../core/file-view.js';
import { each, type Framework } from '../core/framework.js';
import { linkRendered, namesIn, type Site, templatesNamed } from './linking.js';

const LIBRARY = /^(django|rest_framework|flask|quart|jinja2|fastapi|starlette|aiohttp_jinja2)\b/;
/** By the name of a library's function, the positions at which it may take a template's name. */
const RENDERERS: Record<string, number[]> = {
  ...each(['render', 'TemplateResponse'], [0, 1]),
  ...each(['render_template', 'stream_template', 'render_to_string', 'render_to_response'], [0]),
  ...each(['get_template', 'select_template', 'inclusion_tag', 'SimpleTemplateResponse'], [0]),
  as_view: [],
};
const GENERIC_VIEW = /^django\.views\.generic\.(?:\w+\.)?(List|Detail|Create|Update|Delete)View$/;
const SUFFIXES: Record<string, string> = { List: 'list', Detail: 'detail', Delete: 'confirm_delete' };

function render(file: FileView, site: Site, names: readonly (Expr | undefined)[]): void {
  const written = names.flatMap((name) => namesIn(file, name));
  linkRendered(
    file,
    site,
    'python-template',
    written.flatMap((name) => templatesNamed(file, name)),
  );
}

function readRenderer(call: Call, file: FileView): void {
  if (call.name !== 'as_view' && !LIBRARY.test(file.origin(call.callee))) return;
  const given = RENDERERS[call.name]?.map((position) => call.args[position]) ?? [];
  render(file, call, [...given, call.option('template_name', 'template', 'name', 'filename')]);
}

/** A function of the project's own that is given a template, and says so by the name of its parameter. */
function readWrapper(call: Call, file: FileView): void {
  const mayName = (arg: Expr): boolean => /\.(html?|txt|j2|jinja2?)$/.test((arg.operands[0] ?? arg).text);
  const found = call.all.some(mayName) ? file.calleeOf(call.expr) : undefined;
  const callee = found && file.resolver.project.touch(found);
  for (const [position, { name }] of callee?.params.entries() ?? [])
    if (/template/.test(name)) render(file, call, [call.arg(position, name)]);
}

/** Without a `template_name`, a generic view has the template of its model. */
function readGenericView(file: FileView, view: Decl, site: Site): void {
  const kind = file
    .basesOf(view)
    .map((base) => GENERIC_VIEW.exec(base)?.[1])
    .find(Boolean);
  const model = kind && !file.memberOf(view, 'template_name') && file.classNamedBy(file.memberOf(view, 'model')?.value);
  if (!kind || !model) return;
  const app = folderOf(model.unit.path)
    .replace(/\/models$/, '')
    .replace(/.*\//, '');
  const name = `${app}/${model.name.toLowerCase()}_${SUFFIXES[kind] ?? 'form'}.html`;
  linkRendered(file, site, 'python-template', templatesNamed(file, name));
}

/** Flask's `.show` is in the blueprint of the view in which it stands. */
function blueprintAround(file: FileView, call: Call): string | undefined {
  const view = enclosing(call.expr.decl, ({ decorators }) => decorators.length > 0);
  const routers = view?.decorators.flatMap((decorator) => new Call(decorator).receiver ?? []) ?? [];
  const made = routers.map((router) => file.follow(router)).filter(isCall);
  const blueprint = made.find(({ operands: [callee] }) => callee && /Blueprint$/.test(lastName(callee)));
  return blueprint && file.text(new Call(blueprint).arg(0, 'name'));
}

function linkRoute(call: Call, file: FileView): void {
  for (const name of namesIn(file, call.arg(0, 'viewname', 'endpoint')))
    file.linkRouteNamed(call, name.startsWith('.') ? `${blueprintAround(file, call)}${name}` : name);
}

export const pythonTemplates: Framework = {
  families: ['python'],
  calls: {
    ...each(Object.keys(RENDERERS), readRenderer),
    ...each(['url_for', 'reverse', 'reverse_lazy', 'redirect'], (call, file) => {
      if (LIBRARY.test(file.origin(call.callee))) linkRoute(call, file);
    }),
    [INCLUDE_CALL]: (call, file) => render(file, call, call.args),
    [ROUTE_CALL]: linkRoute,
  },
  file(file) {
    for (const call of file.calls) readWrapper(call, file);
    for (const { decl, line, column } of file.body.declared) {
      const place = { line, column };
      if (decl.kind === 'class' && file.uses(/^django$/)) readGenericView(file, decl, { place, from: decl.symbol });
      else if (decl.parent?.kind === 'class' && /(^|_)template(_name)?$/.test(decl.name) && decl.kind !== 'method')
        render(file, { place, from: decl.parent.symbol }, [decl.value]);
    }
  },
};
