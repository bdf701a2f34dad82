import { contributionKey, hashText, presenceKey, providersKey } from '../facts/keys.js';
import type { FactStore } from '../store/fact-store.js';
import type { FileKeys } from '../store/file-writer.js';

/** Collects the keys whose answers an update changes. See `facts/keys.ts`. */
export class ChangedKeys {
  private readonly keys = new Set<number>();
  /** For each hash whose providers changed, how many more of them there are. */
  private readonly gains = new Map<number, number>();

  compare(path: string, before: FileKeys, after: FileKeys): void {
    const pathHash = hashText(path);
    const [old, fresh] = [byName(before.contributions), byName(after.contributions)];
    for (const name of [...old.keys(), ...fresh.keys()]) {
      if (old.get(name) !== fresh.get(name)) this.keys.add(contributionKey(pathHash, name));
    }
    const withdrawn = new Set(before.provides);
    for (const hash of after.provides) if (!withdrawn.delete(hash)) this.gain(hash, 1);
    for (const hash of withdrawn) this.gain(hash, -1);
  }

  /** The hashes that some file has started or stopped providing. */
  provided(): Iterable<number> {
    return this.gains.keys();
  }

  /** The keys, sorted. The store must already hold the new providers. */
  settle(facts: FactStore): Int32Array {
    for (const [hash, gain] of this.gains) {
      this.keys.add(providersKey(hash));
      const count = facts.countProviders(hash, Math.max(gain, 0) + 1);
      if ((count === 0) !== (count === gain)) this.keys.add(presenceKey(hash));
    }
    return Int32Array.from(this.keys).sort();
  }

  private gain(hash: number, count: number): void {
    this.gains.set(hash, (this.gains.get(hash) ?? 0) + count);
  }
}

/** Two names of one file may share a hash, so each keeps all that is said under it. */
function byName(pairs: Int32Array): Map<number, string> {
  const said = new Map<number, string>();
  for (let at = 0; at < pairs.length; at += 2) {
    const name = pairs[at] as number;
    said.set(name, `${said.get(name) ?? ''} ${pairs[at + 1]}`);
  }
  return said;
}
