import { lastName, operand } from '../facts/expressions.js';
import type { Fragment } from '../facts/fragments.js';
import type { Body, Unit } from '../facts/vocabulary.js';
import type { Links, Resolver } from '../resolve/api.js';
import { Call, isCall } from './core/call.js';
import { type FileKind, FileView } from './core/file-view.js';
import type { Framework } from './core/framework.js';
import { followRouters } from './core/routers.js';
import { readSql } from './core/tables.js';
import { FRAMEWORKS } from './registry.js';

interface Family {
  all: Framework[];
  /** Those that read this kind of file. */
  frameworks: Framework[];
  byCall: Map<string, Framework[]>;
  byDecorator: Map<string, Framework[]>;
}

const families = new Map<string, Family>();

function familyNamed({ family: name, isTest }: FileKind): Family {
  const key = `${name} ${isTest}`;
  let family = families.get(key);
  if (!family) {
    const all = FRAMEWORKS.filter((framework) => framework.families.includes(name));
    // Tests declare routes that are no part of the product.
    const frameworks = all.filter(({ inTests }) => inTests || !isTest);
    const table = (field: 'calls' | 'decorators'): Map<string, Framework[]> => {
      const words = frameworks.flatMap((framework) => Object.keys(framework[field] ?? {}));
      return new Map(
        words.map((word) => [word, frameworks.filter((framework) => Object.hasOwn(framework[field] ?? {}, word))]),
      );
    };
    family = { all, frameworks, byCall: table('calls'), byDecorator: table('decorators') };
    families.set(key, family);
  }
  return family;
}

/** What one resolved file says about routes and bridges. */
export function findFragments(kind: FileKind, resolver: Resolver, unit: Unit, body: Body, links: Links): Fragment[] {
  const { all, frameworks, byCall, byDecorator } = familyNamed(kind);
  const file = new FileView(resolver, unit, body, links, kind);
  for (const { text } of all) if (text) file.textRules.push((expr) => text(expr, file));

  for (const use of body.references) {
    const wanting = use.role === 'call' || use.role === 'render' ? byCall.get(lastName(operand(use.expr))) : undefined;
    if (!wanting) continue;
    const call = new Call(use.expr, use, use.from);
    for (const { calls } of wanting)
      resolver.attempt(() => file.inEachRound(call, () => calls?.[call.name]?.(call, file)));
  }
  for (const { decl, line, column } of body.declared) {
    for (const expr of decl.decorators) {
      const name = lastName(isCall(expr) ? operand(expr) : expr);
      for (const { decorators } of byDecorator.get(name) ?? [])
        resolver.attempt(() => decorators?.[name]?.(new Call(expr, { line, column }, decl.symbol), decl, file));
    }
  }
  for (const framework of frameworks) if (framework.file) resolver.attempt(() => framework.file?.(file));
  for (const { routers } of frameworks) {
    // Only a file that names a framework, or calls into it, can pass its routers on.
    if (routers && file.uses(routers.module)) resolver.attempt(() => followRouters(file, routers));
  }
  resolver.attempt(() => readSql(file));
  return file.fragments;
}
