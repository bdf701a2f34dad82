// From JavaScript to native code and back: React Native's modules, Turbo modules and events, and Expo's modules.
import { lastName, operand } from '../facts/expressions.js';
import { UNKNOWN_PART } from '../facts/fragments.js';
import { type Decl, type Expr, enclosing, isClassLike, isFunction } from '../facts/vocabulary.js';
import { Call, isCall } from './core/call.js';
import type { FileView } from './core/file-view.js';
import { each, type Framework } from './core/framework.js';

const channelOf = (module: string, method: string): string => `native ${module}.${method}`;
const eventChannel = (file: FileView, name: Expr | undefined): string => `native event ${file.text(name)}`;
const REGISTRY =
  /^(react-native\.TurboModuleRegistry\.get(Enforcing)?|expo(-modules-core)?\.require(Optional)?NativeModule)$/;

/** The name of the native module that a value is. */
function moduleNamed(file: FileView, receiver: Expr): string | undefined {
  const value = file.follow(receiver);
  const listed = [receiver, value]
    .map((expr) => /^react-native\.NativeModules\.(\w+)$/.exec(file.origin(expr))?.[1])
    .find(Boolean);
  return (
    listed ??
    (isCall(value) && REGISTRY.test(file.origin(new Call(value).callee))
      ? file.text(new Call(value).args[0])
      : undefined)
  );
}

export const nativeCallers: Framework = {
  families: ['javascript'],
  calls: {
    addListener(call, file) {
      const isNative =
        /^(react-native\.(Native|Device)EventEmitter|expo)/.test(file.origin(call.receiver)) ||
        (call.receiver && moduleNamed(file, call.receiver));
      if (isNative) file.receive(eventChannel(file, call.args[0]), call.args[1]);
    },
  },
  file(file) {
    if (
      !file.links.outside.has('react-native') &&
      !file.links.outside.has('expo') &&
      !file.links.outside.has('expo-modules-core')
    )
      return;
    for (const call of file.calls) {
      const module = call.receiver && moduleNamed(file, call.receiver);
      if (module) file.send(call, channelOf(module, call.name), 'native-module');
    }
  },
};

/** What `getName()` returns, or what an annotation says. */
function androidName(file: FileView, type: Decl): string | undefined {
  const returned = file.body.returned.find(([owner]) => owner.parent === type && owner.name === 'getName')?.[1];
  const written =
    returned ?? file.memberOf(type, 'getName')?.value ?? file.decoratorsOf(type, 'ReactModule')[0]?.arg(0, 'name');
  const name = written && file.text(written);
  // A generated base class has the name that it was generated from.
  return name && name !== UNKNOWN_PART
    ? name
    : file
        .basesOf(type)
        .map((base) => /Native(\w+)Spec$/.exec(base)?.[1])
        .find(Boolean);
}

/** The name under which a class is a React Native module, and which of its methods JavaScript can call. */
function exportOf(file: FileView, type: Decl): [module: string, isExported: (method: Decl) => boolean] | undefined {
  const isTurbo = (): boolean =>
    [type, file.links.canonical(type)].some((part) => file.basesOf(part).some((base) => /Spec$/.test(base)));
  const marked =
    (...names: string[]) =>
    (method: Decl): boolean =>
      file.decoratorsOf(method, ...names).length > 0 || isTurbo();
  const [macro] = file.decoratorsOf(type, 'RCT_EXPORT_MODULE');
  if (macro) return [macro.args[0]?.text || type.name.replace(/^(RCT|RK)/, ''), marked('RCT_EXPORT_METHOD')];
  const [objc] = file.decoratorsOf(type, 'objc');
  if (objc) return [lastName(objc.args[0] ?? objc.expr).replace(/^objc$/, '') || type.name, marked('objc')];
  const isModule = type.supers.length > 0 && file.basesOf(type).some((base) => /(JavaModule|Spec)$/.test(base));
  const name = isModule ? androidName(file, type) : undefined;
  return name ? [name, marked('ReactMethod')] : undefined;
}

function expoFunction(call: Call, file: FileView): void {
  const definition = enclosing(call.expr.decl, ({ name }) => name === 'definition');
  const type = enclosing(definition, isClassLike);
  if (!type) return;
  const named = file.calls.find(
    ({ name, expr }) => name === 'Name' && enclosing(expr.decl, (decl) => decl === definition),
  );
  const name = file.text(call.args[0]);
  const body =
    call.all.map((arg) => (arg.kind === 'labelled' ? operand(arg) : arg)).findLast(({ kind }) => kind === 'decl') ??
    file.chainedTo(call)[0]?.args[0] ??
    call.args[1];
  const channel = channelOf(named ? file.text(named.args[0]) : type.name, name);
  file.emit({
    kind: 'function',
    name,
    owner: type.name,
    channel,
    calls: file.addressesOf([body]),
    line: call.place.line,
    column: call.place.column,
  });
}

export const nativeModules: Framework = {
  families: ['jvm', 'c', 'swift'],
  calls: {
    ...each(['Function', 'AsyncFunction'], expoFunction),
    ...each(['sendEvent', 'sendEventWithName:body:', 'emitDeviceEvent'], (call, file) =>
      file.send(call, eventChannel(file, call.arg(0, 'withName')), 'native-event'),
    ),
    emit(call, file) {
      if (file.chainOf(call).some(({ name }) => name === 'getJSModule'))
        file.send(call, eventChannel(file, call.args[0]), 'native-event');
    },
  },
  file(file) {
    for (const { decl } of file.body.declared) {
      const [module, isExported] =
        (decl.kind === 'class' &&
          (decl.decorators.length > 0 || /Module|Native/.test(file.path) || file.links.outside.has('com')) &&
          exportOf(file, decl)) ||
        [];
      for (const method of module && isExported
        ? file.resolver.project.allMembers(decl).filter((member) => isFunction(member) && isExported(member))
        : []) {
        const renamed = file.decoratorsOf(method, 'RCT_EXPORT_METHOD')[0]?.args[0]?.text;
        file.receive(channelOf(module ?? '', renamed || method.name.replace(/:.*/, '')), method);
      }
    }
  },
};
