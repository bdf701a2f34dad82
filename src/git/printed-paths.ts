const ESCAPES: Record<string, string> = { a: '\x07', b: '\b', f: '\f', n: '\n', r: '\r', t: '\t', v: '\v' };

/** Git writes an unusual path in double quotes, with C's escapes for its bytes. */
function unquoted(line: string): string {
  if (!/^".*"$/.test(line)) return line;
  const bytes = Buffer.from(line.slice(1, -1))
    .toString('latin1')
    .replace(/\\([0-7]{3}|.)/g, (_, code: string) =>
      code.length === 3 ? String.fromCharCode(Number.parseInt(code, 8)) : (ESCAPES[code] ?? code),
    );
  return Buffer.from(bytes, 'latin1').toString();
}

/** What `--name-status` puts before a path: `M`, or `R087` for a rename. */
const DIFF_STATUS = /^[ACDMRTUX]\d{0,3}$/;
/** What `git status --porcelain` and `--short` put before one. */
const WORK_STATUS = /^(?:[ACDMRTU][ ACDMRTU]| [ACDMRT]|\?\?|!!) (?=.)/;
const BRANCH_LINE = /^## /;

function pathsOnLine(line: string): string[] {
  const [first = '', ...rest] = line.split('\t');
  if (rest.length > 0 && DIFF_STATUS.test(first)) return rest;
  if (!WORK_STATUS.test(line)) return [line];
  return /^.?[RC]/.test(line) ? line.slice(3).split(' -> ') : [line.slice(3)];
}

/** The paths that `git diff --name-only`, `--name-status` or `git status --porcelain` print, with or without `-z`. */
export function pathsIn(output: string): string[] {
  const isRaw = output.includes('\0');
  const records = output.split(isRaw ? '\0' : /\r?\n/).filter((record) => !BRANCH_LINE.test(record));
  if (!isRaw) return records.flatMap((line) => pathsOnLine(line).map((path) => unquoted(path.trim()))).filter(Boolean);
  const hasStatuses = DIFF_STATUS.test(records[0] ?? '');
  return records
    .filter((record) => record !== '' && !(hasStatuses && DIFF_STATUS.test(record)))
    .map((record) => record.replace(WORK_STATUS, ''));
}
