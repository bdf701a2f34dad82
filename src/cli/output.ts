import { writeSync } from 'node:fs';
import { printable } from '../render/text.js';

const CHUNK = 2 ** 16;

/** The reader has gone, as after `| head`. That ends a command quietly. */
export class ClosedOutput extends Error {}

/** Returns only when all of it has been written: nothing is lost at exit, and a slow reader slows the writer. */
export function write(text: string): void {
  // A console takes its own encoding, which only the stream knows.
  if (process.platform === 'win32' && process.stdout.isTTY) return void process.stdout.write(text);
  const bytes = Buffer.from(text);
  for (let at = 0; at < bytes.length; ) {
    try {
      at += writeSync(1, bytes, at);
    } catch (error) {
      const { code } = error as NodeJS.ErrnoException;
      if (code === 'EPIPE' || code === 'ECONNRESET' || code === 'EOF') throw new ClosedOutput();
      if (code !== 'EAGAIN') throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1);
    }
  }
}

export function writeAll(pieces: Iterable<string>): void {
  let waiting = '';
  for (const piece of pieces) {
    waiting += piece;
    if (waiting.length < CHUNK) continue;
    write(waiting);
    waiting = '';
  }
  write(waiting);
}

/** A result, on standard output. */
export function print(text: string): void {
  write(`${text}\n`);
}

/** One line on standard error. */
export function warn(message: string): void {
  console.error(printable(message));
}
