// Stores. A slice of Redux Toolkit has an action for each reducer, and a store of Pinia has what its definition lists.
import type { FactsBuilder } from '../../../facts/builder.js';
import { lambdaIn, lastName, operand } from '../../../facts/expressions.js';
import { type Decl, type Expr, isPrelude, Space } from '../../../facts/vocabulary.js';
import { type Choice, intersection, type Resolver, type Type, UNKNOWN } from '../../../resolve/api.js';

/** Nuxt imports Pinia's functions unasked, so they may have no package in their origin. */
const PINIA = /^((pinia|#imports)\.)?(defineStore|storeToRefs)$/;
const MIDDLEWARE = new Set(['persist', 'devtools', 'immer', 'subscribeWithSelector']);

function entryOf(resolver: Resolver, options: Type, name: string, { unit }: Expr): Type {
  const found = resolver.findMember(options, name, Space.Value, unit);
  return found ? resolver.asValue(found) : UNKNOWN;
}

function resultOf(resolver: Resolver, type: Type, { unit }: Expr): Type | undefined {
  const signature = resolver.signatureOf(type, unit);
  return signature && resolver.resultOfNamed(signature);
}

function piniaStore(resolver: Resolver, call: Expr): Type {
  const definition = resolver.valueFrom(operand(call, Math.min(2, call.operands.length - 1)));
  const part = (name: string): Type => entryOf(resolver, definition, name, call);
  const parts = [resultOf(resolver, part('state'), call) ?? UNKNOWN, part('getters'), part('actions')];
  const store = resultOf(resolver, definition, call) ?? intersection(parts.filter(({ tag }) => tag !== 'unknown'));
  return resolver.builtin(call.unit, 'PiniaStore', store);
}

/** Zustand's middleware is given what its own place expects. */
export const isStoreMiddleware = (facts: FactsBuilder, { kind, text }: Expr): boolean =>
  kind === 'name' && MIDDLEWARE.has(text) && facts.source.text.includes('zustand/middleware');

/** The lambda in `useStore((state) => state.member)`. */
export function selectorOf(call: Expr): Decl | undefined {
  const last = call.kind === 'call' && /^use[A-Z]/.test(lastName(operand(call))) ? call.operands.at(-1) : undefined;
  return last && lambdaIn(last);
}

export function storeResult(resolver: Resolver, call: Expr, { callee, signature }: Choice): Type | undefined {
  const isStore = signature && isPrelude(signature.unit) && /^zustand/i.test(signature.parent?.name ?? '');
  const selector = isStore ? selectorOf(call) : undefined;
  // The member itself, so that a call of the selected action is linked.
  if (selector && resolver.project.touch(selector).value?.kind === 'member')
    return resolver.evaluate(selector.value as Expr);
  if (callee.tag !== 'external') return undefined;
  if (callee.origin === '@reduxjs/toolkit.createSlice') {
    resolver.markInferred('redux-slice');
    const options = resolver.valueFrom(operand(call, 1));
    const parts = ['reducers', 'selectors'].map((name) => entryOf(resolver, options, name, call));
    return resolver.builtin(call.unit, 'ReduxSlice', ...parts);
  }
  if (!PINIA.test(callee.origin)) return undefined;
  resolver.markInferred('pinia-store');
  return lastName(operand(call)) === 'storeToRefs' ? resolver.valueFrom(operand(call, 1)) : piniaStore(resolver, call);
}
