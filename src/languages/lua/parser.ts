// Reads Lua 5.1 to 5.4 and Luau alike. After an error it goes on with the next token that can begin a statement.
import { TypeParser } from './parse-types.js';
import { DEEPEST_NESTING, type Token } from './tokens.js';
import { type FunctionNode, type Local, NO_NODE, type Node, type Statement, stringIn, type TableNode } from './tree.js';

const words = (text: string): ReadonlySet<string> => new Set(text.split(' '));
const BLOCK_ENDS = words('end else elseif until eof');
const UNARY = words('not - # ~');
const BINARY = words('+ - * / // % ^ .. == ~= < <= > >= & | ~');
const COMPOUND = words('+= -= *= /= //= %= ^= ..=');
const LITERALS = words('string number nil true false ...');

/** It holds no statements of its own. */
function isSimple(statement: Statement): boolean {
  return 'values' in statement && !('body' in statement) && statement.values[0]?.kind !== 'function';
}

export class Parser extends TypeParser {
  private readonly visible = new Map<string, Local[]>();
  private readonly bound: Local[] = [];

  file(): Statement[] {
    const body: Statement[] = [];
    for (this.statements(body); !this.tokens.at('eof'); this.statements(body)) {
      this.tokens.complain();
      this.tokens.next();
    }
    return body;
  }

  protected variable(name: Token): Node {
    return { kind: 'name', name, local: this.visible.get(name.text)?.at(-1) };
  }

  protected expression(): Node {
    return this.tokens.nested(NO_NODE, () => {
      const [results, tests]: [Node[], Node[]] = [[], []];
      for (;;) {
        const operand = this.arithmetic();
        if (this.tokens.take('and')) tests.push(operand);
        else {
          results.push(operand);
          if (!this.tokens.take('or'))
            return results.length + tests.length > 1 ? { kind: 'choice', results, tests } : operand;
        }
      }
    });
  }

  private bind(local: Local): void {
    const shadowed = this.visible.get(local.name.text);
    if (shadowed) shadowed.push(local);
    else this.visible.set(local.name.text, [local]);
    this.bound.push(local);
  }

  private block(locals: Local[] = [], isRepeat = false): Statement[] {
    const outer = this.bound.length;
    const body: Statement[] = [];
    for (const local of locals) this.bind(local);
    this.tokens.nested(undefined, () => this.statements(body));
    if (isRepeat && this.tokens.expect('until')) body.push({ kind: 'evaluate', values: [this.expression()] });
    for (const local of this.bound.splice(outer)) this.visible.get(local.name.text)?.pop();
    return body;
  }

  private closedBlock(locals?: Local[]): Statement[] {
    const body = this.block(locals);
    this.tokens.expect('end');
    return body;
  }

  private statements(body: Statement[]): void {
    const { tokens } = this;
    while (!BLOCK_ENDS.has(tokens.peek().type)) {
      const { position } = tokens;
      const { start } = tokens.peek();
      const statement = this.statement();
      if (statement) body.push(statement);
      if (statement && isSimple(statement)) tokens.facts.layout.statement({ start, end: tokens.end });
      if (tokens.position === position) tokens.next();
    }
  }

  private statement(): Statement | undefined {
    const { tokens } = this;
    const { start } = tokens.peek();
    while (tokens.take('@')) tokens.take('name');
    if (tokens.take(';') ?? tokens.take('break')) return undefined;
    if (tokens.take('::')) {
      tokens.expect('name');
      tokens.expect('::');
      return undefined;
    }
    if (tokens.take('local')) return this.localStatement(start);
    if (tokens.take('function')) return this.functionStatement(start);
    if (tokens.take('do')) return { kind: 'block', body: this.closedBlock() };
    if (tokens.take('repeat')) return { kind: 'block', body: this.block([], true) };
    if (tokens.take('if')) return this.ifStatement();
    if (tokens.at('while') || tokens.at('for')) {
      const locals = tokens.next().type === 'for' ? this.locals() : [];
      if (locals.length > 0 && !tokens.take('=')) tokens.expect('in');
      const values = this.expressions();
      tokens.expect('do');
      return { kind: 'for', locals, values, body: this.closedBlock(locals) };
    }
    if (tokens.take('return')) {
      const values = BLOCK_ENDS.has(tokens.peek().type) || tokens.at(';') ? [] : this.expressions();
      return { kind: 'return', values, start, end: tokens.end };
    }
    const word = tokens.at('name') && (tokens.at('name', 1) || tokens.at('function', 1)) ? tokens.peek().text : '';
    if (word === 'type' || word === 'export') return this.typeStatement(start);
    if (word !== 'goto') return this.assignment(start);
    tokens.next();
    tokens.next();
    return undefined;
  }

  private ifStatement(): Statement {
    const { tokens } = this;
    const body: Statement[] = [];
    do {
      const { start } = tokens.peek(-1);
      body.push({ kind: 'evaluate', values: [this.expression()] });
      tokens.expect('then');
      const head = { start, end: tokens.end };
      body.push({ kind: 'block', body: this.block() });
      const otherwise = tokens.take('else');
      if (otherwise) body.push({ kind: 'block', body: this.block() });
      tokens.facts.layout.guard(head, tokens.end, otherwise?.start);
    } while (tokens.take('elseif'));
    this.tokens.expect('end');
    return { kind: 'block', body };
  }

  private typeStatement(start: number): Statement | undefined {
    const { tokens } = this;
    const isExported = tokens.next().text === 'export';
    if (isExported) tokens.next();
    if (tokens.take('function')) return this.localFunction(start);
    const name = tokens.expect('name');
    const generics = this.generics();
    tokens.expect('=');
    return name && { kind: 'type', name, generics, isExported, type: this.type(), start, end: tokens.end };
  }

  private locals(): Local[] {
    const { tokens } = this;
    const locals: Local[] = [];
    do {
      const name = tokens.at('...') ? undefined : tokens.expect('name');
      if (name) locals.push({ name, type: this.annotation(), isReassigned: false });
      if (tokens.take('<') && tokens.expect('name')) tokens.expect('>');
    } while (tokens.take(','));
    return locals;
  }

  private localFunction(start: number): Statement | undefined {
    const name = this.tokens.expect('name');
    if (!name) return undefined;
    const local = { name, isReassigned: false };
    this.bind(local);
    return { kind: 'local', locals: [local], values: [this.functionBody(start)], start, end: this.tokens.end };
  }

  private localStatement(start: number): Statement | undefined {
    if (this.tokens.take('function')) return this.localFunction(start);
    const locals = this.locals();
    const values = this.tokens.take('=') ? this.expressions() : [];
    for (const local of locals) this.bind(local);
    return { kind: 'local', locals, values, start, end: this.tokens.end };
  }

  private functionStatement(start: number): Statement {
    const { tokens } = this;
    const first = tokens.expect('name');
    let target = first ? this.variable(first) : NO_NODE;
    let self: Local | undefined;
    for (let links = 0; links < DEEPEST_NESTING && !self && (tokens.at('.') || tokens.at(':')); links++) {
      const joint = tokens.next();
      const name = tokens.expect('name');
      if (joint.type === ':') self = { name: { ...joint, text: 'self' }, isReassigned: false };
      if (name) target = { kind: 'field', object: target, name };
    }
    return { kind: 'assign', targets: [target], values: [this.functionBody(start, self)], start, end: tokens.end };
  }

  private functionBody(start: number, self?: Local): FunctionNode {
    const { tokens } = this;
    const generics = this.generics();
    tokens.expect('(');
    const params = [...(self ? [self] : []), ...(tokens.at(')') ? [] : this.locals())];
    const hasRest = tokens.take('...') !== undefined;
    this.annotation();
    tokens.expect(')');
    const result = this.annotation();
    const headEnd = tokens.end;
    const body = this.closedBlock(params);
    return { kind: 'function', generics, params, hasRest, result, headEnd, body, start, end: tokens.end };
  }

  private assignment(start: number): Statement | undefined {
    const { tokens } = this;
    const first = this.suffixed();
    if (first.kind === 'name' && first.name.text === 'continue' && !tokens.at('=')) return undefined;
    const targets = [first];
    while (tokens.take(',')) targets.push(this.suffixed());
    const isUpdate = COMPOUND.has(tokens.peek().type);
    if (isUpdate || tokens.at('=')) for (const target of targets) this.noteWrite(target, isUpdate);
    if (isUpdate) {
      tokens.next();
      targets.push(this.expression());
    } else if (tokens.take('=')) {
      for (const target of targets) if (target.kind === 'name' && target.local) target.local.isReassigned = true;
      return { kind: 'assign', targets, values: this.expressions(), start, end: tokens.end };
    } else if (first.kind !== 'call') tokens.complain();
    return { kind: 'evaluate', values: targets };
  }

  private noteWrite(place: Node, isRead: boolean): void {
    if (place.kind === 'index') this.noteWrite(place.object, true);
    else if (place.kind === 'name' || place.kind === 'field')
      this.tokens.facts.layout.writes.set(place.name.end, isRead);
  }

  private expressions(): Node[] {
    const values = [this.expression()];
    while (this.tokens.take(',')) values.push(this.expression());
    return values;
  }

  /** Whatever binds tighter than `and`. Only joined strings keep a value, so precedence does not matter. */
  private arithmetic(): Node {
    const { tokens } = this;
    const parts: Node[] = [];
    let isComputed = false;
    for (;;) {
      for (; UNARY.has(tokens.peek().type); tokens.next()) isComputed = true;
      let part = this.simple();
      const isLabel = tokens.at('name', 1) && tokens.at('::', 2);
      if (!isLabel && tokens.take('::')) part = { kind: 'cast', value: part, type: this.type() };
      parts.push(part);
      if (!BINARY.has(tokens.peek().type)) {
        if (isComputed) return { kind: 'choice', results: [], tests: parts };
        return parts.length > 1 ? { kind: 'concat', parts } : part;
      }
      const { type } = tokens.next();
      if (type === '<' || type === '>') tokens.take(type);
      isComputed ||= type !== '..';
    }
  }

  private simple(): Node {
    const { tokens } = this;
    while (tokens.take('@')) tokens.take('name');
    if (LITERALS.has(tokens.peek().type)) return { kind: 'literal', token: tokens.next() };
    if (tokens.at('{')) return this.table();
    if (tokens.at('function')) return this.functionBody(tokens.next().start);
    if (tokens.at('`{')) {
      const parts: Node[] = [];
      do parts.push({ kind: 'literal', token: { ...tokens.next(), type: 'string' } }, this.expression());
      while (tokens.at('}{'));
      const last = tokens.expect('}`');
      if (last) parts.push({ kind: 'literal', token: { ...last, type: 'string' } });
      return { kind: 'concat', parts };
    }
    if (!tokens.take('if')) return this.suffixed();
    const [results, tests]: [Node[], Node[]] = [[], []];
    do {
      tests.push(this.expression());
      if (tokens.expect('then')) results.push(this.expression());
    } while (tokens.take('elseif'));
    if (tokens.expect('else')) results.push(this.expression());
    return { kind: 'choice', results, tests };
  }

  private table(): TableNode {
    const { tokens } = this;
    const table: TableNode = { kind: 'table', entries: [] };
    tokens.next();
    while (!tokens.at('}')) {
      const { start } = tokens.peek();
      const key = tokens.take('[') && this.expression();
      if (key) tokens.expect(']');
      const name = key ? stringIn(key) : tokens.at('=', 1) ? tokens.take('name') : undefined;
      if (key || name) tokens.expect('=');
      table.entries.push({ name, key, value: this.expression(), start, end: tokens.end });
      if (!(tokens.take(',') ?? tokens.take(';'))) break;
    }
    tokens.expect('}');
    return table;
  }

  private suffixed(): Node {
    const { tokens } = this;
    let node = NO_NODE;
    if (tokens.take('(')) {
      node = this.expression();
      tokens.expect(')');
    } else if (tokens.at('name')) node = this.variable(tokens.next());
    else {
      tokens.complain();
      return node;
    }
    for (let links = 1; ; links++) {
      const longer = this.suffix(node);
      if (!longer) return node;
      if (links > DEEPEST_NESTING) tokens.complain(`nested deeper than the limit of ${DEEPEST_NESTING}`);
      else node = longer;
    }
  }

  private suffix(object: Node): Node | undefined {
    const { tokens } = this;
    const open = tokens.peek();
    if (tokens.take('.') ?? tokens.take(':')) {
      const name = tokens.expect('name');
      return name && { kind: 'field', object, name, isMethod: open.type === ':' };
    }
    if (tokens.take('[')) {
      const key = this.expression();
      const name = stringIn(key);
      tokens.expect(']');
      return name ? { kind: 'field', object, name } : { kind: 'index', object, key };
    }
    if (tokens.at('string') || tokens.at('{')) return { kind: 'call', callee: object, args: [this.simple()], open };
    if (!tokens.take('(')) return undefined;
    const args = tokens.at(')') ? [] : this.expressions();
    tokens.expect(')');
    return { kind: 'call', callee: object, args, open };
  }
}
