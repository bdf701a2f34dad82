import type { FileFlow, Solution } from '../facts/constraints.js';
import { changedKeys } from '../flow/digests.js';
import type { FlowStore } from '../store/flow-store.js';

/** One update's part in value flow. The solver runs only if something that it last read has changed. */
export class FlowUpdate {
  private isStale: boolean;

  /** `keys` are those that the changed summaries announce; undefined for a first index. */
  constructor(
    private readonly store: FlowStore,
    keys: Int32Array | undefined,
  ) {
    if (!keys) store.forget();
    this.isStale = !keys || store.dependsOn(keys);
  }

  /** To be called for every file that was resolved, or that has lost its facts. */
  put(path: string, flow: FileFlow | undefined): void {
    const editions = this.store.put(path, flow);
    if (!editions || this.isStale) return;
    const [before, after] = editions.map((json) => json && JSON.parse(json));
    this.isStale = this.store.dependsOn(Int32Array.from(changedKeys(before, after)).sort());
  }

  /** To be called once all edges of the `resolved` files are stored. */
  async finish(
    solve: () => Promise<Solution>,
    resolved: readonly string[],
    ruleId: (name: string) => number,
  ): Promise<void> {
    const changed = this.isStale ? this.store.replaceLinks(await solve()) : [];
    this.store.writeEdges(changed, resolved, ruleId);
  }
}
