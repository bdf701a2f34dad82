import type { Manifest } from './front-end.js';

type Table = Record<string, unknown>;

export function asTable(value: unknown): Table {
  return typeof value === 'object' && value !== null && !Array.isArray(value) ? (value as Table) : {};
}

export function asString(value: unknown): string | undefined {
  return typeof value === 'string' ? value : undefined;
}

/** The strings of a list, or a lone string as a list. */
export function asStrings(value: unknown): string[] {
  return [value].flat().filter((item) => typeof item === 'string');
}

/** Reads JSON with comments and trailing commas. Of a broken file, `pick` gets whatever parses. */
export async function readJsonManifest(text: string, pick: (table: Table) => Manifest): Promise<Manifest> {
  const { parse } = await import('jsonc-parser');
  const errors: { error: number; offset: number; length: number }[] = [];
  const manifest = pick(asTable(parse(text, errors, { allowTrailingComma: true, allowEmptyContent: true })));
  const line = errors[0] && text.slice(0, errors[0].offset).split('\n').length;
  return line ? { ...manifest, problem: `JSON syntax error at line ${line}` } : manifest;
}

/** Of a broken file, `pick` gets an empty table. */
export async function readTomlManifest(text: string, pick: (table: Table) => Manifest): Promise<Manifest> {
  const { parse, TomlError } = await import('smol-toml');
  try {
    return pick(parse(text));
  } catch (error) {
    if (!(error instanceof TomlError)) throw error;
    return { ...pick({}), problem: `TOML syntax error at line ${error.line}` };
  }
}
