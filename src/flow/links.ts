// From the values that reach a call to its edges.
import type { FlowLink, FlowSite, PlaceAddress, Term } from '../facts/constraints.js';
import type { Lowered } from './declarations.js';
import { HEIRS, isParameter, partsOfSlot } from './slots.js';
import type { Solver, Source } from './solver.js';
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

  constructor(private readonly solver: Solver) {}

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
      const kind = value.kind === 'type' && site.kind === 'calls' ? 'instantiates' : site.kind;
      if (!isShared || !callbacks.includes(entry))
        this.add(value, { kind, place, except: site.linked, ...this.explain(origin) });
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
      const { place } = source;
      for (const [value] of this.solver.valuesOf(source))
        if (place && value.kind === 'function')
          this.add(value, { kind: 'calls', place, except: [], cause: 'called back', origin: call });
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
      const place = origin?.place ?? call;
      if (!linked?.has(value.text))
        this.add(value, { kind: 'dispatches', place, from: holder, except: [holder], ...this.explain(origin) });
    }
  }

  private add(callee: Value, link: Omit<FlowLink, 'to'>): void {
    const target = this.solver.targetOf(callee);
    const to = target === undefined ? undefined : this.solver.describe(target)?.symbol;
    const key = `${link.place.path} ${link.place.key} ${link.from} ${target}`;
    if (to !== undefined && !this.made.has(key)) this.links.push({ ...link, to });
    this.made.add(key);
  }

  private explain(origin: Origin | undefined): Pick<FlowLink, 'cause' | 'origin'> {
    return { cause: this.causeOf(origin), origin: origin?.place };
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
