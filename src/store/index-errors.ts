import { UserError } from '../errors.js';
import { troubleOf } from './sqlite.js';

export function noIndex(root: string): UserError {
  return new UserError('no-index', `There is no index in ${root}.`, 'Run `codegraph init` there.');
}

export function foreignIndex(path: string): UserError {
  return new UserError(
    'foreign-index',
    `${path} belongs to another program, or is damaged beyond recognition.`,
    'Run `codegraph init --force` to move it aside and build a new index.',
  );
}

export function newerIndex(path: string): UserError {
  return new UserError(
    'newer-index',
    `${path} was written by a newer version of CodeGraph.`,
    'Restart this process if you have just upgraded; otherwise upgrade CodeGraph.',
  );
}

export function unbuiltIndex(path: string): UserError {
  return new UserError(
    'unbuilt-index',
    `${path} holds no finished index made in this folder by this version.`,
    'Run `codegraph sync` to build it.',
  );
}

export function damagedIndex(path: string): UserError {
  return new UserError('damaged-index', `${path} is damaged.`, 'Run `codegraph index` to rebuild it.');
}

/** `error` as a message with a remedy if it is about the index's file, and unchanged otherwise. */
export function explained(error: unknown, path: string): unknown {
  switch (troubleOf(error)) {
    case 'damaged':
      return damagedIndex(path);
    case 'denied':
      return new UserError(
        'read-only-index',
        `${path} cannot be written.`,
        'Allow writing to its folder, or set CODEGRAPH_DATA_DIR to a folder that allows it and run `codegraph init`.',
      );
    case 'full':
      return new UserError(
        'disk-full',
        `${path} could not be written or read: the disk is full or failing. The index is as it was.`,
        'Free some space, then run `codegraph sync`.',
      );
    case 'busy':
      return new UserError('busy-index', `Another process holds ${path}.`, 'Try again when it has finished.');
    default:
      return error;
  }
}
