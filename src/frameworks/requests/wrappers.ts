// What callers and heirs supply to a project's own wrappers of an HTTP client. Composition fills in the open parts.
import { operand } from '../../facts/expressions.js';
import { NAMED_PART, OPEN_PART, UNKNOWN_PART, type WrapperCallFragment } from '../../facts/fragments.js';
import type { SymbolAddress } from '../../facts/graph.js';
import { type Decl, type Expr, isFunction, isVariable } from '../../facts/vocabulary.js';
import { Call, isCall, nameOf } from '../core/call.js';
import type { FileView } from '../core/file-view.js';
import type { Framework } from '../core/framework.js';
import { idOfDecl } from '../core/routers.js';
import { clientClasses } from './client-classes.js';
import { siteOf } from './request.js';
import { UrlReader } from './url-reader.js';

type Receiver = WrapperCallFragment<SymbolAddress>['receiver'];

const WRAPPER_NAME =
  /^[$_]?(get|post|put|patch|del|delete|head|json|send|call|client|visit)(_?(as|json|data|url|page))?$|request|fetch|http|ajax|api/i;
const URL_NAME = /url|uri|path|endpoint|route/i;

const isNamedUrl = (expr: Expr): boolean => /^\$?(url|uri|endpoint)$/i.test(nameOf(expr));
const startsWithSlash = (expr: Expr): boolean =>
  expr.kind === 'concat' ? startsWithSlash(operand(expr)) : expr.kind === 'literal' && /^\/\w/.test(expr.text);

/** The object of a call, if it is a client whose fields may differ from what the callee's own class gives them. */
function receiverOf(file: FileView, { receiver, from }: Call): Receiver {
  const type = receiver?.kind === 'super' ? receiver.decl : file.classOf(receiver);
  const classes = clientClasses(file, type);
  if (!receiver || !classes) return undefined;
  if (receiver.kind === 'self' || receiver.kind === 'super') return 'self';
  const made = file.follow(receiver);
  const args =
    isCall(made) && file.classNamedBy(operand(made))
      ? new UrlReader(file, from).argumentsOf(new Call(made), file.calleeOf(made))
      : {};
  return { classes, args };
}

/** Whether an argument is a URL by its text, or by the name of the parameter that takes it. */
function isUrl(callee: Decl, key: string, text: string): boolean {
  if (text.includes('/') || NAMED_PART.test(text)) return true;
  const [position, option] = key.split('.');
  if (option) return option === 'url' && text.search(OPEN_PART) < 0;
  return text !== UNKNOWN_PART && URL_NAME.test(callee.params[Number(position)]?.name ?? '');
}

/** Whether the callee may see other fields on this object than its own class gives it. */
function isSpecialised(receiver: Receiver, callee: Decl): boolean {
  if (typeof receiver !== 'object') return receiver === 'self';
  const isInherited = callee.parent !== undefined && receiver.classes[0] !== idOfDecl(callee.parent);
  return isInherited || Object.keys(receiver.args).length > 0;
}

function readCall(file: FileView, call: Call): void {
  const receiver = file.family === 'javascript' && call.receiver ? receiverOf(file, call) : undefined;
  const mayPassUrl =
    call.all.length > 0 &&
    (WRAPPER_NAME.test(call.name) || call.args.some(startsWithSlash) || (file.isTest && call.args.some(isNamedUrl)));
  const code = receiver || mayPassUrl ? (file.calleeOf(call.expr) ?? file.declsOf(call.callee)[0]) : undefined;
  const callee = code && code.kind !== 'constructor' && file.links.addressOf(code);
  if (!code || !callee) return;
  const args = new UrlReader(file, call.from).argumentsOf(call, code);
  if (isSpecialised(receiver, code) || Object.entries(args).some(([key, text]) => isUrl(code, key, text)))
    file.emit({ kind: 'wrapper-call', callee, args, receiver, ...siteOf(file, call) });
}

function readClient(file: FileView, type: Decl): void {
  const classes = clientClasses(file, type);
  if (!classes) return;
  const members = file.resolver.project.allMembers(type);
  const builder = members.find(({ kind }) => kind === 'constructor');
  const reader = new UrlReader(file, builder?.symbol ?? -1);
  const values = members
    .filter((member) => member.value && (isVariable(member) || (isFunction(member) && URL_NAME.test(member.name))))
    .map((member): [string, string] => [member.name, reader.valueOf(member)]);
  for (const { role, expr, from } of file.body.references) {
    const isOwn = role === 'store' && from === builder?.symbol && operand(operand(expr)).kind === 'self';
    if (isOwn) values.push([operand(expr).text, reader.text(operand(expr, 1))]);
  }
  const fields = Object.fromEntries(values.filter(([, text]) => text !== UNKNOWN_PART));
  const delegation = file.calls.find(({ callee, from }) => callee.kind === 'super' && from === builder?.symbol);
  const superArgs = delegation && reader.argumentsOf(delegation, undefined);
  if (superArgs || Object.keys(fields).length > 0) file.emit({ kind: 'fields', classes, fields, superArgs });
}

export const wrappers: Framework = {
  families: ['javascript', 'python', 'php', 'ruby', 'go', 'jvm'],
  inTests: true,
  file(file) {
    // Elsewhere, only the helpers of tests are followed.
    if (file.family !== 'javascript' && !file.isTest) return;
    if (file.family === 'jvm' && !file.imports(/^org\.springframework\./)) return;
    for (const call of file.calls) readCall(file, call);
    for (const { decl } of file.body.declared) if (decl.kind === 'class') readClient(file, decl);
  },
};
