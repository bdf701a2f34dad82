// From the values that reach a call to its edges.
import type { FlowLink, FlowSite, PlaceAddress, Term } from '../facts/constraints.js';
import type { EdgeKind } from '../facts/graph.js';
import type { Lowered } from './declarations.js';
import { HEIRS, isParameter, partsOfSlot } from './slots.js';
import type { FlowProject, Solver, Source } from './solver.js';
import { NONE } from './term-list.js';
import type { Origin, Value } from './value-sets.js';

/** The parameters of which a term is the value, or a part of it. */
function parametersBehind({ terms, term }: Lowered, seen = new Set<number>()): string[] {
  if (seen.has(term)) return [];
  seen.add(term);
  const [kind, text, operands] = terms[term] as Term;
  if (kind === 'slot') return isParameter(text) ? [text] : [];
  const isPart = kind === 'either' || kind === 'entry' || kind === 'member';
  return isPart ? operands.flatMap((inner) => parametersBehind({ terms, term: inner }, seen)) : [];
}

export class Linker {
  readonly links: FlowLink[] = [];
  private readonly made = new Set<string>();

  constructor(
    private readonly solver: Solver,
    private readonly project: FlowProject,
  ) {}

  link(path: string, terms: readonly Term[], site: FlowSite<number>): void {
    // A decorator is only applied for the sake of its argument.
    if (site.kind === 'references') return;
    const callee = { terms, term: terms[site.term]?.[2][0] ?? NONE };
    const values = this.solver.valuesOf(callee);
    const place = { path, key: site.place };
    if (site.isHolder) {
      this.linkHolder(callee, site.linked[0] as number, place);
      return;
    }
    // A method is found through its receiver; a callback is itself what was passed.
    const callbacks = values.filter(([value, origin]) => origin?.value === value && value.kind !== 'instance');
    const passers = callbacks.length === 1 ? [] : this.passers(parametersBehind(callee));
    const isShared = passers.length > 1;
    if (isShared && site.kind === 'calls' && terms[callee.term]?.[0] === 'slot') this.linkPassers(passers, place);
    for (const entry of values) {
      const [value, origin] = entry;
      const to = isShared && callbacks.includes(entry) ? undefined : this.symbolOf(value);
      if (to !== undefined && !site.linked.includes(to))
        this.add(this.kindOf(value, site.kind), place, undefined, to, this.causeOf(origin), origin?.place);
    }
  }

  /** The writes by which values first come to these parameters, through any functions that only hand them on. */
  private passers(parameters: string[]): Source[] {
    const slots = new Set(parameters);
    const found: Source[] = [];
    for (const slot of slots) {
      for (const source of this.solver.sourcesOf(slot)) {
        const [kind, text] = source.terms[source.term] as Term;
        if (kind === 'slot' && isParameter(text)) slots.add(text);
        else found.push(source);
      }
    }
    return found;
  }

  /** Links from `retry` itself would lead each of its callers to the others' callbacks, so each is linked to its own. */
  private linkPassers(passers: readonly Source[], call: PlaceAddress): void {
    for (const source of passers) {
      for (const [value] of this.solver.valuesOf(source)) {
        const to = value.kind === 'function' ? this.symbolOf(value) : undefined;
        if (to !== undefined && source.place) this.add('calls', source.place, undefined, to, 'called back', call);
      }
    }
  }

  /** The call leads to the variable, and that to each function that it may hold. */
  private linkHolder(callee: Lowered, holder: number, call: PlaceAddress): void {
    const [kind, slot] = callee.terms[callee.term] as Term;
    if (kind !== 'slot' || this.made.has(slot)) return;
    this.made.add(slot);
    const values = this.solver.valuesOf(callee);
    const linked = values.length > 0 ? this.solver.linkedTo(slot) : undefined;
    for (const [value, origin] of values) {
      const to = linked?.has(value.text) ? undefined : this.symbolOf(value);
      if (to !== undefined && to !== holder)
        this.add('dispatches', origin?.place ?? call, holder, to, this.causeOf(origin), origin?.place);
    }
  }

  private add(
    kind: EdgeKind,
    place: PlaceAddress,
    from: number | undefined,
    to: number,
    cause: string,
    origin: PlaceAddress | undefined,
  ): void {
    const key = `${place.path} ${place.key} ${from} ${to}`;
    if (!this.made.has(key)) this.links.push({ kind, place, from, to, cause, origin });
    this.made.add(key);
  }

  private kindOf(value: Value, written: EdgeKind): EdgeKind {
    return value.kind === 'type' && written === 'calls' ? 'instantiates' : written;
  }

  private symbolOf(value: Value): number | undefined {
    const target = this.solver.targetOf(value);
    const symbol = target === undefined ? undefined : this.solver.describe(target)?.symbol;
    return typeof symbol === 'object' ? this.project.symbolId(symbol) : symbol;
  }

  /** `passed a Cart`, `assigned onSave`, `a Cart from makeCart`. */
  private causeOf(origin: Origin | undefined): string {
    if (!origin) return 'value flow';
    const { value, slot, place } = origin;
    const name = this.solver.describe(value.text)?.name || (value.kind === 'function' ? 'a function' : '');
    const article = /^[AEIOU]/i.test(name) ? 'an' : 'a';
    const what = value.kind !== 'instance' ? name : name ? `${article} ${name}` : 'an object';
    const { id, part } = partsOfSlot(slot);
    if (part === HEIRS) return `inherited by ${name}`;
    if (place) return `${part >= 0 ? 'passed' : 'assigned'} ${what}`;
    return `${what} from ${this.solver.describe(id)?.name || 'a function'}`;
  }
}
