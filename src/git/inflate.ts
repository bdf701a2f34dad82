import { createRequire } from 'node:module';
import { damaged } from './errors.js';

let zlib: typeof import('node:zlib') | undefined;

/** Bytes after the end of the stream are ignored. `node:zlib` is loaded on first use: most questions read only HEAD. */
export function inflate(bytes: Buffer, maxSize: number, what: string): Buffer {
  zlib ??= createRequire(import.meta.url)('node:zlib') as typeof import('node:zlib');
  try {
    // A small result would otherwise pin a whole 16 KB chunk for as long as it is cached.
    const chunkSize = Math.min(maxSize + 64, 64 * 1024);
    return zlib.inflateSync(bytes, { maxOutputLength: Math.max(maxSize, 1), chunkSize });
  } catch {
    throw damaged(what);
  }
}
