/** A set of well-mixed 32-bit keys. It is added to millions of times, and emptied for every file. */
export class KeySet {
  private slots = new Int32Array(4096);
  private keys: number[] = [];

  clear(): void {
    this.slots.fill(0);
    this.keys = [];
  }

  add(key: number): void {
    const { slots } = this;
    const mask = slots.length - 1;
    // Zero marks a free slot, so it is filed as 1, and both are listed: a needless key does no harm.
    const filed = key || 1;
    let at = filed & mask;
    for (; slots[at] !== 0; at = (at + 1) & mask) if (slots[at] === filed) return;
    slots[at] = filed;
    this.keys.push(filed);
    if (filed === 1) this.keys.push(0);
    if (this.keys.length * 2 > slots.length) this.grow();
  }

  sorted(): Int32Array {
    return new Int32Array(this.keys).sort();
  }

  private grow(): void {
    const { keys } = this;
    this.slots = new Int32Array(this.slots.length * 4);
    this.keys = [];
    for (const key of keys) this.add(key);
  }
}
