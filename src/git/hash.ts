import type { Hash } from 'node:crypto';
import { createRequire } from 'node:module';

let crypto: typeof import('node:crypto') | undefined;

/** Loads `node:crypto` on first use: a question about an unchanged project hashes nothing. */
export function startHash(algorithm: 'sha1' | 'sha256'): Hash {
  crypto ??= createRequire(import.meta.url)('node:crypto') as typeof import('node:crypto');
  return crypto.createHash(algorithm);
}

export function startBlobId(size: number): Hash {
  return startHash('sha1').update(`blob ${size}\0`);
}

/** The id that git gives a file with these bytes. */
export function blobIdOf(bytes: Uint8Array): string {
  return startBlobId(bytes.length).update(bytes).digest('hex');
}

/** An id of `idSize` bytes: 20 in most repositories, 32 in those that use SHA-256. */
export function objectIdOf(type: string, bytes: Uint8Array, idSize: number): string {
  return startHash(idSize === 32 ? 'sha256' : 'sha1')
    .update(`${type} ${bytes.length}\0`)
    .update(bytes)
    .digest('hex');
}
