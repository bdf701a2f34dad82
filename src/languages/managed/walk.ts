import type { SyntaxNode } from '../../extract/syntax.js';
import type { FactsBuilder } from '../../facts/builder.js';
import {
  apply,
  argument,
  binary,
  concat,
  declared,
  lastName,
  member,
  memberPath,
  param,
  typed,
} from '../../facts/expressions.js';
import {
  DeclFlag,
  Draft,
  Expr,
  enclosing,
  isClassLike,
  LiteralKind,
  OpenFlag,
  type Param,
  Space,
} from '../../facts/vocabulary.js';
import { JVM_PRIMITIVES, OWN_CONSTRUCTOR } from './flags.js';

const TEST_MARKS = /^(\w*Test|TestFactory|TestTemplate|TestCase|TestMethod|TestClass|TestFixture|\w*Fact|Theory)$/;
/** A longer sum of strings is prose. */
const MOST_PARTS = 32;

/** The state of one file's walk. */
export class Walk {
  /** A value of the type that the current function is expected to return. */
  expectedResult: Expr | undefined;
  private readonly builtins = new Map<string, Expr>();

  constructor(readonly facts: FactsBuilder) {}

  /** The innermost type. */
  get type(): Draft | undefined {
    return enclosing(this.facts.scope, isClassLike);
  }

  /** A type of the prelude, whatever the file's own names are. */
  builtin(packageName: string, name: string): Expr {
    const key = `${packageName}.${name}`;
    const type = this.builtins.get(key) ?? member(this.facts.packageNamed(packageName), name, Space.Type);
    this.builtins.set(key, type);
    return type;
  }

  /** A dotted name that starts at the root of all packages. */
  fromRoot(words: readonly string[]): Expr {
    return member(memberPath(this.facts.packageNamed(''), words.slice(0, -1), Space.Type), words.at(-1) ?? '');
  }

  open(target: Expr, scope = this.facts.scope): void {
    scope.opens.push({ target, flags: OpenFlag.Inside, names: [] });
  }

  /** A type's name. Local types are bound apart from local variables. */
  typeNamed(name: string): Expr {
    return this.facts.locals.find(`type ${name}`) ?? this.facts.name(name, Space.Type);
  }

  bindType(name: string, type: Expr): void {
    this.facts.locals.bind(`type ${name}`, type);
  }

  addParam(owner: Draft, written: Partial<Param> & { name: string }): Expr {
    const position = owner.params.push({ flags: 0, type: undefined, value: undefined, ...written }) - 1;
    const value = param(owner, position);
    this.facts.locals.bind(written.name, value);
    return value;
  }

  /** Walks a function's body. */
  returning<T>(code: Draft, walk: () => T): T {
    const outer = this.expectedResult;
    this.expectedResult = code.type ? typed(code.type) : code.context && this.facts.call(code.context);
    const result = walk();
    this.expectedResult = outer;
    return result;
  }

  /** Adds arguments to a call. Each is lowered knowing what the call expects of it. */
  pass(call: Expr, nodes: readonly SyntaxNode[], lower: (node: SyntaxNode, expected: Expr) => Expr): Expr {
    for (const node of nodes) call.operands.push(lower(node, argument(call, call.operands.length - 1)));
    return call;
  }

  /** `left + right`, which keeps the text of joined strings. */
  sum(left: Expr, right: Expr): Expr {
    const isText = ({ kind, slot }: Expr): boolean =>
      kind === 'concat' || (kind === 'literal' && slot === LiteralKind.String);
    if (!isText(left) && !isText(right)) return binary('+', left, right);
    if (left.kind !== 'concat') return concat([left, right]);
    return left.operands.length < MOST_PARTS ? concat([...left.operands, right]) : left;
  }
}

export function ownConstructor(type: Draft): Expr {
  return new Expr('self', OWN_CONSTRUCTOR, [], type, 0);
}

export function decorate(decl: Draft, decorators: Expr[]): void {
  decl.decorators.push(...decorators);
  if (decorators.some(({ operands: [callee] }) => callee && TEST_MARKS.test(lastName(callee))))
    decl.flags |= DeclFlag.Test;
}

/** Another way to name or call `original`: it has the same symbol, and is in no container's members yet. */
export function twinOf(original: Draft, kind = original.kind, name = original.name): Draft {
  const twin = new Draft(kind, name, original.parent);
  twin.symbol = original.symbol;
  twin.flags = original.flags;
  twin.typeParameters = original.typeParameters;
  twin.params = original.params;
  twin.type = original.type;
  return twin;
}

/** What the JVM gives every enum. Calls of it lead to the enum. */
export function declareEnumMembers(walk: Walk, type: Draft): void {
  const { facts } = walk;
  const own = declared(type);
  type.supers.unshift(apply(walk.builtin('java.lang', 'Enum'), [own]));
  const options = { parent: type, flags: DeclFlag.Static };
  const all = facts.declare('method', 'values', options);
  all.type = apply(walk.builtin(JVM_PRIMITIVES, 'Array'), [own]);
  const lookUp = facts.declare('method', 'valueOf', options);
  lookUp.type = own;
  all.symbol = lookUp.symbol = type.symbol;
  lookUp.params.push({ name: 'name', flags: 0, type: walk.builtin('java.lang', 'String'), value: undefined });
}
