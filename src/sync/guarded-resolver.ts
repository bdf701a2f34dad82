import type { Solution, StoredConstraints } from '../facts/constraints.js';
import type { ProjectResolver } from '../resolve/index.js';
import type { ResolvedFile, Workspace } from '../resolve/workspace.js';
import { troubleOf } from '../store/sqlite.js';

/** A resolver that is loaded on first use, and whose faults cost one file's edges each. */
export class GuardedResolver {
  private resolver: ProjectResolver | undefined;

  constructor(private readonly workspace: Workspace) {}

  /** `languages` are those of the files that were read. */
  invalidate(paths: Iterable<string>, languages: readonly string[]): void {
    if (!languages.every((language) => this.resolver?.knows(language))) this.resolver = undefined;
    this.resolver?.invalidate(paths);
  }

  /** The file's edges, or why it has none. */
  async resolve(path: string, body: Uint8Array): Promise<ResolvedFile | string> {
    this.resolver ??= await (await import('./resolver-setup.js')).startResolver(this.workspace);
    try {
      return this.resolver.resolve(path, body);
    } catch (error) {
      if (troubleOf(error)) throw error;
      // It may have stopped half-way through filling a cache.
      this.resolver = undefined;
      return `resolving failed: ${error instanceof Error ? error.message : error}`;
    }
  }

  /** A fault costs the links of value flow, and leaves no keys, so that the next change tries again. */
  async solve(files: readonly StoredConstraints[]): Promise<Solution> {
    const { startResolver, solveFlow } = await import('./resolver-setup.js');
    this.resolver ??= await startResolver(this.workspace);
    try {
      return solveFlow(this.resolver, files);
    } catch (error) {
      if (troubleOf(error)) throw error;
      this.resolver = undefined;
      return { links: [] };
    }
  }
}
