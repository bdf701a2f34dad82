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

/** The paths in what `git diff --name-only` prints, with or without `-z`. */
export function pathsIn(output: string): string[] {
  const paths = output.includes('\0') ? output.split('\0') : output.split(/\r?\n/).map((line) => unquoted(line.trim()));
  return paths.filter(Boolean);
}
