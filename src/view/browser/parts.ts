// Which boxes a map has. A folder that holds nearly everything says nothing, so it is shown as what it holds.
import { type Item, isSymbol, within } from './model.js';
import type { Place } from './places.js';

/** A part with this share of the lines is always opened. */
const NEARLY_ALL = 0.7;
/** One with this share is opened while the map has few parts, unless only files would come of it. */
const LARGE = 0.35;
const FEW_PARTS = 5;
/** So many files may stand beside folders, each in a box of its own. Sharing one can make a cycle where there is none. */
const FEW_FILES = 4;

export interface Part {
  item: Item;
  /** What the box stands for: the item, or those of a folder's files that are in no subfolder. */
  members: Item[];
  /** The members and everything in them. */
  readonly contents: Item[];
  isLooseFiles: boolean;
  lines: number;
}

export function visibleChildren(item: Item, tests: boolean): Item[] {
  return item.children.filter((child) => (tests || !child.isTest) && !child.isLocal);
}

export function linesOf(item: Item, tests: boolean): number {
  return tests ? item.lines : item.productLines;
}

function partOf(item: Item, members: Item[], tests: boolean): Part {
  const lines = members.reduce((sum, member) => sum + linesOf(member, tests), 0);
  const contents: Item[] = [];
  return {
    item,
    members,
    get contents(): Item[] {
      if (contents.length === 0) for (const member of members) within(member, contents);
      return contents;
    },
    isLooseFiles: members[0] !== item,
    lines,
  };
}

/** A chain of folders with nothing else in them is one box. */
function single(item: Item, tests: boolean): Part {
  const [only, other] = item.kind === 'folder' ? visibleChildren(item, tests) : [];
  return only?.kind === 'folder' && !other ? single(only, tests) : partOf(item, [item], tests);
}

function inside({ item, members, isLooseFiles }: Part, tests: boolean): Part[] {
  const children = isLooseFiles ? members : visibleChildren(item, tests);
  const files = children.filter(({ kind }) => kind === 'file');
  const folders = children.filter(({ kind }) => kind === 'folder');
  if (folders.length === 0 || files.length <= FEW_FILES) return children.map((child) => single(child, tests));
  return [...folders.map((folder) => single(folder, tests)), partOf(item, files, tests)];
}

export function partsOf({ item, show }: Place, tests: boolean): Part[] {
  const files = visibleChildren(item, tests).filter(({ kind }) => kind === 'file');
  let parts = inside(partOf(item, show === 'files' && files.length > 0 ? files : [item], tests), tests);
  const total = parts.reduce((sum, { lines }) => sum + lines, 0);
  for (;;) {
    const sizeable = parts.filter(({ lines }) => lines >= total / 100).length;
    const opens = (part: Part): boolean => {
      // Files and symbols never share a map.
      if (part.item.kind === 'file' || (isSymbol(part.item) && inside(part, tests).length < 2)) return false;
      if (part.lines > total * NEARLY_ALL) return true;
      return (
        part.lines > total * LARGE &&
        sizeable < FEW_PARTS &&
        inside(part, tests).some(({ item: inner }) => inner.kind !== 'file')
      );
    };
    const opened = parts.sort((a, b) => b.lines - a.lines).find(opens);
    if (!opened) return parts;
    parts = [...parts.filter((part) => part !== opened), ...inside(opened, tests)];
  }
}
