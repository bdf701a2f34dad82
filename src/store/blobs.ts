// SQLite may hand out views of larger buffers at any offset. Copies are aligned, and pin nothing.

export function bytesOf(numbers: Int32Array | Float64Array): Uint8Array {
  // An array of no length may have no memory behind it, which some versions of `node:sqlite` store as null.
  if (numbers.length === 0) return new Uint8Array(new ArrayBuffer(1), 0, 0);
  return new Uint8Array(numbers.buffer, numbers.byteOffset, numbers.byteLength);
}

export function int32sOf(bytes: Uint8Array): Int32Array {
  return new Int32Array(new Uint8Array(bytes).buffer);
}

export function float64sOf(bytes: Uint8Array): Float64Array {
  return new Float64Array(new Uint8Array(bytes).buffer);
}
