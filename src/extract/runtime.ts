// Starts tree-sitter's WebAssembly module, with a memory that we can read and a quicker way to hand it text.
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { Parser } from 'web-tree-sitter';

type Imports = { env: Record<string, unknown> };

declare const WebAssembly: {
  Memory: new (pages: { initial: number; maximum: number }) => { buffer: ArrayBuffer };
  Module: new (bytes: Uint8Array) => object;
  Instance: new (module: object, imports: Imports) => object;
};

/** The sizes that the library's own module asks for, in pages of 64 KB. */
const MEMORY_PAGES = { initial: 512, maximum: 32768 };
/** The module's input buffer holds this many UTF-16 units, and a zero. */
const UNITS_PER_READ = 5 * 1024 - 1;

/** The parser reports after every hundred steps. Recovery from a syntax error can go round in circles. */
const REPORTS = { always: 2000, perCharacter: 0.25 };

export class Runtime {
  readonly memory = new WebAssembly.Memory(MEMORY_PAGES);
  private text = '';
  private reportsLeft = 0;
  private bytes = Buffer.from(this.memory.buffer);

  static async start(): Promise<Runtime> {
    const runtime = new Runtime();
    const path = createRequire(import.meta.url).resolve('web-tree-sitter/web-tree-sitter.wasm');
    const module = new WebAssembly.Module(readFileSync(path));
    function instantiateWasm(imports: Imports, accept: (instance: object, module: object) => void): void {
      imports.env.tree_sitter_parse_callback = runtime.supply;
      imports.env.tree_sitter_progress_callback = () => runtime.reportsLeft-- <= 0;
      accept(new WebAssembly.Instance(module, imports), module);
    }
    await Parser.init({ wasmMemory: runtime.memory, instantiateWasm } as unknown as Parameters<typeof Parser.init>[0]);
    return runtime;
  }

  /** Sets what the next parse reads, whatever its argument is. That parse gives no tree if it runs out of steps. */
  load(text: string): void {
    this.text = text;
    this.reportsLeft = REPORTS.always + text.length * REPORTS.perCharacter;
  }

  /** Stands in for the library's callback, which copies the text a character at a time. */
  private readonly supply = (address: number, start: number, _row: number, _column: number, lengthAt: number): void => {
    if (this.bytes.buffer !== this.memory.buffer) this.bytes = Buffer.from(this.memory.buffer);
    const part = this.text.slice(start, start + UNITS_PER_READ);
    this.bytes.write(`${part}\0`, address >>> 0, 'utf16le');
    this.bytes.writeUInt32LE(part.length, lengthAt >>> 0);
  };
}
