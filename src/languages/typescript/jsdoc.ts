// Types in the doc comments of JavaScript, read by the TypeScript grammar.
import type { SyntaxNode } from '../../extract/syntax.js';
import { DeclFlag, type Expr, UNKNOWN_EXPR } from '../../facts/vocabulary.js';
import { lowerImport } from './imports.js';
import { lowerType } from './types.js';
import { outermost, type Walk } from './walk.js';

/** A tag, its type with braces nested up to three deep, and the name that follows. */
const TAG = /@(\w+)[ \t]*\{((?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*\}){1,400})\}[ \t]*\[?([\w$.]*)/g;
const HOLDERS = new Set(['variable_declarator', 'assignment_expression', 'pair', 'field_definition']);

/** Lowers a snippet whose positions mean nothing in the file, so it leaves no references and no symbols. */
function quietly<T>(walk: Walk, text: string, lower: (statement: SyntaxNode) => T): T | undefined {
  const tree = walk.parseType?.(text);
  if (!tree?.root.first || tree.errors.length > 0) return undefined;
  const { references } = walk.facts;
  const [{ typeMembers }, count] = [walk, references.length];
  walk.typeMembers = 'none';
  const result = lower(tree.root.first);
  walk.typeMembers = typeMembers;
  references.length = count;
  return result;
}

function parseDocType(walk: Walk, written: string): Expr | undefined {
  const text = written
    .replace(/\n\s*\*/g, ' ')
    .replace(/^\s*(\.\.\.|[?!])|[=?!]\s*$/g, '')
    .replaceAll('.<', '<');
  if (/^\s*(\*|any|[Oo]bject|[Ff]unction)\s*$/.test(text)) return undefined;
  return quietly(walk, `type T = ${text};`, (alias) => lowerType(walk, alias.get('value')));
}

/** The type that the comment above `node` gives under `tag`; for a parameter, under its `name`. */
export function docType(walk: Walk, node: SyntaxNode, tag: string, name?: string): Expr | undefined {
  if (!walk.parseType || walk.typeMembers === 'none') return undefined;
  const holder = node.parent && HOLDERS.has(node.parent.type) ? node.parent : node;
  const comment = walk.facts.source.commentAbove(outermost(holder).start);
  for (const [, found, type = '', subject] of comment.matchAll(TAG)) {
    if (found === tag && (name === undefined || subject === name)) return parseDocType(walk, type);
  }
  return undefined;
}

/** `@typedef` and `@import`. */
export function lowerDocDeclarations(walk: Walk): void {
  const { facts } = walk;
  for (const { start, end } of walk.parseType ? facts.source.comments : []) {
    const comment = facts.source.text.slice(start, end);
    for (const [, clause] of comment.matchAll(/@(import\s[^@]{1,400}?from\s*['"][^'"\n]+['"])/g)) {
      quietly(walk, `${clause?.replace(/\n\s*\*/g, ' ')};`, (statement) => lowerImport(walk, statement));
    }
    const tags = [...comment.matchAll(TAG)];
    const [, , type = '', name] = tags.find(([, tag]) => tag === 'typedef') ?? [];
    if (!name) continue;
    const fields = tags.filter(([, tag, , field]) => /^prop(erty)?$/.test(tag ?? '') && /^[\w$]+$/.test(field ?? ''));
    const shape =
      fields.length > 0 ? `{ ${fields.map(([, , fieldType, field]) => `${field}: ${fieldType}`).join('; ')} }` : type;
    const decl = facts.declare('type', name, { flags: DeclFlag.Private });
    decl.type = parseDocType(walk, shape) ?? UNKNOWN_EXPR;
  }
}
