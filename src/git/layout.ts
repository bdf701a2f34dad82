import { dirname, join, relative, resolve, sep } from 'node:path';
import { readText, statOf } from '../files/read.js';

/** Where one work tree keeps its parts. All paths are absolute. */
export interface Layout {
  top: string;
  /** Holds this work tree's own HEAD and index. */
  gitFolder: string;
  /** Holds what linked work trees share: objects, refs and configuration. */
  commonFolder: string;
  /** Made by `git worktree add`. */
  linked: boolean;
}

/** The work tree whose top is exactly `top`. */
export function layoutAt(top: string): Layout | undefined {
  const dotGit = join(top, '.git');
  const stats = statOf(dotGit);
  if (!stats) return undefined;
  const pointer = stats.isDirectory() ? undefined : readText(dotGit)?.match(/^gitdir: *(.+)/)?.[1];
  const gitFolder = pointer ? resolve(top, pointer.trim()) : dotGit;
  if (!statOf(join(gitFolder, 'HEAD'))) {
    // A linked work tree stays a project of its own after its repository has moved away.
    const orphaned = pointer !== undefined && /[\\/]worktrees[\\/][^\\/]+$/.test(gitFolder);
    return orphaned ? { top, gitFolder, commonFolder: gitFolder, linked: true } : undefined;
  }
  const common = readText(join(gitFolder, 'commondir'))?.trim();
  return { top, gitFolder, commonFolder: common ? resolve(gitFolder, common) : gitFolder, linked: Boolean(common) };
}

/** The nearest work tree that holds `start`. */
export function findLayout(start: string): Layout | undefined {
  for (let folder = resolve(start); ; folder = dirname(folder)) {
    const layout = layoutAt(folder);
    if (layout || dirname(folder) === folder) return layout;
  }
}

/** What git's paths start with inside `folder`: nothing at the top, else `packages/app/`. */
export function prefixOf(layout: Layout, folder: string): string {
  const path = relative(layout.top, folder).split(sep).join('/');
  return path && `${path}/`;
}
