// Luau's type annotations.
import type { Token, Tokens } from './tokens.js';
import { NO_TYPE, type Node, type TypeNode } from './tree.js';

export abstract class TypeParser {
  constructor(protected readonly tokens: Tokens) {}

  protected abstract expression(): Node;
  protected abstract variable(name: Token): Node;

  protected annotation(): TypeNode | undefined {
    return this.tokens.take(':') && this.type();
  }

  protected generics(): Token[] {
    const { tokens } = this;
    const names: Token[] = [];
    if (!tokens.take('<')) return names;
    do {
      const name = tokens.expect('name');
      if (name) names.push(name);
      tokens.take('...');
      if (tokens.take('=')) this.type();
    } while (tokens.take(','));
    this.closeAngle();
    return names;
  }

  protected type(): TypeNode {
    const { tokens } = this;
    return tokens.nested(NO_TYPE, () => {
      const parts: TypeNode[] = [];
      let joint = tokens.take('|') ?? tokens.take('&');
      let kind: 'either' | 'both' = 'either';
      do {
        if (joint?.type === '&') kind = 'both';
        if (!tokens.take('nil')) parts.push(this.simpleType());
        while (tokens.take('?'));
        joint = tokens.take('|') ?? tokens.take('&');
      } while (joint);
      return parts.length > 1 ? { kind, parts } : (parts[0] ?? NO_TYPE);
    });
  }

  protected typeArguments(): TypeNode[] {
    const args: TypeNode[] = [];
    if (!this.tokens.take('<')) return args;
    if (!this.tokens.at('>'))
      do args.push(this.type());
      while (this.tokens.take(','));
    this.closeAngle();
    return args;
  }

  private closeAngle(): void {
    if (this.tokens.at('>=')) this.tokens.peek().type = '=';
    else this.tokens.expect('>');
  }

  private simpleType(): TypeNode {
    const { tokens } = this;
    tokens.take('...');
    if (tokens.at('{')) return this.tableType();
    if (tokens.at('(') || tokens.at('<')) return this.functionType();
    if (tokens.take('string') ?? tokens.take('true') ?? tokens.take('false')) return NO_TYPE;
    const first = tokens.expect('name');
    if (!first) return NO_TYPE;
    if (first.text === 'typeof' && tokens.take('(')) {
      const value = this.expression();
      tokens.expect(')');
      return { kind: 'typeof', value };
    }
    const second = tokens.take('.') && tokens.expect('name');
    tokens.take('...');
    if (!second && first.text === 'any') return NO_TYPE;
    return { kind: 'named', name: second ?? first, module: second && this.variable(first), args: this.typeArguments() };
  }

  private tableType(): TypeNode {
    const { tokens } = this;
    const table: TypeNode = { kind: 'table', fields: [] };
    tokens.next();
    while (!tokens.at('}')) {
      if (/^(read|write)$/.test(tokens.peek().text) && (tokens.at('name', 1) || tokens.at('[', 1))) tokens.next();
      let name = tokens.at(':', 1) ? tokens.take('name') : undefined;
      if (tokens.take('[')) {
        name = tokens.at(']', 1) ? tokens.take('string') : undefined;
        if (!name) this.type();
        tokens.expect(']');
      }
      table.fields.push({ name, type: this.annotation() ?? this.type(), end: tokens.end });
      if (!(tokens.take(',') ?? tokens.take(';'))) break;
    }
    tokens.expect('}');
    return table;
  }

  /** Also a type in brackets, or a pack, which stands for its first type. */
  private functionType(): TypeNode {
    const { tokens } = this;
    const generics = this.generics();
    const params: { name: string; type: TypeNode }[] = [];
    tokens.expect('(');
    if (!tokens.at(')'))
      do {
        const name = tokens.at(':', 1) ? tokens.next().text : '';
        params.push({ name, type: this.annotation() ?? this.type() });
      } while (tokens.take(','));
    tokens.expect(')');
    return tokens.take('->')
      ? { kind: 'function', generics, params, result: this.type() }
      : (params[0]?.type ?? NO_TYPE);
  }
}
