// What a test runner's rule is given, and what it answers.
import { join, posix } from 'node:path';
import { namesIn, readText } from '../../files/read.js';
import { outsideSitesIn } from '../../store/file-blobs.js';
import type { GraphFile } from '../../store/rows.js';
import type { Graph } from '../ask.js';
import { foldersAround } from '../packages.js';
import { isType } from '../symbols.js';

/** How to run one test file. Files with the same runner, folder and `lead` share a command. */
export interface Run {
  runner: string;
  /** Where the command starts, from the root. */
  folder: string;
  lead: string[];
  /** What stands for this file in the command. */
  targets: string[];
  /** The words for all the files' targets. By default, the targets themselves. */
  spell?(targets: string[]): string[];
}

/** A test file and the project around it. */
export class TestFile {
  readonly path: string;
  /** The folders around it, nearest first. */
  readonly folders: string[];

  constructor(
    private readonly graph: Graph,
    private readonly file: GraphFile,
  ) {
    this.path = file.path;
    this.folders = foldersAround(file.path);
  }

  /** The name of a file in the folder that matches. */
  find(folder: string, name: RegExp): string | undefined {
    const { root, reader } = this.graph;
    return reader.memo(`names in ${folder}`, () => namesIn(join(root, folder)).sort()).find((one) => name.test(one));
  }

  /** Empty if there is no such file. For deciding only: secrets are still in it. */
  read(folder: string, name: RegExp): string {
    const found = this.find(folder, name);
    const path = found && join(this.graph.root, folder, found);
    return path ? this.graph.reader.memo(`text of ${path}`, () => readText(path, false) ?? '') : '';
  }

  nearest(name: RegExp): string | undefined {
    return this.folders.find((folder) => this.find(folder, name));
  }

  /** Its path from the folder, which no program takes for an option. */
  from(folder: string): string {
    return asOperand(within(folder, this.path));
  }

  imports(origin: RegExp): boolean {
    return outsideSitesIn(this.graph.reader, this.file).some(
      (site) => site.role === 'import' && origin.test(site.origin),
    );
  }

  /** Its outermost classes, or else its own name. */
  classes(): string[] {
    const { reader } = this.graph;
    const outermost = reader.symbolsIn(this.file).filter((symbol) => {
      const around = reader.parentOf(symbol)?.kind;
      return isType(symbol) && (around === 'file' || around === 'module');
    });
    return outermost.length > 0 ? outermost.map(({ name }) => name) : [posix.parse(this.path).name];
  }
}

export function within(folder: string, path: string): string {
  return folder === path ? '.' : folder === '.' ? path : path.slice(folder.length + 1);
}

export function asOperand(path: string): string {
  return /^[-@]/.test(path) ? `./${path}` : path;
}
