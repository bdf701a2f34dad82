// Interfaces, implementations, categories and protocols. An interface and its implementation are parts of one class.
import type { SyntaxNode } from '../../extract/syntax.js';
import { declared, param, self, string, superOf } from '../../facts/expressions.js';
import { DeclFlag, type Draft, type Expr, Space, UNKNOWN_EXPR } from '../../facts/vocabulary.js';
import { lowerStatement } from '../c/bodies.js';
import { lowerItem } from '../c/declarations.js';
import { PROTOTYPE } from '../c/flags.js';
import { declaredType, lowerType, readDeclarator } from '../c/types.js';
import type { Walk } from '../c/walk.js';
import { categoryMemberKey, PROTOCOLS } from './keys.js';
import { protocolsIn } from './messages.js';
import type { Marker } from './respell.js';

export class Classes {
  constructor(
    private readonly walk: Walk,
    private readonly markers: readonly Marker[],
  ) {}

  /** Undefined for a node that is none of these. */
  lower(node: SyntaxNode): Expr | undefined {
    const name =
      node.type.startsWith('class_') || node.type.startsWith('protocol_') ? node.find('identifier') : undefined;
    if (!name) return undefined;
    if (node.type === 'protocol_declaration') this.lowerProtocol(node, name);
    else if (node.type === 'class_interface' || node.type === 'class_implementation') this.lowerClass(node, name);
    return UNKNOWN_EXPR;
  }

  private annotate(decl: Draft, macro: string, from: number, to: number): void {
    const { facts } = this.walk;
    const marker = this.markers.find((found) => found.macro === macro && found.start >= from && found.start <= to);
    if (marker) decl.decorators.push(facts.call(facts.name(macro), [string(marker.argument)]));
  }

  private lowerProtocol(node: SyntaxNode, name: SyntaxNode): void {
    const { facts } = this.walk;
    const decl = facts.declare('interface', name.text, {
      site: { name, whole: node },
      parent: facts.package(PROTOCOLS),
    });
    facts.within(decl, () => {
      decl.supers.push(...protocolsIn(this.walk, node.find('protocol_reference_list'), 'extends'));
      this.lowerMembers(decl, node);
    });
  }

  private lowerClass(node: SyntaxNode, name: SyntaxNode): void {
    const { facts } = this.walk;
    const base = node.get('superclass');
    const isCategory = /^\s*(<[^>]*>)?\s*\(/.test(facts.source.text.slice(name.end, name.end + 60));
    const flags = DeclFlag.Partial | (node.type === 'class_interface' ? DeclFlag.Abstract : 0);
    const decl = isCategory
      ? facts.extension(facts.use('type', facts.name(name.text, Space.Type), name))
      : facts.declare('class', name.text, { site: { name, whole: node, headEnd: base?.end }, flags });
    facts.heading(decl, () => {
      if (base) decl.supers.push(facts.use('extends', facts.name(base.text, Space.Type), base));
      for (const list of node.filter('parameterized_arguments')) {
        if (!base || list.start > base.start) decl.supers.push(...protocolsIn(this.walk, list, 'implements'));
        else for (const { text } of list.children) facts.typeParameter(decl, text);
      }
    });
    this.annotate(decl, 'RCT_EXPORT_MODULE', node.start, node.end);
    facts.within(decl, () => this.lowerMembers(decl, node));
    if (isCategory) for (const member of decl.members) facts.publish(categoryMemberKey(member.name), member);
  }

  private lowerMembers(owner: Draft, node: SyntaxNode): void {
    const { walk } = this;
    for (const item of node.children) {
      if (item.type === 'method_declaration' || item.type === 'method_definition') this.lowerMethod(owner, item);
      else if (item.type === 'property_declaration' || item.type === 'instance_variable')
        this.lowerProperty(owner, item);
      else if (/^(implementation_definition|instance_variables|qualified_protocol|ERROR)/.test(item.type))
        this.lowerMembers(owner, item);
      else if (/^(declaration|function_definition|type_definition|\w+_specifier)$/.test(item.type)) {
        walk.facts.within(walk.namespace ?? owner, () => lowerItem(walk, item));
      }
    }
  }

  private lowerProperty(owner: Draft, node: SyntaxNode): void {
    const { walk } = this;
    const declaration = node.find('struct_declaration');
    const attributes = node.find('property_attributes_declaration')?.children ?? [];
    const flags =
      (attributes.some(({ text }) => text === 'class') ? DeclFlag.Static : 0) |
      (owner.kind === 'interface' ? DeclFlag.Abstract : 0);
    const getter = attributes.find(({ first }) => first?.text === 'getter')?.last?.text;
    const written = declaration?.children.find(({ type }) => !/qualifier|attribute/.test(type));
    for (const declarator of declaration?.filter('struct_declarator').map(({ first }) => readDeclarator(first)) ?? []) {
      const { name } = declarator;
      if (!name) continue;
      const decl = walk.facts.declare('property', name.text, { site: { name, whole: node }, flags });
      decl.type = walk.facts.within(decl, () => declaredType(walk, lowerType(walk, written), declarator));
      if (getter) walk.facts.alias(getter, declared(decl), flags);
    }
  }

  private lowerMethod(owner: Draft, node: SyntaxNode): void {
    const { walk } = this;
    const { facts } = walk;
    const [name, body] = [node.find('identifier'), node.find('compound_statement')];
    if (!name) return;
    const parameters = node.filter('method_parameter');
    const wordBefore = (parameter: SyntaxNode): string => {
      const before = node.children[node.children.indexOf(parameter) - 1];
      return before?.type === 'identifier' ? before.text : '';
    };
    const selector =
      parameters.length > 0 ? parameters.map((parameter) => `${wordBefore(parameter)}:`).join('') : name.text;
    const isStatic = node.has('+');
    const flags =
      (isStatic ? DeclFlag.Static : 0) |
      (body ? 0 : DeclFlag.Abstract) |
      (body || owner.kind === 'interface' ? 0 : PROTOTYPE);
    const decl = facts.declare('method', selector, {
      site: { name, whole: node, headEnd: body?.start ?? node.end },
      flags,
    });
    this.annotate(decl, 'RCT_EXPORT_METHOD', node.start, node.start);
    facts.within(decl, () => {
      const result = node.find('method_type')?.find('type_name');
      // By convention an initialiser gives its receiver, whatever it declares.
      const givesSelf = result?.text.includes('instancetype') || (/^init([A-Z:]|$)/.test(selector) && !isStatic);
      decl.type = givesSelf ? self(owner) : lowerType(walk, result);
      facts.locals.bind('self', self(owner, isStatic));
      facts.locals.bind('super', superOf(owner, isStatic));
      for (const [i, parameter] of parameters.entries()) {
        const own = parameter.find('identifier')?.text ?? '';
        decl.params.push({
          name: own,
          flags: 0,
          type: lowerType(walk, parameter.find('method_type')?.find('type_name')),
          value: undefined,
        });
        facts.locals.bind(own, param(decl, i));
      }
      lowerStatement(walk, body);
    });
  }
}
