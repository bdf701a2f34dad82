import type { FileFlow } from '../facts/constraints.js';
import { changedKeys } from '../flow/digests.js';
import type { FactStore } from '../store/fact-store.js';
import type { FlowStore } from '../store/flow-store.js';
import type { GuardedResolver } from './guarded-resolver.js';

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

  async finish(
    resolver: GuardedResolver,
    facts: FactStore,
    resolved: readonly string[],
    ruleId: (name: string) => number,
  ): Promise<void> {
    const { store } = this;
    let changed: string[] = [];
    if (this.isStale) {
      const { links, keys } = await resolver.solve(store.load(), (address) => facts.symbolId(address));
      changed = store.replaceLinks(links, keys);
    }
    store.writeEdges(changed, resolved, ruleId);
  }
}
