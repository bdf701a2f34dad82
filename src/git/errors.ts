import { UserError } from '../errors.js';

export function damaged(what: string): UserError {
  return new UserError('damaged-git', `Git's ${what} is damaged.`, 'Run `git fsck`, or clone the repository again.');
}

export function unsupported(format: string, remedy: string): UserError {
  return new UserError('unsupported-git', `This repository uses ${format}, which CodeGraph cannot read.`, remedy);
}
