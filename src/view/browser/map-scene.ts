// What is inside a folder, a file or a type, and how those parts depend on one another.
import { type Dependencies, dependenciesOf, directed, type Link, layered, weightOf } from './dependencies.js';
import { type Child, count, figure, html } from './dom.js';
import { baseName, groupBy, type Item, isSymbol, lineage, type Model, type Use } from './model.js';
import { aside, button, CHANGE_WORDS, link, note, section, symbolRow, usesPanel } from './panel.js';
import { linesOf, type Part, partsOf, visibleChildren } from './parts.js';
import { addressOf, type Place } from './places.js';
import { type Arrow, type Box, type Scene, type Settings, toneOf } from './scene.js';

const MOST_BOXES = 12;
/** Past this many boxes, a part gets one on the first page only with this share of the lines and the uses. */
const FEW_BOXES = 7;
const NOTABLE = 0.015;

class MapScene {
  private readonly tests: boolean;
  private readonly parts: Part[];
  private readonly dependencies: Dependencies;
  private readonly inCycles: Set<Part>;
  private readonly changed: Set<string>;

  constructor(
    private readonly model: Model,
    private readonly place: Place,
    private readonly settings: Settings,
    private readonly showDetails: (details: Child[]) => void,
  ) {
    this.tests = settings.tests || place.item.isTest;
    this.parts = partsOf(place, this.tests);
    this.dependencies = dependenciesOf(this.parts, place.item, this.tests);
    this.inCycles = new Set(this.dependencies.cycles.flat());
    this.changed = new Set(model.data.branch?.files.map(({ file }) => file));
  }

  scene(): Scene {
    const { item, show, page } = this.place;
    const pages = this.pages();
    const shown = pages[page] ?? pages[0] ?? [];
    const boxes = new Map(shown.map((part) => [part, this.boxOf(part)]));
    const links = this.dependencies.links.filter(({ from, to }) => boxes.has(from) && boxes.has(to));
    const { forward, backward, main } = layered(links);
    const arrows = [...forward, ...backward].map(
      (one): Arrow => ({
        from: boxes.get(one.from) as Box,
        to: boxes.get(one.to) as Box,
        weight: one.uses.length,
        label: figure(one.uses.length),
        about: `${this.titleOf(one.from)} → ${this.titleOf(one.to)}: ${count(one.uses.length, 'use')}`,
        isDashed: one.uses.every(({ confidence }) => confidence !== 'exact'),
        against: one.reverse?.uses.length,
        isBackward: backward.includes(one),
        isMinor: !this.settings.allArrows && !main.has(one),
        details: () => this.detailsOf(one),
      }),
    );
    const rest = pages.slice(page + 1).flat();
    const more: Box = {
      title: count(rest.length, 'more part'),
      notes: [
        rest
          .slice(0, 6)
          .map((part) => baseName(this.titleOf(part).replace(/\/$/, '')))
          .join(', '),
      ],
      about: `${count(rest.length, 'more part')}, on the next page`,
      tone: 'more',
      address: addressOf(item, show, page + 1),
    };
    const minor = arrows.filter(({ isMinor }) => isMinor).length;
    return {
      boxes: [...boxes.values(), ...(rest.length > 0 ? [more] : [])],
      arrows,
      direction: 'TB',
      legend: [
        shown.length === 0 ? 'Nothing is declared here. ' : 'An arrow points to what is used, and counts the uses. ',
        shown.some((part) => boxes.get(part)?.isInCycle) &&
          html('span', { class: 'cycle' }, '↺ marks a cycle, and counts uses the other way. '),
        minor > 0 && `${count(minor, 'lesser arrow')} hidden: point at a box to see its own.`,
      ],
      panel: this.panel(),
    };
  }

  /** The parts that matter most come first: the large, the much used, and those that draw many others together. */
  private pages(): Part[][] {
    const { links, entering } = this.dependencies;
    const used = groupBy(links, ({ to }) => to);
    const lines = this.parts.reduce((sum, part) => sum + part.lines, 1);
    const uses = weightOf(links) + entering.length + 1;
    const standing = new Map(this.parts.map((part) => [part, part.lines / lines + weightOf(used.get(part)) / uses]));
    const using = groupBy(links, ({ from }) => from);
    const rankOf = (part: Part): number =>
      (standing.get(part) ?? 0) + (using.get(part)?.length ?? 0) / (3 * links.length + 1);
    const ranked = [...this.parts].sort((a, b) => rankOf(b) - rankOf(a));
    const notable = ranked.filter((part) => (standing.get(part) ?? 0) >= NOTABLE).length;
    const first = Math.min(MOST_BOXES, Math.max(FEW_BOXES, notable));
    if (ranked.length <= first + 1) return [ranked];
    const pages = [ranked.slice(0, first)];
    for (let at = first; at < ranked.length; at += MOST_BOXES) pages.push(ranked.slice(at, at + MOST_BOXES));
    return pages;
  }

  private titleOf({ item, members, isLooseFiles }: Part): string {
    const scope = this.place.item;
    if (isSymbol(item)) return item.name;
    const path = item === scope ? baseName(scope.name) : item.path.slice(scope.path ? scope.path.length + 1 : 0);
    if (!isLooseFiles) return item.kind === 'folder' ? `${path}/` : path;
    const extensions = new Set(members.map(({ name }) => /\.\w+$/.exec(name)?.[0] ?? ''));
    return `${path}/*${extensions.size === 1 ? [...extensions].join('') : ''}`;
  }

  private addressOf({ item, isLooseFiles }: Part): string {
    return isLooseFiles ? addressOf(item, 'files') : addressOf(item);
  }

  /** The names of the largest things in a part, which say what it is for. */
  private contentsOf({ item, members, isLooseFiles }: Part): string {
    let inner = isLooseFiles ? members : visibleChildren(item, this.tests);
    const largestFirst = (a: Item, b: Item): number => linesOf(b, this.tests) - linesOf(a, this.tests);
    for (;;) {
      const [largest] = [...inner].sort(largestFirst);
      if (largest?.kind !== 'folder' || linesOf(largest, this.tests) < linesOf(item, this.tests) * 0.9) break;
      inner = visibleChildren(largest, this.tests);
    }
    const shortName = ({ kind, name }: Item): string =>
      kind === 'folder'
        ? baseName(name)
        : kind === 'file'
          ? baseName(name).replace(/(?<=.)\.\w+$/, '')
          : name.replace(`${item.name}.`, '');
    return [...new Set([...inner].sort(largestFirst).slice(0, 6).map(shortName))].join(', ');
  }

  private boxOf(part: Part): Box {
    const { item, lines } = part;
    const all = part.contents.filter(({ isTest }) => this.tests || !isTest);
    const files = all.filter(({ kind }) => kind === 'file');
    const routes = item.kind === 'route' ? 0 : all.filter(({ kind }) => kind === 'route').length;
    const changed = files.filter(({ path }) => this.changed.has(path)).length;
    const change = isSymbol(item) && all.map((inner) => this.model.changeOf(inner)).find(Boolean);
    const facts = [
      change && (change.symbol === item.row ? CHANGE_WORDS[change.change] : 'changed'),
      changed > 0 && (item.kind === 'file' ? 'changed' : `${figure(changed)} changed`),
      item.kind === 'folder' ? count(files.length, 'file') : isSymbol(item) && item.kind.replace('_', ' '),
      routes > 0 ? count(routes, 'route') : count(lines, 'line'),
    ].filter(Boolean);
    return {
      title: this.titleOf(part),
      notes: [this.contentsOf(part), facts.join(' · ')].filter(Boolean),
      about: `${part.isLooseFiles ? `Files directly in ${item.name}` : item.name}: ${facts.join(', ')}`,
      tone: changed > 0 || change ? 'changed' : toneOf(item),
      share: lines / (this.parts[0]?.lines || 1),
      isInCycle: this.inCycles.has(part),
      address: this.addressOf(part),
    };
  }

  private detailsOf({ from, to, uses, reverse }: Link): Child[] {
    return usesPanel(this.titleOf(from), this.titleOf(to), uses, reverse?.uses);
  }

  /** Uses that cross the map's edge, by the widest folder or file that is not around the map. */
  private neighbours(title: string, uses: readonly Use[], end: 'from' | 'to'): Child {
    const around = new Set(lineage(this.place.item));
    const widest = (item: Item): Item => (!item.parent || around.has(item.parent) ? item : widest(item.parent));
    const groups = [...groupBy(uses, (use) => widest(use[end]))].sort((a, b) => b[1].length - a[1].length);
    const here = this.place.item.name;
    return section(title, groups, ([item, sites]) => {
      const [from, to] = end === 'to' ? [here, item.name] : [item.name, here];
      const open = button(count(sites.length, 'use'), () => this.showDetails(usesPanel(from, to, sites)));
      return [html('span', { class: 'aside' }, open), link(item)];
    });
  }

  private panel(): Child[] {
    const { item } = this.place;
    const { links, entering, leaving } = this.dependencies;
    const all = this.parts.flatMap(({ contents }) => contents).filter(({ isTest }) => this.tests || !isTest);
    const ofKind = (wanted: Item['kind']): Item[] => all.filter(({ kind }) => kind === wanted);
    const files = ofKind('file').length;
    const receivers = all.flatMap(({ kind, incoming }) =>
      kind === 'route' ? [] : (incoming.find((use) => use.kind === 'bridges' && !use.from.isTest) ?? []),
    );
    const lines = this.parts.reduce((sum, part) => sum + part.lines, 0);
    const { troubled, commit } = this.model.data;
    const { backward } = directed(links.filter(({ from, to }) => this.inCycles.has(from) && this.inCycles.has(to)));
    const order = new Map(links.map((one, at) => [one, at]));
    const mutual = links.filter((one) => one.reverse && (order.get(one.reverse) ?? 0) > (order.get(one) ?? 0));
    mutual.sort((a, b) => (b.reverse?.uses.length ?? 0) - (a.reverse?.uses.length ?? 0));
    const linkRow = (one: Link, sign: string, weights: string): Child[] => [
      aside(weights),
      button(`${this.titleOf(one.from)} ${sign} ${this.titleOf(one.to)}`, () => this.showDetails(this.detailsOf(one))),
    ];
    const cycleRow = (one: Link): Child[] =>
      one.reverse
        ? linkRow(one, '⇄', `${figure(one.uses.length)} / ${figure(one.reverse.uses.length)}`)
        : linkRow(one, '→', figure(one.uses.length));
    return [
      html('h1', {}, item.name),
      note(
        item.kind === 'folder' ? `${count(files, 'file')}, ${count(lines, 'line')}` : count(item.lines, 'line'),
        !this.tests && item.lines > item.productLines && ', tests aside',
        commit && ` @ ${commit}`,
      ),
      item.kind !== 'folder' && note(html('a', { href: addressOf(item, 'uses') }, 'What uses it, and what it uses')),
      section('Parts', this.parts, (part) => [
        aside(count(part.lines, 'line')),
        html('a', { href: this.addressOf(part) }, this.titleOf(part)),
      ]),
      section('Entry points', ofKind('route'), symbolRow, 4),
      this.neighbours('Used from outside', entering, 'from'),
      this.neighbours('Uses outside', leaving, 'to'),
      section(
        'Jobs, events and other bridges',
        receivers,
        ({ to, rule }) => [link(to), html('span', { class: 'site' }, rule.replaceAll('-', ' '))],
        3,
      ),
      section('Tables', ofKind('table'), symbolRow, 3),
      section('Templates', ofKind('template'), (template) => [link(template)], 3),
      section('Dependencies', links, (one) => linkRow(one, '→', figure(one.uses.length)), 5),
      section('Cycles', [...mutual, ...backward], cycleRow, 5),
      section(
        'Skipped or partly parsed',
        troubled.filter(({ file }) => !item.path || `${file}/`.startsWith(`${item.path}/`)),
        ({ file, reason }) => [file, html('span', { class: 'site' }, reason)],
        0,
      ),
    ];
  }
}

export function mapScene(
  model: Model,
  place: Place,
  settings: Settings,
  showDetails: (details: Child[]) => void,
): Scene {
  return new MapScene(model, place, settings, showDetails).scene();
}
