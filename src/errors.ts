/** Something the user can mend. Doors print `message` as one line; any other error is our bug. */
export class UserError extends Error {
  override readonly name = 'UserError';

  constructor(
    /** Stable, for programs: `no-index`, `damaged-index`, `unknown-symbol`, ... */
    readonly code: string,
    readonly reason: string,
    readonly remedy: string,
    /** 1: the work failed; 2: it was asked for wrongly. */
    readonly exitCode: 1 | 2 = 1,
  ) {
    super(`${reason} ${remedy}`);
  }
}
