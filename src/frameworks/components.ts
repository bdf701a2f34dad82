// A component that is wrapped or loaded lazily leads on to the component inside.
import { operand } from '../facts/expressions.js';
import { type Decl, type Expr, isFunction, isVariable } from '../facts/vocabulary.js';
import { Call, isCall } from './core/call.js';
import type { FileView, Handler } from './core/file-view.js';
import type { Framework } from './core/framework.js';
import { idOfDecl } from './core/routers.js';

/** What `() => import('./Page')` loads: the module's default, or the export that `.then` picks. */
function loadedBy(file: FileView, loader: Decl | undefined): Decl | undefined {
  const result = loader && isFunction(loader) && loader.value ? file.follow(loader.value) : undefined;
  const then = result && isCall(result) && new Call(result).name === 'then' ? new Call(result) : undefined;
  const load = then?.receiver ?? result;
  const module = load?.kind === 'operator' && load.text === 'promise' ? file.declsOf(operand(load))[0] : undefined;
  const picked = then?.args[0]?.decl?.value;
  const name = picked && (file.field(picked, 'default') ?? file.field(picked, 'Component') ?? picked).text;
  return (
    module &&
    (file.exported(name || 'default', '', module.unit.path) ?? file.exported('Component', '', module.unit.path))
  );
}

/** The first function among a wrapper's arguments, through nested wrappers. */
function wrapped(file: FileView, value: Expr, depth = 0): Decl | undefined {
  const first = isCall(value) && depth < 5 ? new Call(value).args[0] : undefined;
  if (!first) return undefined;
  const code = file.declsOf(first).find((decl) => isFunction(decl) || decl.kind === 'class');
  return loadedBy(file, code) ?? code ?? wrapped(file, first, depth + 1);
}

/** The component that a route's element, component or loader shows. */
export function componentOf(file: FileView, handler: Handler, depth = 0): Decl | undefined {
  if (!handler || depth > 5) return undefined;
  if (!('operands' in handler)) {
    const shown =
      isFunction(handler) && handler.value?.text === 'jsx' && handler.parent?.kind === 'object'
        ? handler.value
        : isVariable(handler)
          ? handler.value
          : undefined;
    return (
      loadedBy(file, handler) ?? componentOf(file, shown, depth + 1) ?? (handler.symbol >= 0 ? handler : undefined)
    );
  }
  const value = file.follow(handler);
  if (value.kind === 'either')
    return value.operands.map((option) => componentOf(file, option, depth + 1)).find(Boolean);
  const tag = value.text === 'jsx' ? new Call(operand(value)) : undefined;
  // A guard or a layout around one element shows that element.
  const inner = (tag ?? (isCall(value) ? new Call(value) : undefined))?.args.filter(({ text }) => text === 'jsx') ?? [];
  if (inner.length === 1)
    return componentOf(file, inner[0], depth + 1) ?? (tag && componentOf(file, tag.callee, depth + 1));
  const loaded = tag?.all.map((prop) => loadedBy(file, file.follow(prop).decl)).find(Boolean);
  if (tag) return loaded ?? componentOf(file, tag.callee, depth + 1);
  const found = wrapped(file, value);
  const code = found && found.symbol >= 0 ? found : file.codeOf(handler);
  return loadedBy(file, code) ?? (code && code.symbol < 0 ? componentOf(file, code.value, depth + 1) : code);
}

export const components: Framework = {
  families: ['javascript'],
  file(file) {
    for (const { decl, line, column } of file.body.declared) {
      const inner =
        isVariable(decl) && decl.value && /^([A-Z][a-z]|default$)/.test(decl.name)
          ? wrapped(file, decl.value)
          : undefined;
      const from = inner && inner.symbol >= 0 && decl.value?.kind === 'call' ? file.links.addressOf(decl) : undefined;
      if (!from) continue;
      file.emit({
        kind: 'send',
        rule: 'holds-component',
        channels: [`wrapper ${idOfDecl(decl)}`],
        from,
        line,
        column,
        edge: 'dispatches',
      });
      file.receive(`wrapper ${idOfDecl(decl)}`, inner);
    }
  },
};
