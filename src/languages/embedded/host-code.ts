// A template's regions, joined into a program of the host language. Its tree gets the positions of the template.
import { movedTree } from '../../extract/moving.js';
import { adoptTree, parserFor } from '../../extract/parser.js';
import { parseAroundFaults } from '../../extract/recovery.js';
import type { SyntaxNode, SyntaxTree } from '../../extract/syntax.js';
import type { FactsBuilder } from '../../facts/builder.js';
import type { Span } from '../../facts/source-text.js';

/** A stretch of the program, from `at` on. A copy comes from `start`; anything else stands there and has no width. */
interface Segment {
  at: number;
  start: number;
  isCopy: boolean;
}

export class HostCode {
  /** The template's own comments. */
  readonly comments: Span[] = [];
  private program = '';
  private reached = 0;
  private readonly segments: Segment[] = [{ at: 0, start: 0, isCopy: false }];

  /** A template's strings end up in markup, where scripts look names up, so by default they count as code. */
  constructor(
    private readonly facts: FactsBuilder,
    private readonly options = { keepsStrings: false },
  ) {}

  /** Takes a region of the template as it is, or as `text`, which is no longer. */
  copy({ start, end }: Span, text = this.facts.source.text.slice(start, end)): this {
    this.reached = start + text.length;
    return this.add(text, start, true);
  }

  /** Adds code that the template only implies. By default it stands where the last region ends. */
  write(text: string, start = this.reached): this {
    this.reached = start;
    return this.add(text, start, false);
  }

  /** Parses the program, and adds its layout to the file's. */
  async parse(grammar: string, preamble?: string): Promise<SyntaxNode> {
    const { facts } = this;
    const tree = parseAroundFaults(await parserFor(grammar), this.program, { preamble });
    return this.adopt(movedTree(tree, this.place), facts);
  }

  private adopt(tree: SyntaxTree, facts: FactsBuilder): SyntaxNode {
    const comments = [...facts.source.comments, ...this.comments, ...tree.comments].sort((a, b) => a.start - b.start);
    const strings = facts.layout.strings.length;
    const root = adoptTree(facts, { ...tree, comments });
    if (!this.options.keepsStrings) facts.layout.strings.length = strings;
    return root;
  }

  private add(text: string, start: number, isCopy: boolean): this {
    if (text) this.segments.push({ at: this.program.length, start, isCopy });
    this.program += text;
    return this;
  }

  private readonly place = (span: Span): Span => {
    const [first, last] = [this.segmentAt(span.start), this.segmentAt(Math.max(span.start, span.end - 1))];
    const start = first.start + (first.isCopy ? span.start - first.at : 0);
    return { start, end: Math.max(start, last.start + (last.isCopy ? span.end - last.at : 0)) };
  };

  private segmentAt(offset: number): Segment {
    let [low, high] = [0, this.segments.length];
    while (high - low > 1) {
      const middle = (low + high) >> 1;
      if ((this.segments[middle] as Segment).at <= offset) low = middle;
      else high = middle;
    }
    return this.segments[low] as Segment;
  }
}
