// From requests to routes. A request whose URL has open parts is made anew by each caller that supplies them.

import {
  type Arguments,
  CHOICE_PART,
  CHOICE_SEPARATOR,
  type Composition,
  namedPart,
  OPEN_PART,
  UNKNOWN_PART,
} from '../../facts/fragments.js';
import { ROUTE_LINK } from '../../facts/templates.js';
import { addTo, type FragmentIndex, type Located } from './fragment-index.js';
import { RouteTable } from './route-table.js';
import type { ComposedRoute } from './routes.js';

type Request = Omit<Located<'request'>, 'kind'>;
type Caller = Located<'wrapper-call'>;

/** Wrappers around wrappers, and fields that are made of fields. */
const DEEPEST = 6;
const MOST_CHOICES = 3;
const LONGEST_URL = 1000;

const isField = (key: string): boolean => key.startsWith('.');
const isKnown = (text: string): boolean => text !== UNKNOWN_PART;
const openKeys = (text: string): string[] => Array.from(text.matchAll(OPEN_PART), ([, key = '']) => key);
const closed = (text: string): string => text.replace(OPEN_PART, '$2');

/** Each text that the choices in `text` can make. */
function spelledOut(text: string, depth = 0): string[] {
  const [part, options = ''] = CHOICE_PART.exec(text) ?? [];
  if (!part) return [text];
  const chosen = depth < MOST_CHOICES ? options.split(CHOICE_SEPARATOR) : [UNKNOWN_PART];
  return chosen.flatMap((option) =>
    spelledOut(
      text.replace(part, () => option),
      depth + 1,
    ),
  );
}

function withArguments(text: string, args: Arguments): string {
  return text.replace(OPEN_PART, (part, key: string, fallback: string) =>
    isField(key) ? part : (args[key] ?? fallback),
  );
}

class Requests {
  private readonly table: RouteTable;
  /** By a class, the names of the fields that its heirs set. */
  private readonly setByHeirs = new Map<string, string[]>();
  private readonly done = new Set<string>();

  constructor(
    private readonly index: FragmentIndex,
    routes: readonly ComposedRoute[],
    private readonly made: Composition,
  ) {
    this.table = new RouteTable(routes);
    for (const { classes, fields } of index.all('fields'))
      for (const base of classes.slice(1)) for (const name of Object.keys(fields)) addTo(this.setByHeirs, base, name);
  }

  /** A field of an object of these classes, whose constructor was given `args`. */
  private field(name: string, classes: readonly string[], args: Arguments | undefined): string | undefined {
    const layers = classes.map((id) => this.index.find('fields', id)[0]);
    const at = layers.findIndex((layer) => layer && Object.hasOwn(layer.fields, name));
    let text = layers[at]?.fields[name];
    if (text === undefined) return undefined;
    for (const heir of layers.slice(0, at).reverse()) if (heir?.superArgs) text = withArguments(text, heir.superArgs);
    if (args) return withArguments(text, args);
    // A parameter of the constructor is no parameter of the method that reads the field.
    return openKeys(text).every(isField) ? text : undefined;
  }

  private withFields(text: string, classes: readonly string[] = [], args?: Arguments, depth = 0): string {
    return text.replace(OPEN_PART, (part, key: string) => {
      const value = isField(key) && depth < DEEPEST ? this.field(key.slice(1), classes, args) : undefined;
      return value === undefined ? part : this.withFields(value, classes, args, depth + 1).slice(0, LONGEST_URL);
    });
  }

  /** The request as `caller` makes it. */
  private through(request: Request, caller: Caller): Request {
    const { receiver } = caller;
    const fill = (text: string): string => {
      if (receiver === 'self') return withArguments(text, caller.args);
      const own = this.withFields(text, receiver?.classes ?? request.classes, receiver?.args);
      return own.replace(OPEN_PART, (_, key: string, fallback: string) => caller.args[key] ?? fallback);
    };
    return {
      ...caller,
      rule: request.rule,
      method: fill(request.method),
      url: fill(request.url).slice(0, LONGEST_URL),
    };
  }

  /** Whether any caller passes a path, rather than one segment, for this parameter. */
  private isGivenPath(callers: readonly Caller[], key: string, depth = 0): boolean {
    return callers.some(({ args, from }) => {
      const given = args[key] ?? '';
      const passedOn = depth < 2 ? openKeys(given) : [];
      return (
        given.includes('/') ||
        passedOn.some((own) => this.isGivenPath(this.index.find('wrapper-call', from), own, depth + 1))
      );
    });
  }

  /** Whether the request means no route until a caller or an heir has had its say. */
  private isIncomplete(url: string, classes: readonly string[], callers: readonly Caller[]): boolean {
    return Array.from(url.matchAll(OPEN_PART)).some(({ 1: key = '', 2: fallback, index }) => {
      if (!isField(key)) return this.isGivenPath(callers, key);
      const isSetByHeirs = this.setByHeirs.get(classes[0] ?? '')?.includes(key.slice(1));
      const isGiven = callers.some(
        ({ receiver }) => typeof receiver === 'object' && Object.values(receiver.args).some(isKnown),
      );
      return fallback === UNKNOWN_PART && (isSetByHeirs || (isGiven && index > 0));
    });
  }

  /** A link names a handler, and does not run it. */
  linkNamed({ file, name, methods, from, source, line, column }: Located<'route-link'>): void {
    const serving = (method: string): ComposedRoute[] =>
      this.table.serving(method.toUpperCase(), namedPart(name), source);
    const any = serving('ANY');
    const chosen = methods.map(serving).find((routes) => routes.length > 0);
    const routes = chosen ?? (methods.length === 0 || any.length === 1 ? any : []);
    const targets = routes.flatMap((route): (number | ComposedRoute)[] =>
      route.handlers.length > 0 ? route.handlers : [route],
    );
    for (const to of new Set(targets))
      if (to !== from) this.made.edges.push({ file, kind: 'references', from, to, line, column, rule: ROUTE_LINK });
  }

  /** `linked` are the routes that the functions below this one lead to already. */
  link(request: Request, linked: readonly ComposedRoute[] = [], depth = 0): void {
    const { file, from, line, column, rule, source, classes = [] } = request;
    const key = `${from} ${line} ${column} ${request.method} ${request.url}`;
    if (this.done.has(key) || depth > DEEPEST) return;
    this.done.add(key);
    const isOpen = openKeys(request.method + request.url).length > 0;
    const callers = isOpen ? this.index.find('wrapper-call', from) : [];
    const url = this.withFields(request.url, classes);
    const methods = spelledOut(closed(this.withFields(request.method, classes)));
    const urls = this.isIncomplete(url, classes, callers) ? [] : spelledOut(this.index.settle(closed(url)));
    const serving = methods.flatMap((method) =>
      urls.flatMap((one) => this.table.serving(method.toUpperCase() || 'GET', one, source)),
    );
    const routes = [...new Set(serving)].filter((route) => !linked.includes(route));
    for (const to of routes) this.made.edges.push({ file, kind: 'bridges', from, to, line, column, rule });
    for (const caller of callers) this.link(this.through(request, caller), [...linked, ...routes], depth + 1);
  }
}

export function composeRequests(index: FragmentIndex, routes: readonly ComposedRoute[], made: Composition): void {
  if (routes.length === 0) return;
  const requests = new Requests(index, routes, made);
  for (const request of index.all('request')) requests.link(request);
  for (const link of index.all('route-link')) requests.linkNamed(link);
}
