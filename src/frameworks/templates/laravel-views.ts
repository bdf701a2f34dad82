// Which Blade view a call or a directive renders, and where `route()` leads.
import { bladeViewName, COMPONENT_CALL, INCLUDE_CALL } from '../../facts/templates.js';
import { type Expr, Space } from '../../facts/vocabulary.js';
import { type Call, isCall, nameOf } from '../core/call.js';
import type { FileView } from '../core/file-view.js';
import { capitalised, each, type Framework } from '../core/framework.js';
import { linkRendered, namesIn, templatesNamed } from './linking.js';

function render(file: FileView, call: Call, ...names: (Expr | undefined)[]): void {
  if (call.expr.kind === 'call' && file.calleeOf(call.expr)) return;
  const written = names.flatMap((name) => namesIn(file, name));
  linkRendered(
    file,
    call,
    'blade-view',
    written.flatMap((name) => templatesNamed(file, bladeViewName(name))),
  );
}

/** `<x-forms.date-field>` is the class `Forms\DateField`, or else a view below `components`. */
function readComponent(call: Call, file: FileView): void {
  const name = file.text(call.args[0]);
  const words = name.split('.').map((word) => word.split('-').map(capitalised).join(''));
  const namespace = ['App.View.Components', ...words.slice(0, -1)].join('.');
  const found = file.resolver.packageMember(namespace, words.at(-1) ?? '', Space.Type, file.unit);
  const [type] = found?.tag === 'named' ? found.decls : [];
  const views = [name, `${name}.index`, `${name}.${name.split('.').at(-1)}`].map((view) =>
    templatesNamed(file, `components.${view}`),
  );
  const rendered = type ? [type, file.memberOf(type, 'render') ?? type] : views.find((some) => some.length > 0);
  linkRendered(file, call, 'blade-component', rendered ?? []);
}

function readRoute(call: Call, file: FileView): void {
  const { receiver } = call;
  const holder = nameOf(receiver && isCall(receiver) ? receiver.operands[0] : receiver);
  const isHelper = !receiver || /^(redirect|Redirect|URL|url)$/.test(holder);
  if (isHelper && call.args[0] && !file.calleeOf(call.expr)) file.linkRouteNamed(call, file.text(call.args[0]));
}

export const laravelViews: Framework = {
  families: ['php'],
  calls: {
    view: (call, file) => render(file, call, call.arg(Number(nameOf(call.receiver) === 'Route'), 'view')),
    ...each(['markdown', 'loadView', INCLUDE_CALL], (call, file) => render(file, call, call.args[0])),
    ...each(['make', 'first', 'send'], (call, file) => {
      const holder = nameOf(call.receiver && isCall(call.receiver) ? call.receiver.operands[0] : call.receiver);
      if (/^(View|view|Mail)$/.test(holder)) render(file, call, call.args[0]);
    }),
    Content(call, file) {
      if (/^Illuminate\./.test(file.origin(call.callee)))
        render(file, call, call.arg(0, 'view'), call.option('markdown'), call.option('text'));
    },
    [`${INCLUDE_CALL}_when`]: (call, file) => render(file, call, call.args[1]),
    [`${INCLUDE_CALL}_each`]: (call, file) => render(file, call, call.args[0], call.args[3]),
    [COMPONENT_CALL]: readComponent,
    ...each(['route', 'to_route', 'signedRoute', 'temporarySignedRoute'], readRoute),
  },
};
