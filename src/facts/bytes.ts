// A stream of small numbers and strings: a table of the distinct strings, then variable-length integers.

const SEPARATOR = '\0';

export class ByteWriter {
  private bytes = Buffer.allocUnsafe(4000) as Uint8Array;
  private length = 0;
  private readonly strings = new Map<string, number>([['', 0]]);
  private readonly texts = [''];

  /** Any 32 bits; small positive numbers take least room. */
  number(value: number): void {
    if (this.length + 5 > this.bytes.length) {
      const larger = Buffer.allocUnsafe(this.bytes.length * 4);
      larger.set(this.bytes);
      this.bytes = larger;
    }
    let rest = value >>> 0;
    for (; rest > 127; rest >>>= 7) this.bytes[this.length++] = (rest & 127) | 128;
    this.bytes[this.length++] = rest;
  }

  string(text: string): void {
    let position = text === '' ? 0 : this.strings.get(text);
    if (position === undefined) {
      position = this.strings.size;
      this.strings.set(text, position);
      this.texts.push(text.includes(SEPARATOR) ? text.replaceAll(SEPARATOR, ' ') : text);
    }
    this.number(position);
  }

  list<T>(items: readonly T[], write: (item: T) => void): void {
    this.number(items.length);
    for (let i = 0; i < items.length; i++) write(items[i] as T);
  }

  finish(): Uint8Array {
    const table = this.texts.join(SEPARATOR);
    const size = Buffer.byteLength(table);
    const whole = Buffer.allocUnsafeSlow(4 + size + this.length);
    whole.writeUInt32LE(size);
    whole.write(table, 4);
    whole.set(this.bytes.subarray(0, this.length), 4 + size);
    return whole;
  }
}

const decoder = new TextDecoder();
/** Shared by every empty list that is read. Decoded facts are never changed. */
const EMPTY: never[] = [];

export class ByteReader {
  private readonly strings: string[];
  private at: number;

  constructor(private readonly bytes: Uint8Array) {
    this.at = 4 + new DataView(bytes.buffer, bytes.byteOffset).getUint32(0, true);
    this.strings = decoder.decode(bytes.subarray(4, this.at)).split(SEPARATOR);
  }

  number(): number {
    let value = 0;
    for (let shift = 0; ; shift += 7) {
      const byte = this.bytes[this.at++];
      if (byte === undefined) throw new RangeError('stored facts end too early');
      value |= (byte & 127) << shift;
      if (byte < 128) return value;
    }
  }

  string(): string {
    return this.strings[this.number()] ?? '';
  }

  list<T>(read: () => T): T[] {
    const length = this.number();
    if (length === 0) return EMPTY;
    const items = new Array<T>(length);
    for (let i = 0; i < length; i++) items[i] = read();
    return items;
  }
}
