// Every look-up across files has a key. Files record the keys that they asked for, hit or miss, and an
// update re-resolves the files that asked for a key that changed. Two keys that collide only overshoot.

/** A 53-bit hash, wide enough to stand for the text itself in the table of providers. */
export function wideHash(text: string): number {
  let low = 0x811c9dc5;
  let high = 0x9e3779b9;
  for (let i = 0; i < text.length; i++) {
    const code = text.charCodeAt(i);
    low = Math.imul(low ^ code, 0x01000193);
    high = mix(high, code);
  }
  return (mix(high, low) >>> 11) * 2 ** 32 + (mix(low, high) >>> 0);
}

/** A signed 32-bit hash of `text`, continuing from `seed`. */
export function hashText(text: string, seed = 0): number {
  let hash = seed ^ 0x811c9dc5;
  for (let i = 0; i < text.length; i++) hash = Math.imul(hash ^ text.charCodeAt(i), 0x01000193);
  return mix(hash, text.length);
}

export function mix(hash: number, value: number): number {
  let mixed = Math.imul(hash ^ Math.imul(value, 0xcc9e2d51), 0x85ebca6b);
  mixed = Math.imul(mixed ^ (mixed >>> 15), 0xc2b2ae35);
  return ((mixed ^ (mixed >>> 13)) + 0x7f4a7c15) | 0;
}

/** Asked by whoever reads what a file declares under one name. `nameHash` is the first of a contribution's pair. */
export function contributionKey(pathHash: number, nameHash: number): number {
  return mix(pathHash, nameHash);
}

/** Asked by whoever lists the files that provide `provided`. Changes when a file starts or stops providing it. */
export function providersKey(provided: number): number {
  return provided | 0;
}

/** Asked by whoever only wants to know whether any file provides it. Changes with the first provider and the last. */
export function presenceKey(provided: number): number {
  return mix(provided | 0, 1);
}
