// English plurals, as far as the names of resources need them.

const IRREGULAR: readonly (readonly [one: string, many: string])[] = [
  ['person', 'people'],
  ['child', 'children'],
  ['medium', 'media'],
  ['status', 'statuses'],
  ['movie', 'movies'],
  ['news', 'news'],
  ['series', 'series'],
];

export function singular(word: string): string {
  const irregular = IRREGULAR.find(([, many]) => word.endsWith(many));
  if (irregular) return word.slice(0, -irregular[1].length) + irregular[0];
  return word
    .replace(/ies$/, 'y')
    .replace(/(ss|x|ch|sh)es$/, '$1')
    .replace(/(?<!s)s$/, '');
}

export function plural(word: string): string {
  const irregular = IRREGULAR.find(([one]) => word.endsWith(one));
  if (irregular) return word.slice(0, -irregular[0].length) + irregular[1];
  return /(ss|x|ch|sh)$/.test(word)
    ? `${word}es`
    : word.endsWith('s')
      ? word
      : `${word.replace(/(?<![aeiou])y$/, 'ie')}s`;
}

/** `LineItem` gives `line_item`, and `HTTPLog` gives `http_log`. */
export const snakeCase = (name: string): string =>
  name.replace(/(?<=[a-z\d])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])/g, '_').toLowerCase();

export const pascalCase = (name: string): string =>
  name.replace(/(?:^|_)(\w)/g, (_, letter: string) => letter.toUpperCase());

/** The same for a model and for its table, by whichever convention that is named. */
export const stemOf = (name: string): string => singular(plural(singular(name.toLowerCase().replaceAll('_', ''))));
