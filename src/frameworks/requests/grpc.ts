// gRPC and Connect. Clients and servers are known by the names that the generators give them, whether or not the
// generated code is in the project, and meet on the names of the service and the method.
import { bare, lastName, operand } from '../../facts/expressions.js';
import { nearest } from '../../facts/published.js';
import { ANY_SERVICE_KEY, SERVICE_LANGUAGE, serviceKey } from '../../facts/services.js';
import { type Decl, type Expr, isClassLike, isFunction, isVariable, type Unit } from '../../facts/vocabulary.js';
import { Call, isCall } from '../core/call.js';
import { type FileView, ROOT } from '../core/file-view.js';
import { each, type Framework, VERBS } from '../core/framework.js';

const RULE = 'grpc-rpc';
const LIBRARY = /grpc|^@?connectrpc|^@bufbuild\/connect|^tonic/i;
const GENERATED = /\.pb(\.gw|grpc)?\.\w+$|[._]connect(web)?\.\w+$|_pb2?(_grpc)?\.\w+$|Grpc(Kt)?\.\w+$/;
/** Each matches the dotted name of a client's type or maker, and captures the service. */
const CLIENTS = [
  /(\w+)Grpc\.new\w*Stub$/,
  /(\w+)\.(?:New)?Stub$/,
  /(\w+?)(?:Blocking(?:V2)?|Future|Coroutine)?Stub$/,
  /(?:^|\.)(?:New)?(\w+?)(?:Promise)?Client(?:\.(?:new|connect))?$/,
];
/** Calls that give the client back: `stub.withDeadline(…)`, `Client::connect(…).unwrap()`. */
const KEEPS_CLIENT = /^(with[A-Z]|unwrap$|expect$|clone$)/;
const SERVERS = [
  /Unimplemented(\w+)(?:Server|Handler)$/,
  /(\w+?)(?:Servicer|(?:Coroutine)?ImplBase)$/,
  /(\w+)\.(?:Async|Callback)?Service$/,
  /(\w+)\.\1Base$/,
  /_server\.(\w+)$/,
];
const REGISTRARS = [/^Register(\w+?)(?:Handler)?Server$/, /^New(\w+)Handler$/, /^add_(\w+)Servicer_to_server$/];

/** Each language spells a method in its own way. */
const folded = (name: string): string => name.replaceAll('_', '').toLowerCase();
const channelOf = (service: string, method: string): string => `rpc ${service} ${folded(method)}`;
const protocols = (file: FileView): Unit => ({ ...file.unit, language: SERVICE_LANGUAGE });

/** `a.b.C` for a name, a member or a call of one. */
function dotted(expr: Expr, depth = 0): string {
  const inner = bare(isCall(expr) || expr.kind === 'typed' ? operand(expr) : expr);
  const outer = inner.kind === 'member' && depth < 2 ? dotted(operand(inner), depth + 1) : '';
  return [outer, lastName(inner)].filter(Boolean).join('.');
}

class Services {
  private readonly hasLibrary: boolean;

  constructor(private readonly file: FileView) {
    this.hasLibrary = file.uses(LIBRARY);
  }

  get isOn(): boolean {
    const { file } = this;
    return this.hasLibrary || file.resolver.project.publishers(protocols(file), ANY_SERVICE_KEY).length > 0;
  }

  private declarations(service: string): readonly Decl[] {
    const { resolver } = this.file;
    const [unit, key] = [protocols(this.file), serviceKey(service)];
    return resolver.project.publishers(unit, key).flatMap((path) => {
      const declaring = resolver.project.file(path);
      return declaring ? resolver.project.members(declaring, service) : [];
    });
  }

  /** The service in one of `names`. Without its `.proto` file, the library must be imported. */
  private serviceIn(names: readonly string[], patterns: readonly RegExp[]): string | undefined {
    const found = names.flatMap((name) => patterns.flatMap((pattern) => pattern.exec(name)?.[1] ?? []));
    return found.find((service) => this.declarations(service).length > 0) ?? (this.hasLibrary ? found[0] : undefined);
  }

  private methodsNamed(service: string, method: string): Decl[] {
    const methods = this.declarations(service).flatMap((decl) => this.file.resolver.project.allMembers(decl));
    return methods.filter(({ name }) => folded(name) === folded(method));
  }

  private mayHave(service: string, method: string): boolean {
    return this.declarations(service).length === 0 || this.methodsNamed(service, method).length > 0;
  }

  /** `Greeter` in `createClient(Greeter, transport)`, `Greeter.service` or `GreeterService`. */
  private described(descriptor: Expr | undefined): string | undefined {
    const name = descriptor && (this.file.declsOf(descriptor)[0]?.name ?? dotted(descriptor));
    return name ? this.serviceIn([name], [/(\w+)(?:\.service)?$/, /(\w+?)(?:Service|Definition)$/]) : undefined;
  }

  private clientOf(receiver: Expr, depth = 0): string | undefined {
    const { file } = this;
    const made = file.followField(receiver);
    const maker = isCall(made) ? new Call(made) : undefined;
    if (maker && /^(create(Promise|Callback)?Client|useClient)$/.test(maker.name)) return this.described(maker.args[0]);
    if (maker?.name === 'getService') return file.text(maker.args[0]);
    const type = file.classOf(receiver);
    // A class of the project's own with such a name wraps the client.
    if (type && type.kind !== 'interface' && !GENERATED.test(type.unit.path)) return undefined;
    if (maker?.receiver && KEEPS_CLIENT.test(maker.name) && depth < 5) return this.clientOf(maker.receiver, depth + 1);
    const written =
      made.kind === 'param' ? made.decl?.params[made.slot]?.type : file.declsOf(receiver).find(isVariable)?.type;
    const origin = file.origin(receiver).replaceAll('()', '');
    const names = [type?.name, origin, written && dotted(written), maker && dotted(made)].flatMap((name) => name || []);
    return this.serviceIn(names, CLIENTS);
  }

  private serve(service: string | undefined, members: Iterable<Decl>): void {
    for (const member of service ? members : []) {
      if (service && !GENERATED.test(member.unit.path) && this.mayHave(service, member.name))
        this.file.receive(channelOf(service, member.name), member);
    }
  }

  private methodsOf(server: Expr | undefined): Iterable<Decl> {
    const { file } = this;
    const value = server && file.follow(server);
    const type = value?.kind === 'decl' && value.decl?.kind === 'object' ? value.decl : file.classOf(server);
    return type ? file.membersOf(type).values() : [];
  }

  readCall(call: Call): void {
    const { file } = this;
    const { name, receiver, args } = call;
    const registered = this.serviceIn([name], REGISTRARS);
    if (registered) this.serve(registered, this.methodsOf(name.startsWith('Register') ? args.at(-1) : args[0]));
    else if (/^(addService|service)$/.test(name) && args.length > 1)
      this.serve(this.described(args[0]), this.methodsOf(args[1]));
    const service = receiver && call.expr.kind === 'call' && /^\w/.test(name) ? this.clientOf(receiver) : undefined;
    const method = file.family === 'dotnet' ? name.replace(/Async$/, '') : name;
    if (!service || !this.mayHave(service, method)) return;
    file.send(call, channelOf(service, method), RULE);
    // Each program may have its own copy of the file.
    const [declared] = nearest(this.methodsNamed(service, method), file.unit);
    file.link(call, RULE, declared);
  }

  readClass(type: Decl): void {
    const { file } = this;
    const own = [...file.resolver.partsOf(type), ...(file.resolver.hierarchyOf(type).layers[0]?.holders ?? [])].flatMap(
      ({ supers }) => supers,
    );
    const bases = [...own.map((base) => dotted(base)), ...file.basesOf(type)];
    // In Rust, a server implements a trait that bears the service's name.
    const traits = file.family === 'rust' ? own.map(lastName).filter((name) => this.declarations(name).length > 0) : [];
    for (const service of new Set([...bases.map((base) => this.serviceIn([base], SERVERS)), ...traits]))
      this.serve(service, service ? [...file.membersOf(type).values()].filter(isFunction) : []);
  }
}

export const grpc: Framework = {
  families: ['go', 'python', 'jvm', 'dotnet', 'javascript', 'ruby', 'php', 'rust', 'dart', 'c', 'swift'],
  inTests: true,
  file(file) {
    const services = new Services(file);
    if (GENERATED.test(file.path) || !services.isOn) return;
    for (const call of file.calls) services.readCall(call);
    for (const { decl } of file.body.declared) if (isClassLike(decl)) services.readClass(decl);
  },
  decorators: each(['GrpcMethod', 'GrpcStreamMethod'], ({ args: [service, method] }, decl, file) =>
    file.receive(channelOf(file.text(service) || (decl.parent?.name ?? ''), file.text(method) || decl.name), decl),
  ),
};

/** `{name=shelves/*}` is the path `shelves/{name}`. */
const pathOf = (template: string): string =>
  template.replace(/\{([\w.]+)=([^}]*)\}/g, (_, name: string, pattern: string) =>
    pattern.replace(/\*\*?/g, (stars) => `{${name}${stars.slice(1)}}`),
  );

/** A method of a service leads on to its servers, and may be a route of a gateway. */
export const protocolFiles: Framework = {
  families: [SERVICE_LANGUAGE],
  decorators: each(VERBS, ({ name, args, place }, method, file) =>
    file.route({
      rule: 'grpc-gateway',
      router: ROOT,
      methods: [name],
      path: pathOf(file.text(args[0])),
      handler: method,
      place,
    }),
  ),
  file(file) {
    for (const { decl, line, column } of file.body.declared) {
      const from = decl.kind === 'method' && file.links.addressOf(decl);
      if (!from) continue;
      const channel = channelOf(decl.parent?.name ?? '', decl.name);
      file.emit({
        kind: 'send',
        rule: 'implements-service',
        channels: [channel],
        from,
        line,
        column,
        edge: 'dispatches',
      });
    }
  },
};
