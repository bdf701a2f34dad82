// One screen: a picture, and the panel beside it.
import type { Child } from './dom.js';
import type { Item } from './model.js';

const TONED_KINDS = ['folder', 'file', 'route', 'table', 'template'] as const;

export function toneOf({ kind, isTest }: Item): Box['tone'] {
  return isTest ? 'test' : (TONED_KINDS.find((toned) => toned === kind) ?? 'symbol');
}

export interface Box {
  title: string;
  /** Smaller lines below the title. */
  notes: string[];
  /** The whole name, for the tooltip and for screen readers. */
  about: string;
  tone: (typeof TONED_KINDS)[number] | 'symbol' | 'test' | 'subject' | 'changed' | 'removed' | 'more';
  /** From 0 to 1: its size beside the largest box. */
  share?: number;
  isInCycle?: boolean;
  address?: string;
}

export interface Arrow {
  from: Box;
  to: Box;
  weight: number;
  label: string;
  about: string;
  isDashed?: boolean;
  /** Uses the other way round, which make a cycle of two. */
  against?: number;
  /** It runs against the layers, and closes a longer cycle. */
  isBackward?: boolean;
  /** Drawn only while one of its boxes is pointed at. */
  isMinor?: boolean;
  details(): Child[];
}

export interface Scene {
  boxes: Box[];
  arrows: Arrow[];
  /** The direction of the arrows, unless the other fits the window far better. */
  direction: 'TB' | 'LR';
  legend: Child[];
  panel: Child[];
}

export interface Settings {
  tests: boolean;
  allArrows: boolean;
}
